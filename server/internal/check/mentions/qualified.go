package mentions

import (
	"strings"

	"freshet/server/internal/text/lazy"
)

// Qualified is a name of several parts in code, such as shop.billing.tax, shop/billing/tax or Ledger::load.
type Qualified struct {
	Start int
	Parts []string
	// Separator stands between the parts. IsWhole is set if it has a code span to itself, but for any arguments.
	Separator string
	IsWhole   bool
}

// Through returns the name as it is written, as far as some number of its parts.
func (q Qualified) Through(parts int) string { return strings.Join(q.Parts[:parts], q.Separator) }

const part = `[A-Za-z_]\w*`

var (
	qualified = lazy.Regexp(`(?:^|[^\w./:#@$-])(` + part + `(?:(?:\.` + part + `)+|(?:/` + part + `)+|(?:::` + part + `)+|#` + part + `))`)
	separator = lazy.Regexp(`\W+`)
	arguments = lazy.Regexp(`^(?:\([^()]*\))?$`)
)

// readQualifiedNames lists those in code spans and blocks.
func (t *Text) readQualifiedNames() (found []Qualified) {
	const mostParts = 12
	for _, code := range t.Code {
		text := t.Slice(code.Span)
		if !strings.ContainsAny(text, "./:#") {
			continue
		}
		for _, match := range qualified().FindAllStringSubmatchIndex(text, -1) {
			written, after := text[match[2]:match[3]], text[match[3]:]
			q := Qualified{Start: code.Start + match[2], Separator: separator().FindString(written)}
			q.Parts = strings.Split(written, q.Separator)
			q.IsWhole = !code.IsBlock && match[2] == 0 && arguments().MatchString(after)
			goesOn := strings.IndexAny(after, "/-*") == 0 || (q.Separator == "/" && strings.HasPrefix(after, "."))
			if !goesOn && len(q.Parts) <= mostParts {
				found = append(found, q)
			}
		}
	}
	return found
}
