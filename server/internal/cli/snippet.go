package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"freshet/server/internal/text/markdown"
)

// A paragraph is often one line, so a snippet is cut even where no terminal sets a width.
const snippetWidth = 120

// snippet is a line of a user's text, with the stretches to mark in it, in order.
type snippet struct {
	number int
	text   string
	marks  []markdown.Span
}

// snippet prints a line and underlines its marks. A line that does not fit is cut to the part around the first.
func (p *printer) snippet(s snippet, gutter int, mark style) {
	// Widths are taken of the text as it is shown, in which a control character is several columns.
	var text, carets string
	done := 0
	for _, span := range s.marks {
		if span.Start < done {
			continue
		}
		before, words := inline(s.text[done:span.Start]), inline(s.text[span.Start:span.End])
		text += before + words
		carets += strings.Repeat(" ", ansi.StringWidth(before)) + strings.Repeat("^", ansi.StringWidth(words))
		done = span.End
	}
	text += inline(s.text[done:])

	room := max(cmp.Or(p.width, snippetWidth)-gutter-len(" | "), 10)
	if skip := columnsToSkip(ansi.StringWidth(text), carets, room); skip > 0 {
		rest := ansi.TruncateLeft(text, skip, "")
		skipped := ansi.StringWidth(text) - ansi.StringWidth(rest) // a wide character is not split
		text, carets = "…"+rest, " "+carets[min(skipped, len(carets)):]
	}
	text = ansi.Truncate(text, room, "…")
	carets = strings.TrimRight(carets[:min(len(carets), ansi.StringWidth(text))], " ")

	p.linef("%s %s", styled{dim, fmt.Sprintf("%*d |", gutter, s.number)}, text)
	if carets != "" {
		p.linef("%s %s", styled{dim, strings.Repeat(" ", gutter) + " |"}, styled{mark, carets})
	}
}

// columnsToSkip is how much of a line's start must go for its first mark to be seen, in the middle of the room if need be.
func columnsToSkip(width int, carets string, room int) int {
	start := strings.Index(carets, "^")
	if width <= room || start < 0 {
		return 0
	}
	length := len(carets[start:]) - len(strings.TrimLeft(carets[start:], "^"))
	if start+length < room {
		return 0
	}
	lead := max(room-length-2, 0) / 2
	return min(start-lead, width-room+2)
}
