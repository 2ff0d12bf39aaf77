package assistant

import "freshet/server/internal/instructions"

func init() {
	register(Assistant{
		ID: "copilot", Name: "Copilot", Order: 5,
		Settings: Settings{
			Folder: ".copilot", FolderVariable: "COPILOT_HOME", Program: "copilot",
			UserServers: "mcp-config.json", ProjectServers: ".mcp.json",
			UserHooks: "hooks/freshet.json", ProjectHooks: ".github/hooks/freshet.json",
			ServerFields: []Field{{"type", "stdio"}, {"tools", []string{"*"}}},
			HookList: HookList{
				// No preToolUse: Copilot denies the call if that hook fails, as it would for a teammate without Freshet.
				Events:    []string{"sessionStart", "postToolUse", "preCompact"},
				Versioned: true, PerShell: true, Timeout: Field{"timeoutSec", 5},
			},
		},
		Hooks: Hooks{
			Sent:           func(p Payload) bool { return p.Text("hookeventname") == "" || p.Has("toolargs") || p.Has("toolresult") },
			Precedence:     4,
			EventName:      copilotEvent,
			DropsContextAt: []string{"userpromptsubmit", "pretooluse"},
			ContextKey:     "additionalContext",
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md"}, Reaches: atTheRoot,
			Formats: []instructions.Format{instructions.Copilot, instructions.CopilotRule},
		},
	})
}

func copilotEvent(p Payload) string {
	switch {
	case p.Has("toolresult"):
		return "postToolUse"
	case p.Has("source"):
		return "sessionStart"
	case p.Has("trigger"):
		return "preCompact"
	}
	return ""
}
