package ecosystem

import (
	"slices"
	"strings"

	"freshet/server/internal/text/lazy"
)

const toxKey = "tox "

var tox = Ecosystem{
	Formats: []*Format{
		{Names: []string{"tox.ini", "setup.cfg"}, read: readToxINI},
		{Names: []string{"tox.toml"}, read: fromTOML(readToxTable)},
	},
	Runners: []*Runner{{
		Programs: []string{"tox"}, Noun: "environment", Manifests: []string{"tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"},
		Key: toxKey, HasWildcards: true, read: readToxCall,
	}},
}

var (
	toxNames = lazy.Regexp(`(?m)^\[testenv:(.+)\]|^env_?list\s*=(.*(?:\n[ \t]+.*)*)`)
	// A name may have choices, as in py{311,312}-lint.
	toxName = lazy.Regexp(`(?:[\w.-]|\{[^{}]{1,200}\})+`)
	// Tox makes these up when they are asked for.
	interpreter = lazy.Regexp(`^(py|pypy)?[\d.]*(-|$)`)
)

func readToxINI(m *Manifest, text string) error {
	for _, match := range toxNames().FindAllStringSubmatch(text, -1) {
		for _, name := range toxName().FindAllString(match[1]+match[2], -1) {
			if strings.Count(name, "{") <= 4 {
				m.wildcards = append(m.wildcards, toxKey+strings.ReplaceAll(name, " ", ""))
			}
		}
	}
	return nil
}

func readToxTable(m *Manifest, file table) {
	m.addTargets(toxKey, file.at("env"))
	for _, name := range file.texts("env_list") {
		m.addTarget(toxKey+name, "")
	}
	_ = readToxINI(m, file.text("legacy_tox_ini")) // any text can be read
}

func readToxCall(c *Call, words []Word) {
	for a := range arguments(words, "-e", "-c") {
		switch a.flag {
		case "-e":
			c.Targets = append(c.Targets, a.split(",")...)
		case "-c":
			c.IsElsewhere = true
		}
	}
	c.Targets = slices.DeleteFunc(c.Targets, func(w Word) bool { return interpreter().MatchString(w.Value) })
}
