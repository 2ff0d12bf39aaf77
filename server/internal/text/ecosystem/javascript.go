package ecosystem

import (
	"path"
	"slices"
	"strings"
)

var packageJSON = []string{"package.json"}

var javascript = Ecosystem{
	Formats: []*Format{
		{Names: packageJSON, Holds: Packages, read: readPackageJSON},
		{Names: []string{"pnpm-workspace.yaml"}, Holds: Packages, read: fromYAML(readCatalogs)},
	},
	Runners: []*Runner{
		{Programs: []string{"npm"}, Noun: "script", Manifests: packageJSON, PackageFiles: packageJSON, read: readScriptCall},
		{
			Programs: []string{"pnpm", "yarn", "bun"}, Noun: "script", Manifests: packageJSON, PackageFiles: packageJSON,
			RunsPackages: true, read: readScriptCall,
		},
		{Programs: []string{"node"}, Noun: "script", Manifests: packageJSON, read: readNodeCall},
		{Programs: []string{"turbo"}, PackageFiles: packageJSON, read: readTurboCall},
	},
	Managers: []Manager{
		{Program: "npm", Locks: []string{"package-lock.json", "npm-shrinkwrap.json"}, Manifest: "package.json"},
		{Program: "pnpm", Locks: []string{"pnpm-lock.yaml"}, Manifest: "package.json"},
		{Program: "yarn", Locks: []string{"yarn.lock"}, Manifest: "package.json"},
		{Program: "bun", Locks: []string{"bun.lock", "bun.lockb"}, Manifest: "package.json"},
	},
	Platforms: []string{"node", "npm", "pnpm", "yarn", "bun", "deno", "vscode"},
	Aliases: map[string]string{
		"node.js": "node", "nodejs": "node", "tailwind": "tailwindcss", "css": "tailwindcss",
		"angular": "@angular/core", "remix": "@remix-run/react",
	},
	SteppedByMinor: []string{"typescript"},
}

// ScopedName is how a project is often published when its plain name is taken, as @biomejs/biome is.
func ScopedName(project string) string { return "@" + project + "js/" + project }

// readPackageJSON decodes only the keys that it needs, since a check may read a thousand past versions of a large one.
func readPackageJSON(m *Manifest, text string) error {
	var file struct {
		Name         any `json:"name"`
		Version      any `json:"version"`
		Manager      any `json:"packageManager"`
		Scripts      any `json:"scripts"`
		Peers        any `json:"peerDependencies"`
		Optional     any `json:"optionalDependencies"`
		Development  any `json:"devDependencies"`
		Dependencies any `json:"dependencies"`
		Engines      any `json:"engines"`
	}
	if err := unmarshalJSON([]byte(text), &file); err != nil {
		return err
	}
	m.addOwn(table{"name": file.Name, "version": file.Version})
	m.addTargets("", asTable(file.Scripts))
	for _, section := range []any{file.Peers, file.Optional, file.Development, file.Dependencies, file.Engines} {
		m.addVersions(asTable(section))
	}
	if manager, ok := file.Manager.(string); ok {
		name, version, _ := strings.Cut(manager, "@")
		m.Manager = name
		m.Versions[name], _, _ = strings.Cut(version, "+") // a checksum follows
	}
	m.addProjectsOfScopes()
	return nil
}

// readCatalogs reads the versions that a pnpm workspace's packages share.
func readCatalogs(m *Manifest, file table) {
	for _, name := range file.at("catalogs").keys() {
		m.addVersions(file.at("catalogs", name))
	}
	m.addVersions(file.at("catalog"))
	m.addProjectsOfScopes()
}

func (m *Manifest) addProjectsOfScopes() {
	for name := range m.Versions {
		if project := path.Base(name); strings.Contains(name, "js/") && name == ScopedName(project) {
			m.shortNames = append(m.shortNames, project)
		}
	}
}

var (
	folderFlags  = []string{"-C", "--dir", "--prefix", "--cwd"}
	packageFlags = []string{"-F", "--filter", "-w", "--workspace", "workspace"}
	// The package managers run a script by its bare name only when they have no command of that name.
	builtIn = strings.Fields(`add audit bin cache ci config create dedupe deploy dlx exec fetch global i import info init install
		link list ls outdated pack patch prune publish rebuild remove rm set setup store uninstall unlink up update upgrade
		version why workspaces x`)
)

func readScriptCall(c *Call, words []Word) {
	valued := slices.Concat(folderFlags, packageFlags)
	if c.Program == "pnpm" {
		valued = slices.DeleteFunc(valued, func(flag string) bool { return flag == "-w" })
	}
	saidRun := false
	for a := range arguments(words, valued...) {
		switch {
		case c.Program == "pnpm" && a.is("-w", "--workspace-root"):
			c.Folder = ""
		case a.is(folderFlags...):
			c.enter(a.Word)
		case a.is(packageFlags...):
			c.Packages, c.IsElsewhere = append(c.Packages, a.Word), true
		case a.is("-r", "--recursive", "--workspaces"):
			c.IsElsewhere = true
		case a.flag != "" || len(c.Targets) > 0:
		case !saidRun && (a.Value == "run" || a.Value == "run-script"):
			saidRun = true
		case !saidRun && !runsBareScript(c.Program, a.Value):
			if installsAll(a) {
				c.Manages = a.Word
			}
			return
		case a.Value == "turbo":
			c.Targets, c.Manages, c.Rest = []Word{a.Word}, a.Word, a.rest
			return
		default:
			c.Targets = []Word{a.Word}
			if path.Ext(a.Value) == "" { // bun also runs files
				c.Manages = a.Word
			}
			if c.Program != "npm" {
				return // the rest is the script's own
			}
		}
	}
}

// installsAll tells "npm install" from "npm install some-tool", which may be meant for any project.
func installsAll(a argument) bool {
	isMore := func(w Word) bool { return !strings.HasPrefix(w.Value, "--") || w.Value == "--global" }
	return slices.Contains([]string{"install", "i", "ci"}, a.Value) && !slices.ContainsFunc(a.rest[1:], isMore)
}

// runsBareScript reports whether a package manager takes a word for a script's name, with no "run" before it.
func runsBareScript(program, word string) bool {
	switch {
	case program == "npm":
		return word == "test" || word == "start"
	case program == "bun" && (word == "test" || word == "build"):
		return false
	}
	return !slices.Contains(builtIn, word)
}

func readNodeCall(c *Call, words []Word) {
	for a := range arguments(words, "--run") {
		if a.is("--run") {
			c.Targets = []Word{a.Word}
		}
		if a.flag == "" {
			return
		}
	}
}

func readTurboCall(c *Call, words []Word) {
	for a := range arguments(words, "-F", "--filter") {
		if a.is("-F", "--filter") {
			c.Packages = append(c.Packages, a.Word)
		}
	}
}
