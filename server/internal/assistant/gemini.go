package assistant

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"freshet/server/internal/knowledge/wire"
)

func init() {
	register(Assistant{
		ID: "gemini", Name: "Gemini CLI", Order: 4,
		Settings: Settings{
			Folder: ".gemini", ParentVariable: "GEMINI_CLI_HOME", Program: "gemini", PromptArgs: []string{"--prompt-interactive"},
			UserServers: "settings.json", ProjectServers: ".gemini/settings.json",
			UserHooks: "settings.json", ProjectHooks: ".gemini/settings.json",
			HookList: HookList{
				Events:   []string{"SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "PreCompress", "AfterAgent"},
				Matchers: map[string]string{"BeforeTool": "write_file|replace|invoke_agent"},
				Grouped:  true, Timeout: Field{"timeout", 5000},
			},
			ProjectVariable: "GEMINI_PROJECT_DIR", SkipsServer: geminiSkipsServer,
			Afterwards: "Gemini CLI starts servers only in folders that you have trusted.",
		},
		Plugin: Plugin{
			Kind:         "extension",
			ManifestFile: "gemini-extension.json", Manifest: geminiManifest,
			Root: geminiPluginRoot,
			CommandFiles: func(c Command) map[string]string {
				// A JSON string is TOML too.
				text := fmt.Sprintf("description = %s\nprompt = %s\n", wire.Marshal(c.Description), wire.Marshal(c.Prompt))
				return map[string]string{"commands/freshet/" + c.Name + ".toml": text}
			},
			Find: findGeminiPlugin,
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				return isGeminisEvent(p) || strings.Contains(p.Text("transcriptpath"), ".gemini")
			},
			Precedence: 3,
			Tools: Tools{
				Read: {"read_file", "read_many_files"}, Edit: {"write_file", "replace"},
				Shell: {"run_shell_command"}, Delegate: {"invoke_agent"},
			},
			// It would put the opening's context before a --prompt, which then no longer runs as a /command. So that waits for the prompt.
			DropsContextAt: []string{"beforetool", "sessionstart"},
			// Given "ask", it waits for ever if nobody is there to answer.
			Refusal: func(decision, reason string) map[string]any {
				return map[string]any{"decision": decision, "reason": reason}
			},
			Continuation:             func(reason string) map[string]any { return map[string]any{"decision": "deny", "reason": reason} },
			AnnouncesCompactionEarly: true,
		},
		Native: NativeFiles{
			PerFolder: []string{"GEMINI.md"}, ImportHops: 5,
			Skills:  Skills{Folders: []string{".gemini", ".agents"}, NotFromAbove: true},
			LoadsOn: []Action{Read, Edit}, LoadsOnce: true,
			Configure: configureGemini,
		},
	})
}

func isGeminisEvent(p Payload) bool {
	event := p.Text("hookeventname")
	return strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After") || event == "PreCompress"
}

// configureGemini reads context.fileName, a name or a list. Gemini loads those files as well as GEMINI.md.
func configureGemini(n *NativeFiles, settings string) {
	if !strings.Contains(settings, "fileName") {
		return
	}
	var chosen struct {
		Context struct{ FileName json.RawMessage }
	}
	plain, err := hujson.Standardize([]byte(settings + "\n"))
	if err != nil || json.Unmarshal(plain, &chosen) != nil {
		return
	}
	names := []string{""}
	if json.Unmarshal(chosen.Context.FileName, &names[0]) == nil || json.Unmarshal(chosen.Context.FileName, &names) == nil {
		n.PerFolder = slices.Concat([]string{"GEMINI.md"}, names)
	}
}

const geminiPluginRoot = "${extensionPath}"

func geminiManifest(about About, program string) Object {
	server := Object{"command": geminiPluginRoot + "/" + program, "args": pluginArgs("mcp", "gemini")}
	// Under the name that connect uses, it would start connect's server twice.
	servers := Object{"freshet-extension": server}
	return Object{"name": "freshet", "version": about.Version, "description": about.Description, "mcpServers": servers}
}

func geminiSkipsServer(userServers, _ string) bool {
	var servers map[string]struct{ Enabled bool }
	readJSON(filepath.Join(filepath.Dir(userServers), "mcp-server-enablement.json"), &servers)
	server, isListed := servers["freshet"]
	return isListed && !server.Enabled
}

func findGeminiPlugin(userFolder, project string) (Installed, bool) {
	folder := filepath.Join(userFolder, "extensions", "freshet")
	if _, err := os.Stat(filepath.Join(folder, "gemini-extension.json")); err != nil {
		return Installed{}, false
	}
	var enablement map[string]struct{ Overrides []string }
	readJSON(filepath.Join(userFolder, "extensions", "extension-enablement.json"), &enablement)
	// Each rule is a folder between slashes, with * after it for those below, and ! before it to turn the extension off. The last counts.
	here, isOn := "/"+strings.Trim(filepath.ToSlash(project), "/")+"/", true
	for _, rule := range enablement["freshet"].Overrides {
		rule, turnsOff := strings.CutPrefix(rule, "!")
		rule, isDeep := strings.CutSuffix(rule, "*")
		if rule == here || (isDeep && strings.HasPrefix(here, rule)) {
			isOn = !turnsOff
		}
	}
	return Installed{Folder: folder, Uninstall: "gemini extensions uninstall freshet"}, isOn
}
