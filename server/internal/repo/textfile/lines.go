package textfile

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// UnixLines returns text with every line ending as "\n".
func UnixLines(text string) string { return lineEndings.Replace(text) }

// WithoutCRLF returns text with "\n" for each "\r\n". KeepLineEnds turns an edit of the result back.
func WithoutCRLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

func hasMixedLineEnds(text string) bool {
	unix := UnixLines(text)
	return text != unix && text != strings.ReplaceAll(unix, "\n", "\r\n")
}

// KeepLineEnds gives edited, whose lines end in "\n", the line ends of the text that it was made from.
// A line that did not change keeps its own, and a new one gets that of most lines.
func KeepLineEnds(original, edited string) string {
	crlfs := strings.Count(original, "\r\n")
	if crlfs == 0 {
		return edited
	}
	newline := "\n"
	if 2*crlfs >= strings.Count(original, "\n") {
		newline = "\r\n"
	}
	plain := WithoutCRLF(original)
	lines := slices.Collect(strings.Lines(original))
	linesBefore := func(offset int) int {
		if offset == len(plain) {
			return len(lines)
		}
		return strings.Count(plain[:offset], "\n")
	}
	var result strings.Builder
	done := 0
	for _, edit := range udiff.Lines(plain, edited) {
		result.WriteString(strings.Join(lines[done:linesBefore(edit.Start)], ""))
		result.WriteString(strings.ReplaceAll(edit.New, "\n", newline))
		done = linesBefore(edit.End)
	}
	return result.String() + strings.Join(lines[done:], "")
}
