// Package markdown finds the structure of Markdown text, by byte offset, in one parse. It does no I/O.
package markdown

import (
	"sort"
	"strings"
)

// Span is a stretch of a document's text.
type Span struct{ Start, End int }

// Holds reports whether an offset is in the span.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset < s.End }

// Heading is a heading that divides the document: not one in a quote or a list. Its span is its whole lines.
type Heading struct {
	Span
	Level int
	Text  string
}

// Code is a code span's text or a code block's lines.
type Code struct {
	Span
	IsBlock, IsFenced bool
	// Language is a fence's first word, in lower case.
	Language string
}

// Document is a parsed text. Each list is in the order of the text.
type Document struct {
	Text string
	// BodyStart is past the front matter.
	BodyStart int
	Headings  []Heading
	Code      []Code
	// Comments are HTML comments, with their marks.
	Comments []Span
	// Links are the destinations of links and images, in Markdown or in HTML.
	Links []Span
}

// Slice returns the text of a span.
func (d *Document) Slice(s Span) string { return d.Text[s.Start:s.End] }

// CodeAt returns the code that holds an offset.
func (d *Document) CodeAt(offset int) (Code, bool) {
	i := sort.Search(len(d.Code), func(i int) bool { return d.Code[i].End > offset })
	if i == len(d.Code) || !d.Code[i].Holds(offset) {
		return Code{}, false
	}
	return d.Code[i], true
}

// InComment reports whether an offset is in an HTML comment.
func (d *Document) InComment(offset int) bool {
	i := sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].End > offset })
	return i < len(d.Comments) && d.Comments[i].Holds(offset)
}

// HeadingAbove returns the last heading that starts at or before an offset.
func (d *Document) HeadingAbove(offset int) (Heading, bool) {
	i := sort.Search(len(d.Headings), func(i int) bool { return d.Headings[i].Start > offset })
	if i == 0 {
		return Heading{}, false
	}
	return d.Headings[i-1], true
}

// WithoutFences returns the text of a span, less its fenced code blocks and their fences.
func (d *Document) WithoutFences(s Span) string {
	var prose strings.Builder
	done := s.Start
	first := sort.Search(len(d.Code), func(i int) bool { return d.Code[i].Start >= s.Start })
	for _, code := range d.Code[first:] {
		if code.Start >= s.End {
			break
		}
		if code.IsFenced {
			opening := LineStart(d.Text, LineStart(d.Text, code.Start)-1)
			prose.WriteString(d.Text[done:max(done, opening)])
			done = min(s.End, d.closingFenceEnd(code))
		}
	}
	return prose.String() + d.Text[done:s.End]
}

// WithoutComments returns the text of a span, less its HTML comments.
func (d *Document) WithoutComments(s Span) string {
	var shown strings.Builder
	done := s.Start
	first := sort.Search(len(d.Comments), func(i int) bool { return d.Comments[i].End > s.Start })
	for _, comment := range d.Comments[first:] {
		if comment.Start >= s.End {
			break
		}
		shown.WriteString(d.Text[done:max(done, comment.Start)])
		done = min(s.End, comment.End)
	}
	return shown.String() + d.Text[done:s.End]
}

// closingFenceEnd is the end of a block's closing fence, before its newline. A fence that was never closed ends with its code.
func (d *Document) closingFenceEnd(code Code) int {
	line := strings.TrimRight(d.Text[code.End:LineEnd(d.Text, code.End)], " \t\r\n")
	if strings.HasSuffix(line, "```") || strings.HasSuffix(line, "~~~") {
		return code.End + len(line)
	}
	return code.End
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

// LineNumber returns the number, from 1, of the line that holds offset.
func LineNumber(source string, offset int) int { return 1 + strings.Count(source[:offset], "\n") }
