package ecosystem

import (
	"regexp"
	"strings"

	"freshet/server/internal/text/lazy"
)

var makefiles = []string{"GNUmakefile", "Makefile", "makefile"}

var gnuMake = Ecosystem{
	Formats: []*Format{{Names: append([]string{"*.mk"}, makefiles...), read: readMakefile}},
	Runners: []*Runner{{
		Programs: []string{"make"}, Noun: "target", Manifests: makefiles, Kin: []string{"*.mk"}, HasWildcards: true, read: readMakeCall,
	}},
}

// recipeLines are the indented lines under a rule.
const recipeLines = `(?:\n[ \t][^\n]*)*`

var (
	makeRule     = lazy.Regexp(`(?m)^(\w[\w./% \t-]*?)[ \t]*::?((?:[^=\n][^\n]*|$)` + recipeLines + `)`)
	makeInclude  = lazy.Regexp(`(?m)^[ \t]*[-s]?include[ \t]+([^#\n]+)`)
	computedRule = lazy.Regexp(`(?m)^[^\s#=]*[%$][^#=\n]*:([^=]|$)`)
	makeVariable = lazy.Regexp(`(?m)^(\w+)[ \t]*[:?+]*=[ \t]*([\w./ \t-]*)$`)
	makeUse      = lazy.Regexp(`\$[({]\w+[)}]`)
	wildcardCall = lazy.Regexp(`\$\(wildcard ([^()]*)\)`)
)

func readMakefile(m *Manifest, text string) error {
	text = withVariablesExpanded(text)
	m.Open = computedRule().MatchString(text)
	m.addRules(text, makeRule())
	for _, include := range makeInclude().FindAllStringSubmatch(text, -1) {
		for file := range strings.FieldsSeq(wildcardCall().ReplaceAllString(include[1], "$1")) {
			m.addInclude("", file)
		}
	}
	return nil
}

// addRules takes a pattern whose groups are a rule's names and all that follows them.
func (m *Manifest) addRules(text string, rule *regexp.Regexp) {
	for _, match := range rule.FindAllStringSubmatch(text, -1) {
		for name := range strings.FieldsSeq(match[1]) {
			if strings.Contains(name, "%") {
				m.wildcards = append(m.wildcards, strings.Replace(name, "%", "*", 1))
			} else {
				m.addTarget(name, match[2])
			}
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

func readMakeCall(c *Call, words []Word) {
	for a := range arguments(words, "-C", "--directory", "-f", "--file") {
		switch {
		case a.is("-C", "--directory"):
			c.enter(a.Word)
		case a.is("-f", "--file"):
			c.IsElsewhere = true
		case a.flag == "":
			c.Targets = append(c.Targets, a.Word)
		}
	}
}
