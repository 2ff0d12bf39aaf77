package assistant

func init() {
	register(Assistant{
		ID: "windsurf", Name: "Windsurf", Order: 6,
		Settings: Settings{
			Folder: ".codeium/windsurf", Program: "windsurf", UserServers: "mcp_config.json", ProjectServers: ".devin/mcp_config.json",
		},
	})
}
