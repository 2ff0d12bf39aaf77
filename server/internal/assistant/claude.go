package assistant

import "freshet/server/internal/instructions"

func init() {
	register(Assistant{
		ID: "claude", Name: "Claude Code", Order: 1,
		Settings: Settings{
			Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR", Program: "claude",
			UserServers: "../.claude.json", ProjectServers: ".mcp.json", UserHooks: "settings.json", ProjectHooks: ".claude/settings.json",
			ServerFields: []Field{{"type", "stdio"}},
			HookList: HookList{
				Events:   []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PreCompact"},
				Matchers: map[string]string{"PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit"},
				Grouped:  true, Timeout: Field{"timeout", 5},
			},
		},
		// The others copied its payload, so it is the sender when none of them is.
		Hooks: Hooks{Sent: func(Payload) bool { return true }},
		Native: NativeFiles{
			PerFolder: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, Fallback: []string{"AGENTS.md"},
			Reaches: everywhere, FollowsImports: true,
			Formats: []instructions.Format{instructions.ClaudeRule}, SkillFolders: []string{".claude"},
		},
	})
}
