package mentions

import (
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/text/markdown"
)

// Each mention is judged by its whole line, so the cost of a line grows as the square of its words.
const (
	mostWordsInLine = 2000
	mostPaths       = 10_000
)

// leaveOutLongLines blanks the lines that have too many words, in a copy of the document, so that every offset stays the same.
func (t *Text) leaveOutLongLines() {
	var long []markdown.Span
	end := 0
	for line := range strings.Lines(t.Text) {
		start := end
		end += len(line)
		if hasTooManyWords(line) {
			long = append(long, markdown.Span{Start: start, End: start + len(strings.TrimRight(line, "\r\n"))})
			t.noteUnchecked(start, fmt.Sprintf("It has over %d words, and was not checked. Split it.", mostWordsInLine))
		}
	}
	if len(long) == 0 {
		return
	}
	text := []byte(t.Text)
	for _, line := range long {
		blank(text, line.Start, line.End)
	}
	isBlanked := func(span markdown.Span) bool { return t.Slice(span) != string(text[span.Start:span.End]) }
	shorter := *t.Document
	shorter.Text = string(text)
	shorter.Links = slices.DeleteFunc(slices.Clone(t.Links), isBlanked)
	shorter.Code = slices.DeleteFunc(slices.Clone(t.Code), func(code markdown.Code) bool { return !code.IsBlock && isBlanked(code.Span) })
	t.Document = &shorter
}

func hasTooManyWords(line string) bool {
	if len(line) < 2*mostWordsInLine {
		return false
	}
	words := 0
	for range strings.FieldsFuncSeq(line, func(r rune) bool { return !isPathRune(r) }) {
		if words++; words > mostWordsInLine {
			return true
		}
	}
	return false
}

func (t *Text) leaveOutExcessPaths() {
	if len(t.Paths) > mostPaths {
		t.noteUnchecked(t.Paths[mostPaths].Start,
			fmt.Sprintf("The text names over %d paths, and those from here on were not checked. Split it.", mostPaths))
		t.Paths = slices.Clone(t.Paths[:mostPaths])
	}
}

func (t *Text) noteUnchecked(offset int, reason string) {
	t.Unchecked = append(t.Unchecked, fmt.Sprintf("line %d: %s", markdown.LineNumber(t.Text, offset), reason))
}
