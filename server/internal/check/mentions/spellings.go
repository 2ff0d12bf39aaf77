package mentions

import (
	"strings"
	"unicode"

	"freshet/server/internal/text/lazy"
)

// Escapable is what Markdown or a shell may need a backslash before, in a path.
const Escapable = "_*[]() $&"

var (
	escapedPath = lazy.Regexp(`(?:[\pL\pM\pN_./@+*-]|\\[_*\[\]() $&])+`)
	escape      = lazy.Regexp(`\\([_*\[\]() $&])`)
	anyLetters  = lazy.Regexp(`[\pL\pM\pN_./*-]*/[\pL\pM\pN_./*-]*(?:\.[A-Za-z][A-Za-z0-9]*|/\**)`)
)

// IsEscaped tells a mention whose backslashes are escapes from one in which they are Windows's separators.
func (m Mention) IsEscaped() bool {
	return strings.Contains(m.Written, "/") && strings.Contains(m.Written, `\`)
}

// escapedMentions reads paths such as app/\[id\]/page.tsx and docs/My\ Notes.md.
func (t *Text) escapedMentions(rest []byte) (found []Mention) {
	for match := range t.matchesInLines(escapedPath(), containsAny(`\`)) {
		start, written := match[0], t.Text[match[0]:match[1]]
		if t.formAt(start) == InProse && strings.HasPrefix(written, "**") {
			start, written = withoutEmphasis(start, written)
		}
		written = strings.TrimRight(written, ".")
		if m := NewMention(start, written, escape().ReplaceAllString(written, "$1"), t.formAt(start)); m.IsEscaped() && rest[start] != ' ' {
			found = append(found, m)
			blank(rest, start, m.End())
		}
	}
	return found
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxASCII && !isPathRune(r) && unicode.In(r, unicode.L, unicode.M)
}

// unspacedMentions reads the paths with letters of a script whose text may touch a path. Where one starts is then not
// certain, so it is read both from the start of the letters and from the first that is of another script.
func (t *Text) unspacedMentions(rest []byte) (found []Mention) {
	mayHaveOne := func(line string) bool { return strings.Contains(line, "/") && strings.ContainsFunc(line, isUnspaced) }
	for match := range t.matchesInLines(anyLetters(), mayHaveOne) {
		whole := t.Text[match[0]:match[1]]
		for _, written := range []string{whole, strings.TrimLeftFunc(whole, isUnspaced)} {
			start := match[1] - len(written)
			isCutAtSlash := written != whole && written[0] == '/'
			if rest[start] != ' ' && strings.ContainsFunc(written, isUnspaced) && !isCutAtSlash {
				found = append(found, NewMention(start, written, written, t.formAt(start)))
			}
		}
	}
	return found
}
