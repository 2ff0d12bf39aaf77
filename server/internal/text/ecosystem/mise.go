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
	m.addTargets("", file.at("tasks"))
	for name := range file.at("tasks") {
		for _, alias := range file.at("tasks", name).texts("alias") {
			m.addTarget(alias, "")
		}
	}
	m.Open = file.at("task_config")["includes"] != nil
}

func miseTaskFiles(task string) []string {
	return []string{"{mise-tasks,.mise-tasks,mise/tasks,.mise/tasks,.config/mise/tasks}/" + strings.ReplaceAll(task, ":", "/") + "{,.*}"}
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
