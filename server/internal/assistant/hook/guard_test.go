package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
)

func guardedRepo(t *testing.T) Folder {
	repo := NewRepo(t)
	repo.Write(".freshet/config.json", `{"guards": [
		{"globs": ["gen/**"], "message": "Run make gen."},
		{"globs": ["**/*.ts", "*.ipynb"], "forbid": "console\\.log\\(", "action": "ask", "message": "Use the logger."},
		{"globs": ["**"], "forbid": "(", "message": "This one is broken."}
	]}`)
	repo.Write("gen/api.ts", "const version = 1;\n")
	repo.Write("app.ts", "console.log(1);\r\nconsole.info(2);\r\nconsole.info(3);\r\n")
	repo.Write("notes.ipynb", `{"cells": [{"source": ["console.log(\"old\");\n", "run();"]}]}`)
	return repo
}

func refusal(t *testing.T, repo Folder, parts ...object) string {
	var out strings.Builder
	event, _ := Parse(payloadOf(repo.Dir, parts...))
	Equal(t, Must(Refuse(t.Context(), event, event.Dir, &out)), out.Len() > 0)
	return out.String()
}

// payloadText returns the string that some keys lead to in an answer.
func payloadText(t *testing.T, answer string, keys ...string) string {
	var value any
	OK(t, json.Unmarshal([]byte(answer), &value))
	for _, key := range keys {
		value = value.(object)[key]
	}
	text, _ := value.(string)
	return text
}

