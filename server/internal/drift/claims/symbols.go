package claims

import "freshet/server/internal/lazy"

var (
	// A span that is one name, perhaps qualified or called: `Cart.addItem()`.
	symbolSpan = lazy.Regexp(`^(?:\w+(?:\.|::|#))*(\w{7,80})(?:\([^()]*\))?$`)
	// A name of several words cannot be mistaken for prose.
	severalWords = lazy.Regexp(`^_*[A-Za-z][A-Za-z0-9]*(?:[a-z0-9][A-Z]|_[A-Za-z])\w+$`)
)

// Symbol is an identifier in a code span.
type Symbol struct {
	Start int
	Name  string
}

// Symbols reads the identifiers that could be nothing else.
func (t *Text) Symbols() (found []Symbol) {
	for _, code := range t.Code {
		if code.IsBlock {
			continue
		}
		span := t.Slice(code.Span)
		match := symbolSpan().FindStringSubmatchIndex(span)
		if match != nil && severalWords().MatchString(span[match[2]:match[3]]) {
			found = append(found, Symbol{Start: code.Start + match[2], Name: span[match[2]:match[3]]})
		}
	}
	return found
}
