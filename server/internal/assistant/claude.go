package assistant

import "freshet/server/internal/files/instructions"

func init() {
	const editTools = "Edit|MultiEdit|Write|NotebookEdit"
	register(Assistant{
		ID: "claude", Name: "Claude Code", Order: 1,
		Settings: Settings{
			Folder: ".claude", FolderVariable: "CLAUDE_CONFIG_DIR", Program: "claude", PromptArgs: []string{},
			UserServers: "../.claude.json", ProjectServers: ".mcp.json", UserHooks: "settings.json", ProjectHooks: ".claude/settings.json",
			ServerFields: []Field{{"type", "stdio"}},
			HookList: HookList{
				Events: []string{
					"SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
					"PreCompact", "Stop",
				},
				Matchers: map[string]string{
					"PreToolUse": editTools, "PostToolUse": "Read|" + editTools + "|Bash|PowerShell",
					// A command may edit before it fails.
					"PostToolUseFailure": "Bash|PowerShell",
				},
				OldMatchers: []string{"Read|Edit|MultiEdit|Write|NotebookEdit"},
				Grouped:     true, Timeout: Field{"timeout", 5},
			},
			Afterwards: "Claude Code asks before each of Freshet's tools, even those that only read. " +
				"To spare yourself that, allow mcp__freshet in /permissions.",
		},
		Hooks: Hooks{
			// The others copied its payload, so it is the sender when none of them is.
			Sent:    func(Payload) bool { return true },
			Tools:   Tools{Read: {"read"}, Edit: {"edit", "multiedit", "write", "notebookedit"}, Shell: {"bash", "powershell"}},
			Refusal: nestedRefusal, CanAsk: true,
			// It would show blockStop to the person as a hook's error.
			Continuation: func(reason string) map[string]any {
				return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": "Stop", "additionalContext": reason}}
			},
		},
		Native: NativeFiles{
			PerFolder: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"},
			Fallback:  []string{"AGENTS.md"}, FallbackEnds: AllFolders,
			ImportHops: 4, ImportsStayInside: true,
			Formats: []instructions.Format{instructions.ClaudeRule, instructions.ClaudeCommand, instructions.ClaudeAgent},
			Skills:  Skills{Folders: []string{".claude"}, OnRead: true},
			LoadsOn: []Action{Read, Edit, Print}, FallbackLoadsOn: []Action{Read},
			StartsBare: func(agentType string) bool { return agentType == "Explore" || agentType == "Plan" },
		},
	})
}
