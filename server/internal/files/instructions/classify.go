package instructions

import (
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

var (
	statementEnd  = lazy.Regexp(`\n\s*\n|(?:^|[.!]?\n)\s*(?:[-*+]|\d+[.)])\s|[.!]\s+`)
	leadingMarkup = lazy.Regexp(`^\s*(?:\*\*[^*\n]{1,40}(?::\*\*|\*\*:))?[^\p{L}✅❌` + "`" + `]*`)
	directive     = lazy.Regexp(`(?i)^(do|dos|don['’]?ts?|no|use|prefer|avoid|keep|only|ensure|make sure|follow|stick to)\b|` +
		`\b(never|always|must|mustn['’]t|should|shouldn['’]t|do not|don['’]t|forbidden|not allowed)\b|^[✅❌]`)
	ruleHeading = lazy.Regexp(`(?i)\b(rules?|conventions?|guidelines?|style|standards?|` +
		`constraints?|polic(y|ies)|dos|don['’]?ts?|boundaries)\b`)
)

// classify calls a section a rule when it is mostly dos and don'ts. Under a heading such as "Conventions", a few are enough.
// prose is its text without code blocks.
func classify(title, prose string) knowledge.Kind {
	statements, directives := 0, 0
	for _, statement := range statementEnd().Split(prose, -1) {
		plain := leadingMarkup().ReplaceAllString(statement, "")
		if strings.TrimSpace(plain) == "" {
			continue
		}
		statements++
		if directive().MatchString(plain) || directive().MatchString(strings.TrimLeft(statement, "* \t\n")) {
			directives++
		}
	}
	if directives > 0 && (2*directives >= statements || (ruleHeading().MatchString(title) && 8*directives >= statements)) {
		return knowledge.Rule
	}
	return knowledge.Memory
}
