// Package clients knows where each assistant keeps its settings, and edits them to add or remove Freshet.
package clients

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Client is an assistant that can be connected.
type Client struct {
	ID, Name string
	// folder holds its settings in the user's home, unless folderVariable moves it. program is its command.
	folder, folderVariable, program string
	// Its files: in its folder for the user, and from the root for a project. An empty one is not supported.
	userServers, projectServers, userHooks, projectHooks string
	// serverFields are added to its server entry, and serverArgs to the command's arguments.
	serverFields []field
	serverArgs   []string
	hooks        hookDialect
	// Afterwards is what the person still has to do.
	Afterwards string
}

// All lists the clients.
var All = []Client{{
	ID: "claude", Name: "Claude Code", folder: ".claude", folderVariable: "CLAUDE_CONFIG_DIR", program: "claude",
	userServers: "../.claude.json", projectServers: ".mcp.json", userHooks: "settings.json", projectHooks: ".claude/settings.json",
	serverFields: []field{{"type", "stdio"}},
	hooks: hookDialect{
		events: []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PreCompact"}, grouped: true, timeout: field{"timeout", 5},
		matchers: map[string]string{"PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit"},
	},
}, {
	ID: "codex", Name: "Codex", folder: ".codex", folderVariable: "CODEX_HOME", program: "codex",
	userServers: "config.toml", projectServers: ".codex/config.toml", userHooks: "hooks.json", projectHooks: ".codex/hooks.json",
	hooks:      hookDialect{events: []string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse"}, grouped: true, timeout: field{"timeout", 5}},
	Afterwards: "Codex skips a hook until you trust it: open /hooks there once.",
}, {
	ID: "cursor", Name: "Cursor", folder: ".cursor", program: "cursor",
	userServers: "mcp.json", projectServers: ".cursor/mcp.json", userHooks: "hooks.json", projectHooks: ".cursor/hooks.json",
	serverArgs: []string{"-C", "${workspaceFolder}"},
	hooks:      hookDialect{events: []string{"sessionStart", "postToolUse", "preCompact"}, versioned: true, timeout: field{"timeout", 5}},
}, {
	ID: "gemini", Name: "Gemini CLI", folder: ".gemini", program: "gemini",
	userServers: "settings.json", projectServers: ".gemini/settings.json", userHooks: "settings.json", projectHooks: ".gemini/settings.json",
	hooks:      hookDialect{events: []string{"SessionStart", "BeforeAgent", "AfterTool", "PreCompress"}, grouped: true, timeout: field{"timeout", 5000}},
	Afterwards: "Gemini CLI starts servers only in folders that you have trusted.",
}, {
	ID: "copilot", Name: "Copilot", folder: ".copilot", folderVariable: "COPILOT_HOME", program: "copilot",
	userServers: "mcp-config.json", projectServers: ".mcp.json", userHooks: "hooks/freshet.json", projectHooks: ".github/hooks/freshet.json",
	serverFields: []field{{"type", "stdio"}, {"tools", []string{"*"}}},
	// No preToolUse: Copilot denies the call if that hook fails, as it would for a teammate without Freshet.
	hooks: hookDialect{events: []string{"sessionStart", "postToolUse", "preCompact"}, versioned: true, perShell: true, timeout: field{"timeoutSec", 5}},
}, {
	ID: "windsurf", Name: "Windsurf", folder: ".codeium/windsurf", program: "windsurf",
	userServers: "mcp_config.json", projectServers: ".devin/mcp_config.json",
}}

// IDs lists the names that clients go by on the command line.
func IDs() (ids []string) {
	for _, client := range All {
		ids = append(ids, client.ID)
	}
	return ids
}

// Named returns the client with an id.
func Named(id string) (Client, error) {
	id = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(id), "-code"), "-cli")
	if i := slices.Index(IDs(), id); i >= 0 {
		return All[i], nil
	}
	return Client{}, knowledge.Errorf(knowledge.InvalidArgs, "%s is not an assistant that Freshet knows. Use one of: %s.", knowledge.Quote(id), strings.Join(IDs(), ", "))
}

// Place is whose settings are meant: the user's, in Home, or with Project set a repository's.
type Place struct {
	Home, Project string
}

func (c Client) userFolder(home string) string {
	return cmp.Or(os.Getenv(c.folderVariable), filepath.Join(home, c.folder))
}

// IsInstalled reports whether the user seems to have the client.
func (c Client) IsInstalled(home string) bool {
	_, noFolder := os.Stat(c.userFolder(home))
	_, noFile := os.Stat(c.serversFile(Place{Home: home}))
	_, noProgram := exec.LookPath(c.program)
	return noFolder == nil || noFile == nil || noProgram == nil
}

func (c Client) serversFile(at Place) string { return c.file(at, c.userServers, c.projectServers) }

func (c Client) hooksFile(at Place) string { return c.file(at, c.userHooks, c.projectHooks) }

func (c Client) file(at Place, user, project string) string {
	switch {
	case user == "":
		return ""
	case at.Project != "":
		return filepath.Join(at.Project, project)
	case os.Getenv(c.folderVariable) != "":
		// A file that lies beside the usual folder lies inside a moved one.
		user = strings.TrimPrefix(user, "../")
	}
	return filepath.Join(c.userFolder(at.Home), user)
}
