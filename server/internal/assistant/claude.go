package assistant

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
)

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
			ProjectVariable: "CLAUDE_PROJECT_DIR", SkipsServer: claudeSkipsServer,
			Afterwards: "Claude Code asks before each of Freshet's tools, even those that only read. " +
				"To spare yourself that, allow mcp__freshet in /permissions.",
		},
		Plugin: Plugin{
			Kind:         "plugin",
			ManifestFile: ".claude-plugin/plugin.json", Manifest: claudeManifest,
			MarketplaceFile: ".claude-plugin/marketplace.json", Marketplace: claudeMarketplace,
			Root: claudePluginRoot, HooksTakeArgs: true,
			CommandFiles: func(c Command) map[string]string {
				return map[string]string{c.skillFolder() + "/SKILL.md": c.skill("disable-model-invocation: true\n")}
			},
			Find: findClaudePlugin,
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

const claudePluginRoot = "${CLAUDE_PLUGIN_ROOT}"

func claudeManifest(about About, program string) Object {
	manifest := about.manifest()
	manifest["mcpServers"] = Object{"freshet": Object{"command": claudePluginRoot + "/" + program, "args": pluginArgs("mcp", "claude")}}
	return manifest
}

func claudeMarketplace(about About) Object {
	return Object{
		"name": "freshet", "description": about.Description, "owner": Object{"name": "Freshet"},
		"plugins": []Object{{"name": "freshet", "description": about.Description, "source": "./claude"}},
	}
}

// claudeSettings is what the user's settings and then the project's say of plugins and servers.
type claudeSettings struct {
	EnabledPlugins         map[string]bool
	DisabledMcpjsonServers []string
}

func (s *claudeSettings) readProject(project string) {
	readJSON(filepath.Join(project, ".claude", "settings.json"), s)
	readJSON(filepath.Join(project, ".claude", "settings.local.json"), s)
}

func findClaudePlugin(userFolder, project string) (Installed, bool) {
	var settings claudeSettings
	readJSON(filepath.Join(userFolder, "settings.json"), &settings)
	settings.readProject(project)
	var installed struct {
		Plugins map[string][]struct{ Scope, ProjectPath, InstallPath string }
	}
	readJSON(filepath.Join(userFolder, "plugins", "installed_plugins.json"), &installed)
	var marketplaces map[string]struct{ InstallLocation string }
	readJSON(filepath.Join(userFolder, "plugins", "known_marketplaces.json"), &marketplaces)
	for _, id := range slices.Sorted(maps.Keys(installed.Plugins)) {
		marketplace, isFreshet := strings.CutPrefix(id, "freshet@")
		// It loads no plugin whose marketplace's folder is gone.
		if _, err := os.Stat(marketplaces[marketplace].InstallLocation); err != nil || !isFreshet || !settings.EnabledPlugins[id] {
			continue
		}
		for _, one := range installed.Plugins[id] {
			found := Installed{Folder: one.InstallPath, Uninstall: "claude plugin uninstall " + id}
			switch one.ProjectPath {
			case "":
				return found, true
			case project:
				found.Uninstall += " --scope " + one.Scope
				return found, true
			}
		}
	}
	return Installed{}, false
}

// claudeSkipsServer looks for a server that was turned off in /mcp, or declined when the project offered it.
func claudeSkipsServer(userServers, project string) bool {
	var settings claudeSettings
	settings.readProject(project)
	var state struct {
		Projects map[string]struct{ DisabledMcpServers, DisabledMcpjsonServers []string }
	}
	readJSON(userServers, &state)
	here := state.Projects[filepath.ToSlash(project)]
	return slices.Contains(slices.Concat(settings.DisabledMcpjsonServers, here.DisabledMcpjsonServers, here.DisabledMcpServers), "freshet")
}
