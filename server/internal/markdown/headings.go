// Package markdown finds the structure of Markdown text by byte offset. It does no I/O.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

var commonMark = parser.New()

// Heading is a top-level heading. Start and End enclose its whole lines.
type Heading struct {
	Level      int
	Text       string
	Start, End int
}

// Headings lists the headings that divide source. Lines in code blocks, quotes and lists are not among them.
func Headings(source string) []Heading {
	var headings []Heading
	for node := range commonMark.ParseStringSource(source).Children() {
		heading, ok := node.(*ast.Heading)
		if !ok || len(heading.Source()) == 0 {
			continue
		}
		lines := heading.Source()
		first, last := lines[0], lines[len(lines)-1]
		text := strings.Join(strings.Fields(source[first.Start:last.Stop]), " ")
		if text == "" {
			continue
		}
		end := LineEnd(source, last.Start)
		if heading.HeadingKind == ast.HeadingKindSetext {
			end = LineEnd(source, end)
		}
		headings = append(headings, Heading{Level: heading.Level, Text: text, Start: LineStart(source, first.Start), End: end})
	}
	return headings
}

// LineStart returns the offset of the line that holds offset.
func LineStart(source string, offset int) int {
	return strings.LastIndexByte(source[:offset], '\n') + 1
}

// LineEnd returns the offset just past the line that holds offset, newline included.
func LineEnd(source string, offset int) int {
	if length := strings.IndexByte(source[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(source)
}
