package assistant

import "freshet/server/internal/instructions"

func init() {
	register(Assistant{
		ID: "vscode", Name: "VS Code", Order: 7,
		// It has no settings to write: the extension registers the server.
		Hooks: Hooks{
			Sent:           func(p Payload) bool { return p.Has("timestamp") },
			Precedence:     2,
			DropsContextAt: []string{"userpromptsubmit"},
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md", "CLAUDE.md"}, Reaches: atTheRoot,
			Formats: []instructions.Format{instructions.Copilot, instructions.CopilotRule, instructions.ClaudeRule},
		},
	})
}
