package ecosystem

import (
	"cmp"
	"strings"

	"freshet/server/internal/text/lazy"
)

var noxfile = []string{"noxfile.py"}

var nox = Ecosystem{
	Formats: []*Format{{Names: noxfile, read: readNoxfile}},
	Runners: []*Runner{{Programs: []string{"nox"}, Noun: "session", Manifests: noxfile, read: readNoxCall}},
}

var (
	noxSession  = lazy.Regexp(`(?ms)^@(?:\w+\.)?session\b(.*?)^(?:async )?def (\w+)`)
	sessionName = lazy.Regexp(`\bname\s*=\s*["']([\w.:-]+)`)
)

func readNoxfile(m *Manifest, text string) error {
	for _, session := range noxSession().FindAllStringSubmatch(text, -1) {
		var given string
		if name := sessionName().FindStringSubmatch(session[1]); name != nil {
			given = name[1]
		}
		m.addTarget(cmp.Or(given, session[2]), "")
	}
	return nil
}

func readNoxCall(c *Call, words []Word) {
	inList := false
	for a := range arguments(words, "-f", "--noxfile") {
		switch {
		case a.is("-f", "--noxfile"):
			c.Files = []string{a.Value}
		case a.flag != "":
			inList = a.is("-s", "-e", "--session", "--sessions")
		}
		if inList && !strings.HasPrefix(a.Value, "-") {
			c.Targets = append(c.Targets, a.Word)
		}
	}
}
