package assistant

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"freshet/server/internal/repo/textfile"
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
			SkipsHooks: codexSkipsHooks,
			Afterwards: "Codex skips a hook until you trust it: open /hooks there, now and whenever connect changes one.",
		},
		Plugin: Plugin{
			Kind:         "plugin",
			ManifestFile: ".codex-plugin/plugin.json", Manifest: codexManifest,
			MarketplaceFile: ".agents/plugins/marketplace.json", Marketplace: codexMarketplace,
			StartsServerInside: true, Root: "${PLUGIN_ROOT}",
			CommandFiles: func(c Command) map[string]string {
				return map[string]string{
					c.skillFolder() + "/SKILL.md":           c.skill(""),
					c.skillFolder() + "/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
				}
			},
			Find: findCodexPlugin,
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

func codexManifest(about About, program string) Object {
	manifest := about.manifest()
	manifest["interface"] = Object{"displayName": "Freshet", "shortDescription": about.Description, "category": "Coding"}
	// It has no variable for the plugin's folder here, so the server must start in that.
	manifest["mcpServers"] = Object{"freshet": Object{
		"command": "./" + program, "args": pluginArgs("mcp", "codex"), "cwd": ".", "env_vars": []string{"FRESHET_HOME", "XDG_DATA_HOME"},
	}}
	return manifest
}

func codexMarketplace(About) Object {
	return Object{
		"name": "freshet", "interface": Object{"displayName": "Freshet"},
		"plugins": []Object{{
			"name": "freshet", "source": Object{"source": "local", "path": "./codex"}, "category": "Coding",
			"policy": Object{"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
		}},
	}
}

// codexSwitch is on unless it says otherwise.
type codexSwitch struct {
	Enabled *bool `toml:"enabled"`
}

func (s codexSwitch) isOn() bool { return s.Enabled == nil || *s.Enabled }

type codexConfig struct {
	Plugins map[string]codexSwitch `toml:"plugins"`
	Hooks   struct {
		// State has each hook that the person has reviewed, by its file, event and place.
		State map[string]codexSwitch `toml:"state"`
	} `toml:"hooks"`
}

// readCodexConfig takes a file that is missing or broken to say nothing.
func readCodexConfig(file string) (config codexConfig) {
	text, _ := textfile.ReadOptional(file)
	_ = toml.Unmarshal([]byte(text.Content), &config)
	return config
}

func findCodexPlugin(userFolder, _ string) (Installed, bool) {
	plugins := readCodexConfig(filepath.Join(userFolder, "config.toml")).Plugins
	for _, id := range slices.Sorted(maps.Keys(plugins)) {
		marketplace, isFreshet := strings.CutPrefix(id, "freshet@")
		cache := filepath.Join(userFolder, "plugins", "cache", marketplace, "freshet")
		versions, _ := os.ReadDir(cache) // it keeps one
		if isFreshet && plugins[id].isOn() && len(versions) > 0 {
			return Installed{Folder: filepath.Join(cache, versions[len(versions)-1].Name()), Uninstall: "codex plugin remove " + id}, true
		}
	}
	return Installed{}, false
}

// codexSkipsHooks reports whether no hook of a file has been trusted, or one has been turned off.
func codexSkipsHooks(userServers, hooksFile string) bool {
	isTrusted := false
	for hook, state := range readCodexConfig(userServers).Hooks.State {
		if strings.HasPrefix(hook, hooksFile+":") {
			if !state.isOn() {
				return true
			}
			isTrusted = true
		}
	}
	return !isTrusted
}
