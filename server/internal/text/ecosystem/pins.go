package ecosystem

import (
	"cmp"
	"strings"
)

// pins are the files of version managers, such as nvm and asdf.
var pins = Ecosystem{Formats: []*Format{
	pin("go", ".go-version"),
	pin("node", ".node-version", ".nvmrc"),
	pin("python", ".python-version"),
	pin("ruby", ".ruby-version"),
	pin("rust", "rust-toolchain"),
	pin("java", ".java-version"),
	{Names: []string{".tool-versions"}, Holds: Versions, read: readToolVersions},
}}

func pin(runtime string, names ...string) *Format {
	return &Format{Names: names, Holds: Versions, read: func(m *Manifest, text string) error {
		m.Versions[runtime], _, _ = strings.Cut(strings.TrimSpace(text), "\n")
		return nil
	}}
}

func readToolVersions(m *Manifest, text string) error {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 && !strings.HasPrefix(line, "#") {
			m.addTool(words[0], words[1])
		}
	}
	return nil
}

var toolNames = map[string]string{"nodejs": "node", "golang": "go", "dotnet-core": "dotnet"}

func (m *Manifest) addTool(name, version string) { m.addPin(cmp.Or(toolNames[name], name), version) }
