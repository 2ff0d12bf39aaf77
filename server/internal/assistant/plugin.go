package assistant

import (
	"encoding/json"
	"fmt"

	"github.com/tailscale/hujson"

	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

// Plugin is how an assistant takes Freshet as a package, which it installs itself. It is empty if it takes none.
type Plugin struct {
	// Kind is the assistant's word for it.
	Kind string
	// ManifestFile is in the plugin's folder. Manifest names the server, given the program's path from that folder.
	ManifestFile string
	Manifest     func(about About, program string) Object
	// MarketplaceFile lists the plugin, from the folder above it. It is empty if the assistant needs no list.
	MarketplaceFile string
	Marketplace     func(about About) Object
	// StartsServerInside is set if its server starts in the plugin's folder, and not the project's.
	StartsServerInside bool
	// Root stands for the plugin's folder in a hook. HooksTakeArgs is set if a hook can do without a shell.
	Root          string
	HooksTakeArgs bool
	// CommandFiles offer a prompt to the person, and cost a conversation nothing until then.
	CommandFiles func(Command) map[string]string

	// Find returns the plugin if it is installed and turned on, given the user's folder of settings and the project's root.
	Find func(userFolder, project string) (Installed, bool)
}

// Object is a JSON object.
type Object = map[string]any

// About is what a plugin says of itself. Repository may be empty.
type About struct {
	Version, Description, License, Repository string
}

// Command is a prompt that a person starts by name.
type Command struct {
	Name, Description, Prompt string
}

// Installed is a plugin on this machine.
type Installed struct {
	Folder string
	// Uninstall is the assistant's command that removes it.
	Uninstall string
}

// PluginFlag tells `mcp` and `hook` which assistant's plugin started them.
const PluginFlag = "plugin"

func pluginArgs(command, id string) []string { return []string{command, "--" + PluginFlag, id} }

// PluginHookArgs are the arguments of the hooks in its plugin.
func (a Assistant) PluginHookArgs() []string { return pluginArgs("hook", a.ID) }

// manifest has the fields that Claude Code named, and Codex has copied.
func (about About) manifest() Object {
	manifest := Object{
		"name": "freshet", "version": about.Version, "description": about.Description, "license": about.License,
		"author": Object{"name": "Freshet"},
	}
	if about.Repository != "" {
		manifest["homepage"], manifest["repository"] = about.Repository, about.Repository
	}
	return manifest
}

func (c Command) skillFolder() string { return "skills/" + c.Name }

// skill is the text of a SKILL.md. A JSON string is YAML too.
func (c Command) skill(moreFrontMatter string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n%s---\n\n%s\n", c.Name, wire.Marshal(c.Description), moreFrontMatter, c.Prompt)
}

// readJSON fills in what it can from one of an assistant's files. One that is missing or broken says nothing.
func readJSON(file string, into any) {
	text, _ := textfile.ReadOptional(file)
	if plain, err := hujson.Standardize([]byte(text.Content + "\n")); err == nil {
		_ = json.Unmarshal(plain, into)
	}
}
