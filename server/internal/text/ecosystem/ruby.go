package ecosystem

import (
	"strings"

	"freshet/server/internal/text/lazy"
)

var ruby = Ecosystem{
	Formats:        []*Format{{Names: []string{"Gemfile"}, Holds: Packages, read: readGemfile}},
	Platforms:      []string{"ruby"},
	SteppedByMinor: []string{"ruby"},
}

// A Gemfile is a program, so only its plain lines can be read.
var (
	gemLine  = lazy.Regexp(`(?m)^\s*gem[\s(]+["']([\w.-]+)["'](?:\s*,\s*["']([^"']+))?`)
	rubyLine = lazy.Regexp(`(?m)^ruby[ (]+["']([^"']+)`)
)

func readGemfile(m *Manifest, text string) error {
	text = strings.ReplaceAll(text, "~>", "~")
	for _, match := range gemLine().FindAllStringSubmatch(text, -1) {
		m.addVersion(match[1], match[2])
	}
	if match := rubyLine().FindStringSubmatch(text); match != nil {
		m.addVersion("ruby", match[1])
	}
	return nil
}
