package evidence

import (
	"maps"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Manifest is what a build or runtime file declares.
type Manifest struct {
	// Name and Version are the package's own. The name is in lower case.
	Name, Version string
	// Targets are its scripts, make targets, just recipes or tasks.
	Targets map[string]bool
	// Versions maps a lower-case dependency or runtime to its requirement as written, which may be empty.
	Versions map[string]string
	// Open is set when it takes targets from elsewhere too, so that one's absence here proves little.
	Open bool
	// Namespaces are the prefixes of the targets that other files declare for it.
	Namespaces []string
	// Anchors are all that a Markdown file declares: the places in it that a link can name.
	Anchors map[string]bool

	// wildcards are the targets that stand for many, such as start:*.
	wildcards  []string
	isGoModule bool
}

// The manifests that declare targets, by what runs them.
var (
	PackageFiles = []string{"package.json"}
	MakeFiles    = []string{"GNUmakefile", "Makefile", "makefile"}
	JustFiles    = []string{"justfile", "Justfile", ".justfile"}
	TaskFiles    = []string{"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}
)

// dependencyFiles are the manifests that name packages.
var dependencyFiles = []string{
	"package.json", "go.mod", "Cargo.toml", "pyproject.toml",
	"pnpm-workspace.yaml", "requirements.txt", "requirements-dev.txt", "Gemfile", "composer.json",
}

// VersionFiles are the manifests that declare versions. A finding's id holds the first that disagrees, so new ones go last.
var VersionFiles = slices.Concat(
	slices.Sorted(maps.Keys(runtimeFiles)), []string{".tool-versions"}, dependencyFiles, []string{"rust-toolchain.toml"})

var runtimeFiles = map[string]string{
	".nvmrc": "node", ".node-version": "node", ".python-version": "python", ".ruby-version": "ruby", ".go-version": "go",
	"rust-toolchain": "rust",
}

var toolVersion = lazy.Regexp(`(?m)^([\w-]+)[ \t]+(\S+)`)

// parseManifest reads a manifest by its file's name. It returns nil for one that cannot be read.
func parseManifest(name, text string) *Manifest {
	m := &Manifest{Targets: map[string]bool{}, Versions: map[string]string{}}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var err error
	switch {
	case name == "package.json" || name == "composer.json":
		err = m.readPackage(text)
	case name == "pnpm-workspace.yaml":
		err = m.readCatalogs(text)
	case IsMarkdown(name):
		m.Anchors = markdown.ParseFile(text).Anchors()
	case name == "go.mod":
		err = m.readGoMod(text)
	case name == "Gemfile":
		m.readGems(text)
	case strings.HasPrefix(name, "requirements"):
		for line := range strings.Lines(text) {
			m.addRequirement(line)
		}
	case strings.HasSuffix(name, ".toml"):
		err = m.readTOML(text)
	case slices.Contains(TaskFiles, name):
		err = m.readTasks(text)
	case slices.Contains(JustFiles, name) || strings.HasSuffix(name, ".just"):
		m.readTargets(text, justRecipe(), justImport())
	case slices.Contains(MakeFiles, name) || strings.HasSuffix(name, ".mk"):
		m.readTargets(withVariablesExpanded(text), makeRule(), makeInclude())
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

// IsMarkdown reports whether a file's name is that of a Markdown document.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name)))
}

var sampleFolders = []string{
	"example", "examples", "demo", "demos", "sample", "samples", "template", "templates", "fixture", "fixtures", "__fixtures__",
	"testdata", "playground", "references", "vendor", "node_modules",
}

// IsInSample reports whether a folder is part of a project within the project.
func IsInSample(folder knowledge.Path) bool {
	segments := strings.Split(string(folder), "/")
	// A skill's references are its own pages.
	if slices.Contains(segments, "skills") && folder.Base() == "references" {
		segments = segments[:len(segments)-1]
	}
	return slices.ContainsFunc(segments, func(segment string) bool { return slices.Contains(sampleFolders, segment) })
}
