package ecosystem

import (
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/text/lazy"
)

var pyproject = []string{"pyproject.toml"}

var python = Ecosystem{
	Formats: []*Format{
		{Names: pyproject, Holds: Packages, read: fromTOML(readPyproject)},
		{Names: []string{"requirements.txt", "requirements-dev.txt"}, Holds: Packages, read: readRequirements},
	},
	Runners: []*Runner{
		{
			Programs: []string{"uv", "poetry", "pdm", "pipenv"}, Noun: "script", Manifests: pyproject, PackageFiles: pyproject,
			RunsPackages: true, read: readProjectCall,
		},
		{Programs: []string{"poe"}, Noun: "task", Manifests: pyproject, Key: "poe ", read: readFirstWord},
	},
	Managers: []Manager{
		{Program: "uv", Locks: []string{"uv.lock"}},
		{Program: "poetry", Locks: []string{"poetry.lock"}},
		{Program: "pdm", Locks: []string{"pdm.lock"}},
		{Program: "pipenv", Locks: []string{"Pipfile.lock"}},
	},
	Platforms:      []string{"python", "pip"},
	SteppedByMinor: []string{"python"},
}

func readPyproject(m *Manifest, file table) {
	project, tool := file.at("project"), file.at("tool")
	poetry := tool.at("poetry")
	for _, group := range poetry.at("group").keys() {
		m.addVersions(poetry.at("group", group, "dependencies"))
	}
	m.addVersions(poetry.at("dev-dependencies"))
	m.addVersions(poetry.at("dependencies"))
	requirements := slices.Concat(file.at("build-system").texts("requires"), tool.at("uv").texts("dev-dependencies"))
	for _, groups := range []table{file.at("dependency-groups"), project.at("optional-dependencies")} {
		for _, group := range groups.keys() {
			requirements = append(requirements, groups.texts(group)...)
		}
	}
	m.addRequirements(append(requirements, project.texts("dependencies")...))
	m.addOwn(project)
	m.addOwn(poetry)
	m.shortNames = pythonSpellings(m.Name)
	m.addPin("python", project.text("requires-python"))

	for _, scripts := range []table{project.at("scripts"), project.at("gui-scripts"), poetry.at("scripts"), tool.at("pdm", "scripts")} {
		m.addTargets("", scripts)
	}
	m.addTargets("poe ", tool.at("poe", "tasks"))
	m.Open = tool.at("poe")["include"] != nil
	readToxTable(m, tool.at("tox"))
}

func readRequirements(m *Manifest, text string) error {
	m.addRequirements(strings.Split(text, "\n"))
	return nil
}

var requirement = lazy.Regexp(`^(\w[\w.-]*)(?:\[.*?\])?\s*([<>=~^][^;#\n]*)?`)

// addRequirements reads lines such as django>=5.
func (m *Manifest) addRequirements(lines []string) {
	for _, line := range lines {
		if match := requirement().FindStringSubmatch(line); match != nil {
			m.addVersion(match[1], match[2])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Versions)) {
		for _, spelling := range pythonSpellings(name) {
			m.addVersion(spelling, m.Versions[name])
		}
	}
}

// pythonSpellings lists a package's names. To Python's tools a dash, a dot and an underscore are all one.
func pythonSpellings(name string) []string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_.", r) })
	if len(words) < 2 {
		return nil
	}
	return []string{strings.Join(words, "-"), strings.Join(words, "_"), strings.Join(words, ".")}
}

// readProjectCall reads "uv run NAME" and its like.
func readProjectCall(c *Call, words []Word) {
	valued := []string{"--directory", "--project", "-C", "--package", "--with", "--python", "-p", "--group", "--extra", "--env-file"}
	saidRun := false
	for a := range arguments(words, valued...) {
		switch {
		case a.is("--directory", "--project", "-C"):
			c.enter(a.Word)
		case a.is("--package"):
			c.Packages, c.IsElsewhere = append(c.Packages, a.Word), true
		case a.flag != "":
		case saidRun:
			c.Targets, c.Rest = []Word{a.Word}, a.rest
			return
		case slices.Contains([]string{"run", "install", "sync", "add", "lock", "shell"}, a.Value):
			c.Manages = a.Word
			if saidRun = a.Value == "run"; !saidRun {
				return
			}
		default:
			return
		}
	}
}

func readFirstWord(c *Call, words []Word) {
	for a := range arguments(words) {
		if a.flag == "" {
			c.Targets = []Word{a.Word}
			return
		}
	}
}
