package hook

import (
	"encoding/json"
	"path/filepath"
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
		paths := event.paths(dir)
		Equal(t, len(paths) <= maxPaths, true)
		for _, path := range paths {
			Equal(t, filepath.IsAbs(path), true)
		}
		Equal(t, json.Valid(event.answer(input)), true)
	})
}
