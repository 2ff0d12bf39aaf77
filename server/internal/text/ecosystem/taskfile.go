package ecosystem

import (
	"cmp"
	"strings"
)

var taskfiles = []string{"Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}

var taskfile = Ecosystem{
	Formats: []*Format{{Names: taskfiles, read: fromYAML(readTaskfile)}},
	Runners: []*Runner{{Programs: []string{"task"}, Noun: "task", Manifests: taskfiles, HasWildcards: true, read: readTaskCall}},
}

func readTaskfile(m *Manifest, file table) {
	m.addTargets("", file.at("tasks"))
	for name := range file.at("tasks") {
		if strings.Contains(name, "*") {
			m.wildcards = append(m.wildcards, name)
		}
		for _, alias := range file.at("tasks", name).texts("aliases") {
			m.addTarget(alias, "")
		}
	}
	includes := file.at("includes")
	for _, name := range includes.keys() {
		about := includes.at(name)
		place := cmp.Or(includes.text(name), about.text("taskfile"))
		globs := []string{place}
		for _, usual := range taskfiles {
			globs = append(globs, place+"/"+usual)
		}
		if about["flatten"] == true {
			m.addInclude("", globs...)
			continue
		}
		// An included file's tasks are called by its name and theirs.
		for _, namespace := range append(about.texts("aliases"), name) {
			m.addTarget(namespace, "")
			m.addInclude(namespace+":", globs...)
		}
	}
}

func readTaskCall(c *Call, words []Word) {
	for a := range arguments(words, "-d", "--dir", "-t", "--taskfile") {
		switch {
		case a.is("-d", "--dir"):
			c.enter(a.Word)
		case a.is("-t", "--taskfile"):
			c.IsElsewhere = true
		case a.flag == "":
			c.Targets = append(c.Targets, a.Word)
		}
	}
}
