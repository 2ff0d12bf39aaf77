package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/text/lazy"
)

var (
	makeRule     = lazy.Regexp(`(?m)^([\w][\w./ \t-]*?)[ \t]*::?(?:[^=]|$)`)
	makeInclude  = lazy.Regexp(`(?m)^(-?include\s|[^\s#=]*[%$][^#=\n]*:([^=]|$))`)
	makeVariable = lazy.Regexp(`(?m)^(\w+)[ \t]*[:?+]*=[ \t]*([\w./ \t-]*)$`)
	makeUse      = lazy.Regexp(`\$[({]\w+[)}]`)
	justRecipe   = lazy.Regexp(`(?m)^(?:alias\s+([\w-]+)\s*:=|@?([A-Za-z_][\w-]*)(?:[ \t][^\n]*?)?:(?:[^=]|$))`)
	justImport   = lazy.Regexp(`(?m)^(import|mod|set fallback)\b`)
)

// HasTarget reports whether a manifest, which may be nil, declares a target by name or by a wildcard.
func (m *Manifest) HasTarget(name string) bool {
	matches := func(wildcard string) bool {
		isMatch, _ := path.Match(wildcard, name) // a malformed one matches nothing
		return isMatch
	}
	return m != nil && (m.Targets[name] || slices.ContainsFunc(m.wildcards, matches))
}

func (m *Manifest) readTargets(text string, target, include *regexp.Regexp) {
	m.Open = include.MatchString(text)
	for _, match := range target.FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(strings.Join(match[1:], " ")) {
			m.Targets[name] = true
		}
	}
}

// withVariablesExpanded writes out a Makefile's variables that are plain lists of words, since a rule may take its targets from one.
func withVariablesExpanded(text string) string {
	text = strings.ReplaceAll(text, "\\\n", " ")
	values := map[string]string{}
	for _, match := range makeVariable().FindAllStringSubmatch(text, -1) {
		values[match[1]] = strings.TrimSpace(values[match[1]] + " " + match[2])
	}
	const longestValue = 2000
	return makeUse().ReplaceAllStringFunc(text, func(use string) string {
		if value := values[use[2:len(use)-1]]; value != "" && len(value) <= longestValue {
			return value
		}
		return use
	})
}

func (m *Manifest) readTasks(text string) error {
	var file map[string]any
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	m.Open = file["includes"] != nil
	for name := range table(file, "tasks") {
		m.Targets[name] = true
		if strings.Contains(name, "*") {
			m.wildcards = append(m.wildcards, name)
		}
		for _, alias := range stringsIn(table(file, "tasks", name)["aliases"]) {
			m.Targets[alias] = true
		}
	}
	// An included file's tasks are called by its name and theirs.
	for name := range table(file, "includes") {
		m.Targets[name] = true
		m.Namespaces = append(m.Namespaces, name+":")
	}
	return nil
}
