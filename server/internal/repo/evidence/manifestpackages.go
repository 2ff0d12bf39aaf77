package evidence

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"freshet/server/internal/text/lazy"
)

var (
	requirement = lazy.Regexp(`^(\w[\w.-]*)(?:\[.*?\])?\s*([<>=~^][^;#\n]*)?`)
	gem         = lazy.Regexp(`(?m)^\s*gem\s+["']([\w.-]+)["'](?:\s*,\s*["']([^"']+))?`)
)

// readPackage reads package.json and composer.json, whose sections do not overlap.
func (m *Manifest) readPackage(text string) error {
	var file map[string]any
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	m.addOwn(file)
	for name := range table(file, "scripts") {
		m.Targets[name] = true
	}
	sections := []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies", "engines", "require-dev", "require"}
	for _, section := range sections {
		m.addVersions(table(file, section))
	}
	if manager, ok := file["packageManager"].(string); ok {
		name, version, _ := strings.Cut(manager, "@")
		m.Versions[name] = version
	}
	return nil
}

// readCatalogs reads the versions that a pnpm workspace's packages share.
func (m *Manifest) readCatalogs(text string) error {
	var file map[string]any
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(table(file, "catalogs"))) {
		m.addVersions(table(file, "catalogs", name))
	}
	m.addVersions(table(file, "catalog"))
	return nil
}

func (m *Manifest) readGoMod(text string) error {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return err
	}
	m.isGoModule = true
	if file.Go != nil {
		m.Versions["go"] = ">=" + file.Go.Version
	}
	for _, required := range file.Require {
		if !required.Indirect {
			// A module is the same dependency across its /v2 and /v3.
			name, _, _ := module.SplitPathVersion(required.Mod.Path)
			m.Versions[strings.ToLower(name)] = required.Mod.Version
		}
	}
	return nil
}

func (m *Manifest) readGems(text string) {
	for _, match := range gem().FindAllStringSubmatch(text, -1) {
		m.Versions[strings.ToLower(match[1])] = strings.Replace(match[2], "~>", "~", 1)
	}
}

// readTOML reads Cargo.toml, pyproject.toml and rust-toolchain.toml, whose tables do not overlap.
func (m *Manifest) readTOML(text string) error {
	var file map[string]any
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for _, group := range slices.Sorted(maps.Keys(table(file, "tool", "poetry", "group"))) {
		m.addVersions(table(file, "tool", "poetry", "group", group, "dependencies"))
	}
	for _, platform := range slices.Sorted(maps.Keys(table(file, "target"))) {
		m.addVersions(table(file, "target", platform, "dependencies"))
	}
	sections := []string{"build-dependencies", "dev-dependencies", "dependencies", "workspace.dependencies", "tool.poetry.dependencies"}
	for _, section := range sections {
		m.addVersions(table(file, strings.Split(section, ".")...))
	}
	project := table(file, "project")
	lists := []any{table(file, "build-system")["requires"], table(file, "tool", "uv")["dev-dependencies"]}
	for _, groups := range []map[string]any{table(file, "dependency-groups"), table(project, "optional-dependencies")} {
		for _, group := range slices.Sorted(maps.Keys(groups)) {
			lists = append(lists, groups[group])
		}
	}
	for _, list := range append(lists, project["dependencies"]) {
		for _, item := range stringsIn(list) {
			m.addRequirement(item)
		}
	}
	m.addOwn(project)
	m.addOwn(table(file, "tool", "poetry"))
	m.addVersions(map[string]any{"python": project["requires-python"], "rust": table(file, "toolchain")["channel"]})
	for _, crate := range []map[string]any{table(file, "package"), table(file, "workspace", "package")} {
		m.addOwn(crate)
		if least, ok := crate["rust-version"].(string); ok {
			m.Versions["rust"] = ">=" + least
		}
	}
	return nil
}

func (m *Manifest) addOwn(about map[string]any) {
	name, _ := about["name"].(string)
	version, _ := about["version"].(string)
	m.Name = cmp.Or(m.Name, strings.ToLower(name))
	m.Version = cmp.Or(m.Version, version)
}

// addRequirement reads one Python requirement, such as django>=5.
func (m *Manifest) addRequirement(text string) {
	if match := requirement().FindStringSubmatch(text); match != nil {
		m.addVersion(match[1], match[2])
	}
}

func (m *Manifest) addVersions(dependencies map[string]any) {
	for name, value := range dependencies {
		if detailed, ok := value.(map[string]any); ok {
			value = detailed["version"]
			m.addVersion(name, "")
		}
		if version, ok := value.(string); ok {
			m.addVersion(name, version)
		}
	}
}

func (m *Manifest) addVersion(name, version string) {
	name = strings.ToLower(name)
	m.Versions[name] = cmp.Or(version, m.Versions[name])
}

func table(file map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		file, _ = file[key].(map[string]any)
	}
	return file
}

func stringsIn(list any) (texts []string) {
	items, _ := list.([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
