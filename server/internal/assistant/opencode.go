package assistant

import _ "embed"

//go:embed opencode.js
var openCodeScript string

func init() {
	register(Assistant{
		ID: "opencode", Name: "OpenCode", Order: 7,
		Settings: Settings{
			Folder: ".config/opencode", ParentVariable: "XDG_CONFIG_HOME", Program: "opencode", PromptArgs: []string{"--prompt"},
			UserServers: "opencode.json", ProjectServers: "opencode.json",
			UserHooks: "plugins/freshet.js", ProjectHooks: ".opencode/plugins/freshet.js",
			ServerFields: []Field{{"type", "local"}}, ListsCommand: true,
			HookList: HookList{Events: []string{"chat.message", "tool.execute.before", "tool.execute.after", "session.compacted"}},
			Script:   openCodeScript,
		},
		Hooks: Hooks{
			Sent:           func(p Payload) bool { return p.Text("client") == "opencode" },
			Precedence:     6,
			Tools:          Tools{Read: {"read"}, Edit: {"edit", "multiedit", "write", "patch", "apply_patch"}, Shell: {"bash"}},
			DropsContextAt: []string{"pretooluse"},
			Refusal:        nestedRefusal,
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.md"}, Fallback: []string{"CLAUDE.md"}, FallbackEnds: StartFolders,
			Skills:  Skills{Folders: []string{".agents", ".claude", ".opencode"}, AnyDepth: true},
			LoadsOn: []Action{Read}, FallbackLoadsOn: []Action{Read},
		},
	})
}
