package markdown

import (
	"cmp"
	"slices"
	"strings"
)

// cut is a place where a text may be divided, at the start of a line. A stronger one loses less of the sense.
type cut struct{ at, strength int }

const (
	atLine = iota
	atItem
	atParagraph
	atHeading
)

// Passages divides a text into runs of whole lines of about size bytes at most, where that does least harm.
// Together they are the whole text. A code block is never divided, so one may be longer.
func Passages(text string, size int) []Span {
	whole := Span{0, len(text)}
	if len(text) <= size {
		return []Span{whole}
	}
	return divide(whole, cutsIn(text), atHeading, size)
}

func cutsIn(text string) (cuts []cut) {
	// Most texts have no fence, and are spared the parse.
	document := &Document{}
	if strings.Contains(text, "```") || strings.Contains(text, "~~~") {
		document = Parse(text)
	}
	at, lastText, followsBlank := 0, "", false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if trimmed != "" && lastText != "" && !document.continuesCode(at) && !strings.HasPrefix(lastText, "#") {
			cuts = append(cuts, cut{at, strengthBefore(line, lastText, followsBlank)})
		}
		lastText, followsBlank = cmp.Or(trimmed, lastText), trimmed == ""
		at += len(line)
	}
	return cuts
}

// continuesCode reports whether a line is in a code block, or is its closing fence.
func (d *Document) continuesCode(line int) bool {
	for _, offset := range []int{line, line - 1} {
		if code, ok := d.CodeAt(offset); ok && code.IsBlock && line < d.closingFenceEnd(code) {
			return true
		}
	}
	return false
}

var listItem = lazyRegexp(`^(?:[-*+]|\d+[.)]) `)

func strengthBefore(line, lastText string, followsBlank bool) int {
	isIntroduced := strings.HasSuffix(strings.TrimRight(lastText, "*_"), ":")
	switch {
	case line[0] == '#':
		return atHeading
	case isIntroduced || line[0] == ' ' || line[0] == '\t':
		return atLine
	case followsBlank:
		return atParagraph
	case listItem().MatchString(line):
		return atItem
	}
	return atLine
}

// divide fills each passage with as many pieces of one strength as fit, and divides a piece that is too long by itself at weaker cuts.
func divide(whole Span, cuts []cut, strength, size int) (passages []Span) {
	if whole.End-whole.Start <= size || strength < atLine {
		return []Span{whole}
	}
	start, first, canGrow := whole.Start, 0, false
	for i, c := range append(slices.Clip(cuts), cut{whole.End, strength}) {
		if c.strength < strength {
			continue
		}
		if last := len(passages) - 1; canGrow && c.at-passages[last].Start <= size {
			passages[last].End = c.at
		} else {
			passages = append(passages, divide(Span{start, c.at}, cuts[first:i], strength-1, size)...)
			canGrow = c.at-start <= size
		}
		start, first = c.at, i+1
	}
	return passages
}
