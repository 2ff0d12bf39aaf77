package assistant

import "freshet/server/internal/files/instructions"

func init() {
	register(Assistant{
		ID: "cursor", Name: "Cursor", Order: 3,
		Settings: Settings{
			Folder: ".cursor", Program: "cursor",
			UserServers: "mcp.json", ProjectServers: ".cursor/mcp.json", UserHooks: "hooks.json", ProjectHooks: ".cursor/hooks.json",
			ServerArgs: []string{"-C", "${workspaceFolder}"},
			HookList: HookList{
				Events:    []string{"sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "preCompact", "stop"},
				Matchers:  map[string]string{"preToolUse": "Write|StrReplace|Edit|Delete"},
				Versioned: true, Timeout: Field{"timeout", 5},
			},
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				return p.Has("cursorversion") || p.Has("conversationid") || p.Has("workspaceroots")
			},
			Precedence:     5,
			Tools:          Tools{Read: {"read"}, Edit: {"write", "strreplace", "edit", "editnotebook", "delete"}, Shell: {"shell"}},
			DropsContextAt: []string{"userpromptsubmit", "beforesubmitprompt", "pretooluse", "subagentstart"},
			// Its editor does not wait for this hook.
			MayDropContextAt: []string{"sessionstart"},
			ContextKey:       "additional_context",
			Refusal: func(decision, reason string) map[string]any {
				return map[string]any{"permission": decision, "agent_message": reason, "user_message": reason}
			},
			Continuation: func(reason string) map[string]any { return map[string]any{"followup_message": reason} },
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md"},
			Formats:   []instructions.Format{instructions.CursorRule, instructions.CursorRules},
			Skills:    Skills{Folders: []string{".agents", ".cursor", ".claude", ".codex"}, AnyDepth: true},
			LoadsOn:   []Action{Read, Edit},
		},
	})
}
