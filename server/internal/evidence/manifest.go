package evidence

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"freshet/server/internal/lazy"
)

// Manifest is what a build or runtime file declares.
type Manifest struct {
	// Targets are its scripts, make targets or just recipes.
	Targets map[string]bool
	// Versions maps a lower-case dependency or runtime to its requirement, as written.
	Versions map[string]string
	// Open is set when it takes targets from elsewhere too, so that one's absence here proves little.
	Open bool
}

// The manifests that declare targets, by what runs them.
var (
	PackageFiles = []string{"package.json"}
	MakeFiles    = []string{"GNUmakefile", "Makefile", "makefile"}
	JustFiles    = []string{"justfile", "Justfile", ".justfile"}
)

// VersionFiles are the manifests that declare versions.
var VersionFiles = append(slices.Sorted(maps.Keys(runtimeFiles)),
	".tool-versions", "package.json", "go.mod", "Cargo.toml", "pyproject.toml", "rust-toolchain.toml")

var runtimeFiles = map[string]string{
	".nvmrc": "node", ".node-version": "node", ".python-version": "python", ".ruby-version": "ruby", ".go-version": "go",
	"rust-toolchain": "rust",
}

// parseManifest reads a manifest by its file's name. It returns nil for one that cannot be read.
func parseManifest(name, text string) *Manifest {
	m := &Manifest{Targets: map[string]bool{}, Versions: map[string]string{}}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var err error
	switch {
	case name == "package.json":
		err = m.readPackage(text)
	case name == "go.mod":
		err = m.readGoMod(text)
	case strings.HasSuffix(name, ".toml"):
		err = m.readTOML(text)
	case slices.Contains(JustFiles, name) || strings.HasSuffix(name, ".just"):
		m.readTargets(text, justRecipe(), justImport())
	case slices.Contains(MakeFiles, name) || strings.HasSuffix(name, ".mk"):
		m.readTargets(text, makeRule(), makeInclude())
	case name == ".tool-versions":
		for _, tool := range toolVersion().FindAllStringSubmatch(text, -1) {
			m.Versions[strings.NewReplacer("nodejs", "node", "golang", "go").Replace(tool[1])] = tool[2]
		}
	default:
		m.Versions[runtimeFiles[name]], _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	}
	if err != nil {
		return nil
	}
	return m
}

var (
	makeRule    = lazy.Regexp(`(?m)^([\w][\w./ \t-]*?)[ \t]*::?(?:[^=]|$)`)
	makeInclude = lazy.Regexp(`(?m)^(-?include\s|[^\s#=]*[%$][^#=\n]*:([^=]|$))`)
	justRecipe  = lazy.Regexp(`(?m)^(?:alias\s+([\w-]+)\s*:=|@?([A-Za-z_][\w-]*)(?:[ \t][^\n]*?)?:(?:[^=]|$))`)
	justImport  = lazy.Regexp(`(?m)^(import|mod|set fallback)\b`)
	toolVersion = lazy.Regexp(`(?m)^([\w-]+)[ \t]+(\S+)`)
	requirement = lazy.Regexp(`^([\w.-]+)(?:\[.*?\])?\s*([<>=~^][^;]*)`)
)

func (m *Manifest) readTargets(text string, target, include *regexp.Regexp) {
	m.Open = include.MatchString(text)
	for _, match := range target.FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(strings.Join(match[1:], " ")) {
			m.Targets[name] = true
		}
	}
}

func (m *Manifest) readPackage(text string) error {
	var file map[string]any
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for name := range table(file, "scripts") {
		m.Targets[name] = true
	}
	for _, section := range []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies", "engines"} {
		m.addVersions(table(file, section))
	}
	if manager, ok := file["packageManager"].(string); ok {
		name, version, _ := strings.Cut(manager, "@")
		m.Versions[name] = version
	}
	return nil
}

func (m *Manifest) readGoMod(text string) error {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return err
	}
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

// readTOML reads Cargo.toml, pyproject.toml and rust-toolchain.toml, whose tables do not overlap.
func (m *Manifest) readTOML(text string) error {
	var file map[string]any
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for _, section := range []string{"dev-dependencies", "dependencies", "workspace.dependencies", "tool.poetry.dependencies"} {
		m.addVersions(table(file, strings.Split(section, ".")...))
	}
	project := table(file, "project")
	lists := slices.Collect(maps.Values(table(file, "dependency-groups")))
	lists = slices.AppendSeq(lists, maps.Values(table(project, "optional-dependencies")))
	for _, list := range append(lists, project["dependencies"]) {
		items, _ := list.([]any)
		for _, item := range items {
			text, _ := item.(string)
			if match := requirement().FindStringSubmatch(text); match != nil {
				m.Versions[strings.ToLower(match[1])] = match[2]
			}
		}
	}
	m.addVersions(map[string]any{"python": project["requires-python"], "rust": table(file, "toolchain")["channel"]})
	for _, crate := range []map[string]any{table(file, "package"), table(file, "workspace", "package")} {
		if least, ok := crate["rust-version"].(string); ok {
			m.Versions["rust"] = ">=" + least
		}
	}
	return nil
}

func (m *Manifest) addVersions(dependencies map[string]any) {
	for name, value := range dependencies {
		if detailed, ok := value.(map[string]any); ok {
			value = detailed["version"]
		}
		if version, ok := value.(string); ok {
			m.Versions[strings.ToLower(name)] = version
		}
	}
}

func table(file map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		file, _ = file[key].(map[string]any)
	}
	return file
}
