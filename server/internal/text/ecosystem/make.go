package ecosystem

import (
	"iter"
	"slices"
	"strings"

	"freshet/server/internal/text/lazy"
)

var (
	makefiles = []string{"GNUmakefile", "Makefile", "makefile"}
	makeParts = []string{"*.mk", "*.mak", "*.make"}
)

var gnuMake = Ecosystem{
	Formats: []*Format{{Names: slices.Concat(makeParts, makefiles), read: readMakefile}},
	Runners: []*Runner{{
		Programs: []string{"make"}, Noun: "target", Manifests: makefiles, Kin: makeParts, HasWildcards: true, read: readMakeCall,
	}},
}

var (
	makeRule     = lazy.Regexp(`^(\w[\w./% \t-]*?)[ \t]*::?([^=].*|$)`)
	makeInclude  = lazy.Regexp(`^[-s]?include[ \t]+([^#]+)`)
	computedRule = lazy.Regexp(`^[^\s#=]*[%$][^#=]*:([^=]|$)`)
	makeVariable = lazy.Regexp(`^(\w+)[ \t]*[:?+]*=[ \t]*([\w./ \t-]*)$`)
	makeUse      = lazy.Regexp(`\$[({]\w+[)}]`)
	functionCall = lazy.Regexp(`\$[({](?:shell|foreach|addsuffix|addprefix|patsubst|filter|filter-out|sort)\s`)
	wildcardCall = lazy.Regexp(`\$\(wildcard ([^()]*)\)`)
)

// blocks yields each line that starts at the margin and is no comment, with the indented lines under it.
// Most of a makefile is recipes, and a check may read hundreds of versions of one, so no pattern is tried on those.
func blocks(text string) iter.Seq2[string, string] {
	return func(yield func(head, recipe string) bool) {
		for text != "" {
			head, rest, _ := strings.Cut(text, "\n")
			for text = rest; strings.HasPrefix(text, "\t") || strings.HasPrefix(text, " "); {
				_, text, _ = strings.Cut(text, "\n")
			}
			if head != "" && head[0] != '#' && !yield(head, rest[:len(rest)-len(text)]) {
				return
			}
		}
	}
}

func readMakefile(m *Manifest, text string) error {
	// A rule may take its targets from a variable that is a plain list of words.
	values := variables{}
	for head, under := range blocks(strings.ReplaceAll(text, "\\\n", " ")) {
		if match := makeVariable().FindStringSubmatch(head); match != nil {
			values[match[1]] = strings.TrimSpace(values[match[1]] + " " + match[2])
			continue
		}
		// What a condition holds may be indented.
		if strings.HasPrefix(head, "if") || strings.HasPrefix(head, "else") {
			for line := range strings.Lines(under) {
				m.addMakeIncludes(values.expand(strings.TrimSpace(line)))
			}
		}
		head = values.expand(head)
		m.addMakeIncludes(head)
		m.Open = m.Open || (strings.ContainsAny(head, "%$") && computedRule().MatchString(head))
		if rule := makeRule().FindStringSubmatch(head); rule != nil {
			m.addRule(rule[1], rule[2]+"\n"+under)
		}
	}
	return nil
}

func (m *Manifest) addMakeIncludes(line string) {
	include := makeInclude().FindStringSubmatch(line)
	if include == nil {
		return
	}
	files := wildcardCall().ReplaceAllString(include[1], "$1")
	if functionCall().MatchString(files) {
		m.ComputesIncludes = true
		return
	}
	for file := range strings.FieldsSeq(files) {
		m.addInclude("", strings.Clone(file))
	}
}

func (m *Manifest) addRule(names, body string) {
	for name := range strings.FieldsSeq(names) {
		if strings.Contains(name, "%") {
			m.wildcards = append(m.wildcards, strings.Replace(name, "%", "*", 1))
		} else {
			m.addTarget(name, body)
		}
	}
}

type variables map[string]string

func (values variables) expand(line string) string {
	const longestValue = 2000
	if !strings.Contains(line, "$") {
		return line
	}
	return makeUse().ReplaceAllStringFunc(line, func(use string) string {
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
