package instructions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// key is a line of front matter that is to be written. Its value is YAML.
type key struct{ name, value string }

// quoted is a string or a list in JSON, which is also YAML, and on one line.
func quoted(value any) string { return string(wire.Marshal(value)) }

func described(f knowledge.Fields, more ...key) []key {
	if f.Description == "" {
		return more
	}
	return append([]key{{"description", quoted(f.Description)}}, more...)
}

func listed(name string, globs []string) []key {
	if len(globs) == 0 {
		return nil
	}
	return []key{{name, quoted(globs)}}
}

func isAlwaysOn(f knowledge.Fields) bool { return len(f.Globs) == 0 && f.Activation == knowledge.Auto }

// Assistants pass over a skill that has no description, or whose name is not that of a folder.
func skillHeader(f knowledge.Fields) []key {
	keys := []key{{"name", quoted(slug(f.Title))}, {"description", quoted(cmp.Or(f.Description, f.Title))}}
	return append(keys, listed("paths", f.Globs)...)
}

func claudeHeader(f knowledge.Fields) []key {
	globs := slices.Clone(f.Globs)
	for i, glob := range globs {
		// To Claude, a name with no slash would match at any depth.
		if !strings.Contains(strings.TrimSuffix(glob, "/**"), "/") && glob != "**" {
			globs[i] = "/" + glob
		}
	}
	return described(f, listed("paths", globs)...)
}

func clineHeader(f knowledge.Fields) []key { return described(f, listed("paths", f.Globs)...) }

// Cursor reads its globs as plain text between commas, and would take quotes for part of them.
func cursorHeader(f knowledge.Fields) []key {
	return described(f, key{"globs", strings.Join(f.Globs, ",")}, key{"alwaysApply", strconv.FormatBool(isAlwaysOn(f))})
}

func copilotHeader(f knowledge.Fields) []key {
	if len(f.Globs) == 0 && !isAlwaysOn(f) {
		return described(f)
	}
	return described(f, key{"applyTo", quoted(cmp.Or(strings.Join(f.Globs, ","), "**"))})
}

func windsurfHeader(f knowledge.Fields) []key {
	switch {
	case isAlwaysOn(f):
		return described(f, key{"trigger", "always_on"})
	case len(f.Globs) == 0:
		return described(f, key{"trigger", "model_decision"})
	}
	return described(f, key{"trigger", "glob"}, key{"globs", strings.Join(f.Globs, ",")})
}

func kiroHeader(f knowledge.Fields) []key {
	switch {
	case isAlwaysOn(f):
		return described(f, key{"inclusion", "always"})
	case len(f.Globs) == 0:
		return described(f, key{"inclusion", "manual"})
	}
	return described(f, key{"inclusion", "fileMatch"}, key{"fileMatchPattern", quoted(f.Globs)})
}

func continueHeader(f knowledge.Fields) []key {
	keys := append(listed("globs", f.Globs), key{"alwaysApply", strconv.FormatBool(isAlwaysOn(f))})
	return described(f, keys...)
}
