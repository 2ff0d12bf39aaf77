package assistant

import "freshet/server/internal/instructions"

func init() {
	register(Assistant{
		ID: "cursor", Name: "Cursor", Order: 3,
		Settings: Settings{
			Folder: ".cursor", Program: "cursor",
			UserServers: "mcp.json", ProjectServers: ".cursor/mcp.json", UserHooks: "hooks.json", ProjectHooks: ".cursor/hooks.json",
			ServerArgs: []string{"-C", "${workspaceFolder}"},
			HookList: HookList{
				Events: []string{"sessionStart", "postToolUse", "preCompact"}, Versioned: true, Timeout: Field{"timeout", 5},
			},
		},
		Hooks: Hooks{
			Sent:           func(p Payload) bool { return p.Has("cursorversion") || p.Has("conversationid") },
			Precedence:     5,
			DropsContextAt: []string{"userpromptsubmit", "pretooluse", "subagentstart"},
			ContextKey:     "additional_context",
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md"}, Reaches: everywhere,
			Formats:      []instructions.Format{instructions.CursorRule, instructions.CursorRules},
			SkillFolders: []string{".agents", ".cursor", ".claude", ".codex"},
		},
	})
}
