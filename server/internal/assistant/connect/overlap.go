package connect

import (
	"cmp"
	"os"
	"os/exec"
	"slices"

	"freshet/server/internal/assistant"
)

// An assistant may have Freshet both from its plugin and in its settings. The plugin then gives way, since the settings may name
// an older program that knows of no plugin. It does so only for what will really start: twice is better than never.

// FindPlugin returns the client's plugin, if that is installed and turned on in a project.
func (c Client) FindPlugin(home, project string) (assistant.Installed, bool) {
	if c.Plugin.Find == nil {
		return assistant.Installed{}, false
	}
	return c.Plugin.Find(c.UserFolder(home), project)
}

// StartsServer reports whether the client's settings start a server of Freshet's, in a repository.
func (c Client) StartsServer(home, root string) bool {
	user, project := c.places(home, root)
	if c.SkipsServer != nil && c.SkipsServer(c.serversFile(user), project.Project) {
		return false
	}
	return c.namesServer(user) || c.namesServer(project)
}

// StartsHook reports whether the client's settings start a hook of Freshet's at an event, in a repository.
func (c Client) StartsHook(home, root, event string) bool {
	user, project := c.places(home, root)
	return slices.ContainsFunc([]Place{user, project}, func(at Place) bool {
		if !c.hasHook(at, event) || (c.SkipsHooks != nil && c.SkipsHooks(c.serversFile(user), c.hooksFile(at))) {
			return false
		}
		if at == project {
			return canStart(Portable.Program)
		}
		return c.namesServer(user) // connect gave both the same program
	})
}

func (c Client) places(home, root string) (user, project Place) {
	return Place{Home: home}, Place{Project: cmp.Or(os.Getenv(c.ProjectVariable), root)}
}

func (c Client) namesServer(at Place) bool {
	servers, _ := ServersIn(c.serversFile(at)) // a broken file starts nothing
	return slices.ContainsFunc(servers, func(s Server) bool { return canStart(s.Command) })
}

func (c Client) hasHook(at Place, event string) bool {
	settings, _ := readSettings(c.hooksFile(at)) // nor does one that cannot be read
	file, err := parseJSON(settings.now)
	return err == nil && len(missingEvents(assistant.HookList{Events: []string{event}}, file)) == 0
}

func canStart(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
