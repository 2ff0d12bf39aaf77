package ecosystem

import (
	"slices"
	"strings"
)

var composerJSON = []string{"composer.json"}

var php = Ecosystem{
	Formats:   []*Format{{Names: composerJSON, Holds: Packages, read: fromJSON(readComposer)}},
	Runners:   []*Runner{{Programs: []string{"composer"}, Noun: "script", Manifests: composerJSON, read: readComposerCall}},
	Platforms: []string{"php"},
	Aliases: map[string]string{
		"laravel": "laravel/framework", "symfony": "symfony/framework-bundle", "pest": "pestphp/pest", "drupal": "drupal/core",
	},
	SteppedByMinor: []string{"php"},
}

func readComposer(m *Manifest, file table) {
	m.addOwn(file)
	m.addTargets("", file.at("scripts"))
	for script := range file.at("scripts-aliases") {
		for _, alias := range file.at("scripts-aliases").texts(script) {
			m.addTarget(alias, "")
		}
	}
	m.addVersions(file.at("require-dev"))
	m.addVersions(file.at("require"))
	// A project's main package has its name twice, as phpunit/phpunit does.
	for name := range m.Versions {
		if vendor, project, _ := strings.Cut(name, "/"); vendor == project {
			m.shortNames = append(m.shortNames, project)
		}
	}
}

// Composer runs its own command, whatever the scripts are called.
var composerCommands = strings.Fields("archive audit bump config dump-autoload exec install outdated require status update validate")

func readComposerCall(c *Call, words []Word) {
	for a := range arguments(words, "-d", "--working-dir") {
		switch {
		case a.is("-d", "--working-dir"):
			c.enter(a.Word)
		case a.flag != "" || a.Value == "run" || a.Value == "run-script":
		case slices.Contains(composerCommands, a.Value):
			return
		default:
			c.Targets = []Word{a.Word}
			return
		}
	}
}
