package assistant

import (
	"cmp"
	"os"
	"path/filepath"
)

// Settings says where an assistant is connected. They are empty for one that connects itself.
type Settings struct {
	// Folder holds them in the user's home, unless FolderVariable moves it. Program is the assistant's command.
	Folder, FolderVariable, Program string
	// PromptArgs start Program in the terminal on a first prompt, which follows them. They are nil if it has no such way.
	PromptArgs []string
	// ParentVariable names the folder to find Folder's last segment in, in place of its usual parent.
	ParentVariable string
	// Its files: in its folder for the user, and from the root for a project. An empty one is not supported.
	UserServers, ProjectServers, UserHooks, ProjectHooks string
	// ServerFields are added to its server entry, and ServerArgs to the command's arguments.
	ServerFields []Field
	ServerArgs   []string
	// ListsCommand is set if its servers are under "mcp", each with its program and arguments in one list.
	ListsCommand bool
	HookList     HookList
	// Script is the source of its hooks file, if it runs JavaScript in place of commands. That may use `program` and `environment`.
	Script string
	// ProjectVariable tells a hook or a server where the project's settings are, if that may not be the repository's root.
	ProjectVariable string
	// SkipsServer and SkipsHooks report whether the person keeps it from starting what its settings name. They may be nil.
	SkipsServer func(userServers, project string) bool
	SkipsHooks  func(userServers, hooksFile string) bool
	// Afterwards is what the person still has to do.
	Afterwards string
}

// UserFolder is where the user's own settings are.
func (s Settings) UserFolder(home string) string {
	folder := filepath.Join(home, s.Folder)
	if parent := os.Getenv(s.ParentVariable); parent != "" {
		folder = filepath.Join(parent, filepath.Base(s.Folder))
	}
	return cmp.Or(os.Getenv(s.FolderVariable), folder)
}

// Field is one member of a JSON object.
type Field struct {
	Name  string
	Value any
}

// HookList is how an assistant's settings list hooks.
type HookList struct {
	Events   []string
	Matchers map[string]string
	// OldMatchers are those that earlier releases wrote. Any other is the person's choice, and is kept.
	OldMatchers []string
	// Grouped puts each event's hooks in groups with a matcher. Versioned files start with "version": 1.
	Grouped, Versioned bool
	// ShKey and PowerShellKey are set if a hook has a command for each shell. Otherwise its one "command" goes to either.
	ShKey, PowerShellKey string
	Timeout              Field
}
