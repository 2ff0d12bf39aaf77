package assistant

import "strings"

func init() {
	register(Assistant{
		ID: "gemini", Name: "Gemini CLI", Order: 4,
		Settings: Settings{
			Folder: ".gemini", HomeVariable: "GEMINI_CLI_HOME", Program: "gemini",
			UserServers: "settings.json", ProjectServers: ".gemini/settings.json",
			UserHooks: "settings.json", ProjectHooks: ".gemini/settings.json",
			HookList: HookList{
				Events:  []string{"SessionStart", "BeforeAgent", "AfterTool", "PreCompress"},
				Grouped: true, Timeout: Field{"timeout", 5000},
			},
			Afterwards: "Gemini CLI starts servers only in folders that you have trusted.",
		},
		Hooks: Hooks{
			Sent: func(p Payload) bool {
				event := p.Text("hookeventname")
				isOwnEvent := strings.HasPrefix(event, "Before") || strings.HasPrefix(event, "After") || event == "PreCompress"
				return isOwnEvent || strings.Contains(p.Text("transcriptpath"), ".gemini")
			},
			Precedence:               3,
			DropsContextAt:           []string{"pretooluse"},
			AnnouncesCompactionEarly: true,
		},
		Native: NativeFiles{
			PerFolder: []string{"GEMINI.md"}, Reaches: everywhere, FollowsImports: true, SkillFolders: []string{".gemini", ".agents"},
		},
	})
}
