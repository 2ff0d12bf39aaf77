// Package connect edits an assistant's settings to add or remove Freshet.
package connect

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Client is an assistant that can be connected.
type Client struct {
	ID, Name string
	assistant.Settings
	Plugin assistant.Plugin
}

// All lists the assistants that have settings to write.
func All() (clients []Client) {
	for _, a := range assistant.All() {
		if a.Settings.UserServers != "" {
			clients = append(clients, Client{ID: a.ID, Name: a.Name, Settings: a.Settings, Plugin: a.Plugin})
		}
	}
	return clients
}

// IDs lists the names that clients go by on the command line.
func IDs() (ids []string) {
	for _, client := range All() {
		ids = append(ids, client.ID)
	}
	return ids
}

// Named returns the client with an id.
func Named(id string) (Client, error) {
	id = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(id), "-code"), "-cli")
	if i := slices.Index(IDs(), id); i >= 0 {
		return All()[i], nil
	}
	return Client{}, knowledge.Errorf(knowledge.InvalidArgs,
		"%s is not an assistant that Freshet knows. Use one of: %s.", knowledge.Quote(id), strings.Join(IDs(), ", "))
}

// Place is whose settings are meant: the user's, in Home, or with Project set a repository's.
type Place struct {
	Home, Project string
}

// IsInstalled reports whether the user seems to have the client.
func (c Client) IsInstalled(home string) bool {
	_, noFolder := os.Stat(c.UserFolder(home))
	_, noFile := os.Stat(c.serversFile(Place{Home: home}))
	_, noProgram := exec.LookPath(c.Program)
	return noFolder == nil || noFile == nil || noProgram == nil
}

// serversFile is the .jsonc beside the usual one, for a client that reads both and has only that.
func (c Client) serversFile(at Place) string {
	file := c.file(at, c.UserServers, c.ProjectServers)
	if c.ListsCommand && checkout.FileStamp(file) == checkout.NoFile && checkout.FileStamp(file+"c") != checkout.NoFile {
		return file + "c"
	}
	return file
}

func (c Client) hooksFile(at Place) string { return c.file(at, c.UserHooks, c.ProjectHooks) }

// outerFolder is the innermost folder around its settings that the person chose, and connect did not.
func (c Client) outerFolder(at Place) string {
	return cmp.Or(at.Project, os.Getenv(c.FolderVariable), os.Getenv(c.ParentVariable), at.Home)
}

func (c Client) file(at Place, user, project string) string {
	switch {
	case user == "":
		return ""
	case at.Project != "":
		return filepath.Join(at.Project, project)
	case os.Getenv(c.FolderVariable) != "":
		// A file that lies beside the usual folder lies inside a moved one.
		user = strings.TrimPrefix(user, "../")
	}
	return filepath.Join(c.UserFolder(at.Home), user)
}
