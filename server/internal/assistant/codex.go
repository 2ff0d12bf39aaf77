package assistant

import (
	"strings"

	"freshet/server/internal/knowledge"
)

func init() {
	register(Assistant{
		ID: "codex", Name: "Codex", Order: 2,
		Settings: Settings{
			Folder: ".codex", FolderVariable: "CODEX_HOME", Program: "codex",
			UserServers: "config.toml", ProjectServers: ".codex/config.toml", UserHooks: "hooks.json", ProjectHooks: ".codex/hooks.json",
			HookList: HookList{
				Events:  []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse"},
				Grouped: true, Timeout: Field{"timeout", 5},
			},
			Afterwards: "Codex skips a hook until you trust it: open /hooks there once.",
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				transcript := p.Text("transcriptpath")
				isOwnTranscript := strings.Contains(transcript, "rollout-") || strings.Contains(transcript, ".codex")
				return p.Has("turnid") || isOwnTranscript || string(p["transcriptpath"]) == "null"
			},
			Precedence: 1,
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.override.md"}, Fallback: []string{"AGENTS.md"},
			Reaches: knowledge.Path.Covers, SkillFolders: []string{".agents"}, MostBytes: 32 << 10,
		},
	})
}