func patch(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func TestEachClientIsRefusedInItsDialectAndOneThatCannotAskDenies(t *testing.T) {
	repo := guardedRepo(t)
	nested := []string{"hookSpecificOutput", "permissionDecision"}
	for _, client := range []struct {
		parts    []object
		decision []string
		asks     string
	}{
		{[]object{fromClaude, on("PreToolUse")}, nested, "ask"},
		{[]object{fromVSCode, on("PreToolUse")}, nested, "ask"},
		{[]object{fromCodex, on("PreToolUse")}, nested, "deny"},
		{[]object{fromOpenCode, on("PreToolUse")}, nested, "deny"},
		{[]object{fromCopilot}, []string{"permissionDecision"}, "ask"},
		{[]object{fromCopilotAsClaude, on("PreToolUse")}, []string{"permissionDecision"}, "ask"},
		{[]object{fromGemini, on("BeforeTool")}, []string{"decision"}, "deny"},
		{[]object{fromCursor, on("preToolUse")}, []string{"permission"}, "deny"},
	} {
		for file, want := range map[string][]string{
			"gen/api.ts": {"deny", "Run make gen."}, "new.ts": {client.asks, "Use the logger."},
			".freshet/config.json": {client.asks, "a person must approve"},
		} {
			answer := refusal(t, repo, append(client.parts, using("Write", object{"file_path": file, "content": "console.log(1)"}))...)
			Equal(t, payloadText(t, answer, client.decision...), want[0])
			Contains(t, answer, file, want[1])
		}
	}
}

func TestOnlyAnEditThatAddsAMatchIsStoppedWhateverItsTool(t *testing.T) {
	repo := guardedRepo(t)
	// Each makes a call that replaces the second line of app.ts.
	const old = "console.info(2);"
	whole := func(line string) string { return "console.log(1);\n" + line + "\n" }
	hunk := func(line string) string {
		return patch("*** Update File: app.ts", "@@", " console.log(1);", "-"+old, "+"+line)
	}
	callsFor := func(line string) []object {
		step := object{"old_string": old, "new_string": line}
		inCamelCase := object{"filePath": "app.ts", "oldString": old, "newString": line}
		return []object{
			using("Edit", object{"file_path": repo.Path("app.ts"), "old_string": old, "new_string": line}),
			using("Write", object{"file_path": "app.ts", "content": whole(line)}),
			using("MultiEdit", object{"file_path": "app.ts", "edits": []object{{"old_string": "(3)", "new_string": "(4)"}, step}}),
			using("NotebookEdit", object{"notebook_path": "notes.ipynb", "new_source": "console.log(\"old\");\n" + line}),
			using("apply_patch", object{"command": hunk(line)}),
			using("apply_patch", object{"input": hunk(line)}),
			using("apply_patch", object{"patchText": patch("*** Add File: new.ts", "+"+line)}),
			using("apply_patch", hunk(line)),
			using("apply_patch", patch("*** Update File: app.ts", "*** Move to: moved.ts", "@@", "-"+old, "+"+line)),
			using("Bash", object{"command": "apply_patch <<'EOF'\n" + hunk(line) + "EOF"}),
			using("replace", object{"file_path": "app.ts", "old_string": "  console.info( 2 );", "new_string": line}),
			using("write_file", object{"file_path": "app.ts", "content": whole(line)}),
			using("edit", string(wire.Marshal(object{"path": "app.ts", "old_str": old, "new_str": line}))),
			using("create", object{"path": "new.ts", "file_text": line}),
			using("str_replace_editor", object{"command": "insert", "path": "app.ts", "insert_line": 1, "new_str": line}),
			using("edit", inCamelCase),
			using("multi_replace_string_in_file", object{"replacements": []object{inCamelCase}}),
			using("insert_edit_into_file", object{"filePath": "app.ts", "code": "// ...existing code...\n" + whole(line)}),
			using("Write", object{"path": "app.ts", "contents": whole(line)}),
		}
	}
	for line, isStopped := range map[string]bool{"console.log(2);": true, "logger.info(2);": false} {
		for _, call := range callsFor(line) {
			Equal(t, []any{call, refusal(t, repo, fromClaude, on("PreToolUse"), call) != ""}, []any{call, isStopped})
		}
	}
}

func TestAnEditIsJudgedOnTheWholeFile(t *testing.T) {
	repo := guardedRepo(t)
	isStopped := func(input object) bool {
		input["file_path"] = "app.ts"
		return refusal(t, repo, fromClaude, on("PreToolUse"), using("Edit", input)) != ""
	}
	Equal(t, isStopped(object{"old_string": "info", "new_string": "log"}), true)
	Equal(t, isStopped(object{"old_string": "console.log(1)", "new_string": "console.log(9)"}), false)
	steps := []object{{"old_string": "log", "new_string": "warn"}, {"old_string": "info", "new_string": "log"}}
	Equal(t, isStopped(object{"edits": steps}), false)
	steps[1]["replace_all"] = true
	Equal(t, isStopped(object{"edits": steps}), true)
}

func TestAGuardedFileIsKeptHoweverItIsReached(t *testing.T) {
	repo := guardedRepo(t)
	OK(t, os.Symlink("gen", repo.Path("link")))
	write := func(file string) object { return using("Write", object{"file_path": file, "content": ""}) }
	for _, parts := range [][]object{
		{write("link/api.ts")}, {write("web/../gen/new/a.ts")}, {write("api.ts"), {"cwd": repo.Path("gen")}},
		{write(repo.Path("gen/api.ts")), {"cwd": NewRepo(t).Dir}},
		{using("Delete", object{"path": "gen/api.ts"})},
		{using("apply_patch", patch("*** Add File: fine.md", "+text", "*** Delete File: gen/api.ts"))},
		{using("apply_patch", patch("*** Update File: gen/api.ts", "*** Move to: api.ts"))},
		{using("apply_patch", patch("*** Update File: app.ts", "*** Move to: gen/app.ts"))},
		{using("apply_patch", patch("*** Add File: new.ts", "+console.log(1);", "*** Delete File: gen/api.ts"))},
	} {
		Contains(t, refusal(t, repo, append([]object{fromClaude, on("PreToolUse")}, parts...)...), `"deny"`, "Run make gen.")
	}
}

func TestNothingButAnEditIsStopped(t *testing.T) {
	repo := guardedRepo(t)
	file := object{"path": "gen/api.ts", "content": "text"}
	for _, parts := range [][]object{
		{using("Read", file)}, {using("mcp__files__write", file)}, {using("github-create_or_update_file", file)},
		{using("str_replace_editor", object{"command": "view", "path": "gen/api.ts"})},
		{using("Bash", object{"command": "cat gen/api.ts"})},
		{using("Write", object{"file_path": "notes.md", "content": patch("*** Delete File: gen/api.ts")})},
		{using("apply_patch", patch("*** Update File: notes.md", "@@", " *** Delete File: gen/api.ts", "+text"))},
		{using("Write", object{"file_path": NewFolder(t).Path("gen/api.ts"), "content": ""})},
		{using("Write", file), on("PostToolUse")},
	} {
		Equal(t, refusal(t, repo, append([]object{fromClaude, on("PreToolUse")}, parts...)...), "")
	}
}

func TestBrokenSettingsAreToldOnce(t *testing.T) {
	w := newWorld(t)
	w.repo.Write(".freshet/config.json", `{"guards": [{"globs": ["**"], "forbid": "fmt\.Println", "message": "Log."}]}`)
	Contains(t, w.fire(fromClaude, on("SessionStart")), "only the guards of the last commit", "a backslash is written twice")
	Equal(t, w.fire(fromClaude, on("PostToolUse"), using("Read", object{"file_path": w.repo.Path("web/login.tsx")})), "")
}

func TestAConversationIsToldOnceOfAGuardThatDoesNotHold(t *testing.T) {
	const note = "a guard does not hold"
	w := newWorld(t)
	w.repo.Write("AGENTS.md", "Be brief.\n")
	w.repo.Write(".freshet/config.json", `{"guards": [{"globs": ["gen/**"], "message": "Run make gen."}]}`)
	Equal(t, strings.Contains(w.fire(fromCodex, on("SessionStart")), note), false)
	w.repo.Write(".freshet/config.json", `{"guards": [{"globs": ["gen/**"], "message": "Run make gen.", "why": "Generated"}]}`)
	Contains(t, w.fire(fromClaude, on("SessionStart")), note)
	Equal(t, w.fire(fromClaude, on("UserPromptSubmit"), object{"prompt": "Go on"}), "")
}

func TestABrokenGuardIsToldWithNoInstructionFileAndWhenItBreaks(t *testing.T) {
	for _, instructions := range []string{"README.md", "AGENTS.md"} {
		w := newWorld(t)
		w.repo.Write(instructions, "Be brief.\n")
		w.fire(fromCodex, on("SessionStart"))
		w.repo.Write(".freshet/config.json", `{"guards": [{"globs": ["**"], "forbid": "log(", "message": "Use the logger."}]}`)
		prompt := object{"prompt": "Go on"}
		Contains(t, w.fire(fromCodex, on("UserPromptSubmit"), prompt), "a guard does not hold")
		Equal(t, w.fire(fromCodex, on("UserPromptSubmit"), prompt), "")
	}
}

func TestTheCommittedGuardsHoldWhileTheSettingsCannotBeRead(t *testing.T) {
	w := newWorld(t)
	w.repo = guardedRepo(t)
	w.repo.Commit("Guard")
	for settings, said := range map[string]string{"<<<<<<< HEAD\n{}": "cannot be read", strings.Repeat("[", 1<<20): "over 128 KiB"} {
		w.repo.Write(".freshet/config.json", settings)
		Contains(t, refusal(t, w.repo, fromClaude, on("PreToolUse"), using("Write", object{"file_path": "gen/api.ts"})), "Run make gen.")
		Contains(t, w.fire(fromClaude, on("SessionStart")), said)
	}
}

func TestAWriteThatIsTooLargeToReadIsStoppedWhereAGuardApplies(t *testing.T) {
	repo := guardedRepo(t)
	long := strings.Repeat("a \"quoted\" {ş}\x01\\\n", maxInputBytes/16)
	steps := slices.Repeat([]object{{"old_string": "a", "new_string": long[:1000]}}, 5000)
	const tooLarge = "too large for the guard"
	for name, c := range map[string]struct {
		call object
		want string
	}{
		"under a pattern":     {using("Write", object{"content": long, "file_path": "app.ts"}), tooLarge},
		"in a guarded folder": {using("Write", object{"content": long, "file_path": "gen/a.txt"}), "Run make gen."},
		"under no guard":      {using("Write", object{"content": long, "file_path": "a.txt"}), ""},
		"a patch":             {using("apply_patch", patch("*** Add File: a.txt", "+"+long, "*** Delete File: gen/api.ts")), tooLarge},
		"JSON in a string":    {using("create", string(wire.Marshal(object{"file_text": long, "path": "app.ts"}))), tooLarge},
		"many small steps":    {using("MultiEdit", object{"edits": steps, "file_path": "app.ts"}), tooLarge},
		"a command":           {using("Bash", object{"command": "echo " + long}), ""},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			event, ok := Must(ReadInput(bytes.NewReader(payloadOf(repo.Dir, fromClaude, on("PreToolUse"), c.call)))).Event(t.Context())
			Equal(t, []bool{ok, event.isCut}, []bool{true, true})
			Equal(t, Must(Refuse(t.Context(), event, event.Dir, &out)), c.want != "")
			Contains(t, out.String(), c.want)
		})
	}
}

func TestAWriteThatThereIsNoTimeToReadIsStoppedWhereAGuardApplies(t *testing.T) {
	repo := guardedRepo(t)
	late, cancel := context.WithCancel(t.Context())
	cancel()
	for file, isStopped := range map[string]bool{"app.ts": true, "a.txt": false} {
		event, _ := Parse(payloadOf(repo.Dir, fromClaude, on("PreToolUse"), using("Write", object{"file_path": file, "content": "fine"})))
		Equal(t, Must(Refuse(late, event, event.Dir, io.Discard)), isStopped)
	}
}

func TestAWriteThatThereIsNoTimeToReachTheEndOfIsStopped(t *testing.T) {
	late, cancel := context.WithCancel(t.Context())
	cancel()
	long := strings.Repeat("x", maxInputBytes)
	start := `{"tool_name": "Write", "tool_input": {"content": "`
	in := io.MultiReader(strings.NewReader(start+long), strings.NewReader(long+`"}, "hook_event_name": "PreToolUse"}`))
	event, ok := Must(ReadInput(in)).Event(late)
	Equal(t, []bool{ok, Must(Refuse(t.Context(), event, guardedRepo(t).Dir, io.Discard))}, []bool{true, true})
}
