package ecosystem

import (
	"cmp"
	"slices"
	"strings"
)

var miseFiles = []string{
	"mise.toml", ".mise.toml", "mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
}

var mise = Ecosystem{
	Formats: []*Format{{Names: miseFiles, Holds: Versions, read: fromTOML(readMise)}},
	Runners: []*Runner{{Programs: []string{"mise"}, Noun: "task", Manifests: miseFiles, FilesOf: miseTaskFiles, read: readMiseCall}},
}

func readMise(m *Manifest, file table) {
	tools := file.at("tools")
	for name := range tools {
		m.addTool(name, cmp.Or(strings.Join(tools.texts(name), " || "), tools.at(name).text("version")))
	}
	readMiseTasks(m, file.at("tasks"))
	for _, place := range file.at("task_config").texts("includes") {
		switch {
		case strings.ContainsAny(place, "{}$:~"):
			m.Open = true
		case strings.HasSuffix(place, ".toml"):
			m.Includes = append(m.Includes, Include{Globs: []string{place}, Format: miseTasks})
		default:
			m.taskFolders = append(m.taskFolders, place)
		}
	}
}

// miseTasks is an included file, which has nothing but tasks.
var miseTasks = &Format{read: fromTOML(readMiseTasks)}

func readMiseTasks(m *Manifest, tasks table) {
	m.addTargets("", tasks)
	for name := range tasks {
		for _, alias := range tasks.at(name).texts("alias") {
			m.addTarget(alias, "")
		}
	}
}

func miseTaskFiles(task string, m *Manifest) (globs []string) {
	folders := []string{"{mise-tasks,.mise-tasks,mise/tasks,.mise/tasks,.config/mise/tasks}"}
	if m != nil {
		folders = append(folders, m.taskFolders...)
	}
	for _, folder := range folders {
		globs = append(globs, folder+"/"+strings.ReplaceAll(task, ":", "/")+"{,.*,/_default}")
	}
	return globs
}

// Mise runs a task by its bare name only when it has no command of that name.
var miseCommands = strings.Fields("config doctor env exec fmt generate install link lock ls sync tasks trust up use watch")

func readMiseCall(c *Call, words []Word) {
	saidRun := false
	for a := range arguments(words, "-C", "--cd", "-E", "--env", "-j", "--jobs") {
		switch {
		case a.is("-C", "--cd"):
			c.enter(a.Word)
		case a.flag != "":
		case !saidRun && (a.Value == "run" || a.Value == "r"):
			saidRun = true
		case !saidRun && slices.Contains(miseCommands, a.Value):
			return
		default:
			c.Targets = []Word{a.Word}
			return
		}
	}
}
