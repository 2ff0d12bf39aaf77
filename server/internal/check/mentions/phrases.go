package mentions

import (
	"slices"
	"strings"

	"freshet/server/internal/text/markdown"
)

// PhrasesAround returns a mention with a few words on either side, in pieces that leave out any other mention.
// So they stay the same when the line is edited further off, or when a neighbour is mended.
func (t *Text) PhrasesAround(own markdown.Span) []string {
	const bytesAround = 20
	start := max(markdown.LineStart(t.Text, own.Start), own.Start-bytesAround)
	end := min(markdown.LineEnd(t.Text, own.Start), own.End+bytesAround)
	words := []byte(t.Text[start:max(end, own.End)])
	for _, other := range t.mentionsOnLine(own.Start) {
		if other.End <= own.Start || other.Start >= own.End {
			for at := max(other.Start, start); at < min(other.End, end); at++ {
				words[at-start] = 0
			}
		}
	}
	phrases := strings.Split(string(words), "\x00")
	for i, phrase := range phrases {
		phrases[i] = strings.TrimSpace(phrase)
	}
	return slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" })
}

// mentionsOnLine lists the paths, code spans and versions in the line that holds an offset.
func (t *Text) mentionsOnLine(offset int) (spans []markdown.Span) {
	line := markdown.Span{Start: markdown.LineStart(t.Text, offset), End: markdown.LineEnd(t.Text, offset)}
	for _, m := range t.PathsIn(line) {
		spans = append(spans, markdown.Span{Start: m.Start, End: m.End()})
	}
	for _, code := range t.Code {
		if line.Holds(code.Start) {
			spans = append(spans, code.Span)
		}
	}
	for _, v := range t.Versions {
		if line.Holds(v.Start) {
			spans = append(spans, markdown.Span{Start: v.Start, End: v.Start + len(v.Written)})
		}
	}
	return spans
}
