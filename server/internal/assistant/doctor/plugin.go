package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/assistant/connect"
)

// checkPlugin is for a client that has Freshet's plugin, whatever its settings have as well.
func (d *doctor) checkPlugin(ctx context.Context, client connect.Client, plugin assistant.Installed, user, project connect.Registration) {
	kind := client.Plugin.Kind
	if files := user.Files(); len(files) > 0 {
		d.say(client.Name, Caution,
			fmt.Sprintf("Run `freshet connect %s --remove`. Or, to keep those settings, `%s`.", client.ID, plugin.Uninstall),
			"It has Freshet twice: from its %s, and in %s. The %s gives way.", kind, strings.Join(files, " and "), kind)
	}
	// A repository's settings are for teammates too, so they are no fault. But the client tries to start what they name.
	d.probeProject(ctx, client, project)
	server := connect.Server{File: "its " + kind, Command: filepath.Join(plugin.Folder, "bin", "freshet"), Args: []string{"mcp"}}
	d.probe(ctx, client.Name, server, fmt.Sprintf("Install this release's %s, after `%s`.", kind, plugin.Uninstall))
}
