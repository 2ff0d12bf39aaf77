package assistant

import "freshet/server/internal/files/instructions"

func init() {
	register(Assistant{
		ID: "vscode", Name: "VS Code", Order: 8,
		// It has no settings to write: the extension registers the server.
		Hooks: Hooks{
			Sent:       func(p Payload) bool { return p.Has("timestamp") },
			Precedence: 2,
			Tools: Tools{
				Read: {"read_file"},
				Edit: {
					"create_file", "replace_string_in_file", "multi_replace_string_in_file",
					"insert_edit_into_file", "edit_notebook_file", "apply_patch",
				},
				Shell: {"run_in_terminal"},
			},
			DropsContextAt: []string{"userpromptsubmit"},
			Refusal:        nestedRefusal, CanAsk: true,
			Continuation: vsCodeContinuation,
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"}, RootOnly: true,
			Formats: []instructions.Format{instructions.CopilotRule, instructions.ClaudeRule},
			LoadsOn: []Action{Read, Edit},
		},
	})
}

// vsCodeContinuation has Claude's form too, since the Stop that Copilot sends to Claude's hooks looks like VS Code's.
func vsCodeContinuation(reason string) map[string]any {
	answer := blockStop(reason)
	answer["hookSpecificOutput"] = map[string]string{"hookEventName": "Stop", "decision": "block", "reason": reason}
	return answer
}
