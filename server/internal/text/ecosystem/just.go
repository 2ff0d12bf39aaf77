package ecosystem

import (
	"strings"

	"freshet/server/internal/text/lazy"
)

var justfiles = []string{"justfile", "Justfile", ".justfile"}

var just = Ecosystem{
	Formats: []*Format{{Names: append([]string{"*.just"}, justfiles...), read: readJustfile}},
	Runners: []*Runner{{Programs: []string{"just"}, Noun: "recipe", Manifests: justfiles, Kin: []string{"*.just"}, read: readJustCall}},
}

var (
	justRecipe   = lazy.Regexp(`^@?([A-Za-z_][\w-]*)((?:[ \t].*?)?:(?:[^=].*|$))`)
	justAlias    = lazy.Regexp(`(?m)^alias\s+([\w-]+)\s*:=`)
	justImport   = lazy.Regexp(`(?m)^import\??[ \t]+["']([^"']+)`)
	justModule   = lazy.Regexp(`(?m)^mod\??[ \t]+([\w-]+)(?:[ \t]+["']([^"']+))?`)
	justFallback = lazy.Regexp(`(?m)^set fallback\b`)
)

func readJustfile(m *Manifest, text string) error {
	m.Open = justFallback().MatchString(text)
	for head, under := range blocks(text) {
		if recipe := justRecipe().FindStringSubmatch(head); recipe != nil {
			m.addTarget(recipe[1], recipe[2]+"\n"+under)
		}
	}
	for _, alias := range justAlias().FindAllStringSubmatch(text, -1) {
		m.addTarget(alias[1], "")
	}
	for _, file := range justImport().FindAllStringSubmatch(text, -1) {
		m.addInclude("", file[1])
	}
	for _, module := range justModule().FindAllStringSubmatch(text, -1) {
		name, place := module[1], module[2]
		file := place
		if place == "" {
			file, place = name+".just", name
		}
		m.addTarget(name, "")
		m.addInclude(name+"::", file, place+"/mod.just", place+"/justfile", place+"/.justfile")
	}
	return nil
}

// readJustCall reads a second word as a recipe of the module that the first names. If it is an argument, no manifest ever had that.
func readJustCall(c *Call, words []Word) {
	for a := range arguments(words, "-f", "--justfile", "-d", "--working-directory") {
		switch {
		case a.is("-f", "--justfile"):
			c.IsElsewhere = true
		case a.flag != "":
		case len(c.Targets) == 0:
			c.Targets = []Word{a.Word}
		case !strings.Contains(c.Targets[0].Value, "::"):
			a.Value = c.Targets[0].Value + "::" + a.Value
			c.Targets = append(c.Targets, a.Word)
			return
		}
	}
}
