package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
)

func FuzzHookInput(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","session_id":"s","cwd":".","tool_name":"Bash","tool_input":{"command":"cat 'a b.ts' src/c.ts"}}`)
	f.Add(`{"toolName":"edit","toolArgs":"{\"path\":\"a.ts\"}","toolResult":{}}`)
	f.Add(`{"hook_event_name":"PostToolUse","turn_id":"t","tool_name":"apply_patch","tool_input":{"patch":"*** Update File: a.ts\n"}}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, input string) {
		event, isRelevant := Parse([]byte(input))
		if !isRelevant {
			return
		}
		touches := event.touches(dir, dir)
		Equal(t, len(touches) <= maxPaths, true)
		for _, touched := range touches {
			Equal(t, filepath.IsAbs(touched.location), true)
		}
		for _, edit := range event.tool.edits() {
			before, _ := edit.apply("old\n")
			Equal(t, strings.HasPrefix(before, "old\n"), true)
		}
		Equal(t, json.Valid(event.answer(input)), true)
	})
}
