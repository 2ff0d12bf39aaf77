package assistant

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func init() {
	register(Assistant{
		ID: "codex", Name: "Codex", Order: 2,
		Settings: Settings{
			Folder: ".codex", FolderVariable: "CODEX_HOME", Program: "codex", PromptArgs: []string{},
			UserServers: "config.toml", ProjectServers: ".codex/config.toml", UserHooks: "hooks.json", ProjectHooks: ".codex/hooks.json",
			HookList: HookList{
				Events:   []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"},
				Matchers: map[string]string{"PreToolUse": "apply_patch"},
				Grouped:  true, ShKey: "command", PowerShellKey: "commandWindows", Timeout: Field{"timeout", 5},
			},
			Afterwards: "Codex skips a hook until you trust it: open /hooks there, now and whenever connect changes one.",
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				transcript := p.Text("transcriptpath")
				isOwnTranscript := strings.Contains(transcript, "rollout-") || strings.Contains(transcript, ".codex")
				return p.Has("turnid") || isOwnTranscript || string(p["transcriptpath"]) == "null"
			},
			Precedence: 1,
			Tools:      Tools{Edit: {"apply_patch"}, Shell: {"bash", "exec_command"}},
			// It takes "ask" for a failure of the hook, and runs the tool.
			Refusal:               nestedRefusal,
			Continuation:          blockStop,
			ReportsCommandsFolder: true,
		},
		Native: NativeFiles{
			PerFolder: []string{"AGENTS.override.md"}, Fallback: []string{"AGENTS.md"}, MostBytes: 32 << 10,
			Skills:    Skills{Folders: []string{".agents", ".codex"}, AnyDepth: true},
			Configure: configureCodex,
		},
	})
}

func configureCodex(n *NativeFiles, settings string) {
	var chosen struct {
		MostBytes *int     `toml:"project_doc_max_bytes"`
		Fallback  []string `toml:"project_doc_fallback_filenames"`
	}
	if !strings.Contains(settings, "project_doc_") || toml.Unmarshal([]byte(settings), &chosen) != nil {
		return
	}
	n.Fallback = slices.Concat(n.Fallback, chosen.Fallback)
	if chosen.MostBytes != nil {
		n.MostBytes = max(1, *chosen.MostBytes) // to Codex 0 means none, and here no limit
	}
}
