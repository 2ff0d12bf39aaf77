package ecosystem

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

var golang = Ecosystem{
	Formats:        []*Format{{Names: []string{"go.mod"}, Holds: Packages, read: readGoMod}},
	Aliases:        map[string]string{"golang": "go"},
	SteppedByMinor: []string{"go"},
}

func readGoMod(m *Manifest, text string) error {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return err
	}
	if file.Go != nil {
		m.Versions["go"] = ">=" + file.Go.Version
	}
	for _, required := range file.Require {
		if !required.Indirect {
			// A module is the same dependency across its /v2 and /v3.
			name, _, _ := module.SplitPathVersion(required.Mod.Path)
			m.addVersion(name, required.Mod.Version)
			m.shortNames = append(m.shortNames, strings.ToLower(path.Base(name)))
		}
	}
	return nil
}
