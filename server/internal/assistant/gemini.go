package assistant

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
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
			Afterwards: "Gemini CLI starts servers only in folders that you have trusted.",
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
			DropsContextAt: []string{"beforetool"},
			// Given "ask", it waits for ever if nobody is there to answer.
			Refusal: func(decision, reason string) map[string]any {
				return map[string]any{"decision": decision, "reason": reason}
			},
			Continuation:             func(reason string) map[string]any { return map[string]any{"decision": "deny", "reason": reason} },
			AnnouncesCompactionEarly: true,
			EchoesOpening:            true, EchoEnd: "</hook_context>",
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
