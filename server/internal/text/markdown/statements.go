package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
)

const (
	// mostStatementChars, which leaves out white space, is about nine lines of prose.
	mostStatementChars = 600
	mostCodeLines      = 12
)

// Statement is the smallest part of a text that is judged true or false: a paragraph, a list item's own words,
// a table's row, or a piece of a long one or of a code block. A heading, a comment and an @ import are none.
type Statement struct {
	Span
	Line, EndLine int
	// Words is its text without white space or the marks of the lists and quotes that it is in, which no formatter changes.
	Words string
}

var (
	tableRule   = lazyRegexp(`^\s*\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?\s*$`)
	sentenceEnd = lazyRegexp(`[.!?][*_"')\]]*(?:\s|$)|[。！？]`)
	saysNothing = lazyRegexp(`^(?:(?s:<!--.*?(?:-->|\z))|</?[A-Za-z][^<>]*>|@\S+|[^\pL\pN])*$`)
)

// Statements lists those of a text, from an offset on, in order.
func Statements(text string, from int) []Statement {
	s := statementFinder{Document: Document{Text: text, BodyStart: from}}
	_ = ast.Walk(commonMark.ParseStringSource(text[from:]), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // never fails
		if entering {
			s.visit(node)
		}
		return ast.WalkContinue, nil
	})
	line, counted := 1, 0
	for i, statement := range s.found {
		line, counted = line+strings.Count(text[counted:statement.Start], "\n"), statement.Start
		s.found[i].Line, s.found[i].EndLine = line, line+strings.Count(s.Slice(statement.Span), "\n")
	}
	return s.found
}

type statementFinder struct {
	Document
	found []Statement
}

func (s *statementFinder) visit(node ast.Node) {
	var lines []Span
	switch node := node.(type) {
	case *ast.Paragraph:
		for _, line := range node.Source() {
			lines = append(lines, s.span(line.Start, line.Stop))
		}
		s.addParagraph(lines)
	case *ast.CodeBlock:
		for _, line := range node.Value.Segments() {
			lines = append(lines, s.span(line.Start, line.Stop))
		}
		s.addCode(lines)
	case *ast.HTMLBlock:
		for _, line := range node.Value.Segments() {
			lines = append(lines, s.span(line.Start, line.Stop))
		}
		if !s.saysNothing(lines) {
			s.addCode(lines)
		}
	}
}

func (s *statementFinder) join(parts []Span) string {
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(s.Slice(part))
	}
	return joined.String()
}

func (s *statementFinder) saysNothing(parts []Span) bool {
	return saysNothing().MatchString(s.join(parts))
}

func (s *statementFinder) isBlank(line Span) bool { return strings.TrimSpace(s.Slice(line)) == "" }

func (s *statementFinder) add(parts []Span) {
	parts = slices.DeleteFunc(slices.Clone(parts), s.isBlank)
	if len(parts) == 0 {
		return
	}
	first, last := parts[0], parts[len(parts)-1]
	start := first.End - len(strings.TrimLeftFunc(s.Slice(first), unicode.IsSpace))
	end := last.Start + len(strings.TrimRightFunc(s.Slice(last), unicode.IsSpace))
	s.found = append(s.found, Statement{Span: Span{start, end}, Words: WithoutSpace(s.join(parts))})
}

// WithoutSpace returns a text with no white space at all, and so the same however it is wrapped or indented.
func WithoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// addParagraph looks for a table itself, since CommonMark has none. Its header is no statement.
func (s *statementFinder) addParagraph(lines []Span) {
	rule := slices.IndexFunc(lines, func(line Span) bool {
		return strings.Contains(s.Slice(line), "|") && tableRule().MatchString(s.Slice(line))
	})
	if rule < 1 {
		s.addProse(lines)
		return
	}
	s.addProse(lines[:rule-1])
	for _, row := range lines[rule+1:] {
		if !s.saysNothing([]Span{row}) {
			s.add([]Span{row})
			added := &s.found[len(s.found)-1]
			added.Words = strings.Trim(added.Words, "|")
		}
	}
}

// addProse fills each piece with as many sentences as fit. Their lengths leave out white space, so wrapping moves no cut.
func (s *statementFinder) addProse(lines []Span) {
	if s.saysNothing(lines) {
		return
	}
	if s.length(lines) <= mostStatementChars {
		s.add(lines)
		return
	}
	var piece []Span
	for _, sentence := range s.sentences(lines) {
		if s.length(piece)+s.length(sentence) > mostStatementChars {
			s.add(piece)
			piece = nil
		}
		piece = append(piece, sentence...)
	}
	s.add(piece)
}

func (s *statementFinder) length(parts []Span) int {
	return utf8.RuneCountInString(WithoutSpace(s.join(parts)))
}

// sentences divides some lines after each full stop that is outside a code span.
func (s *statementFinder) sentences(lines []Span) (sentences [][]Span) {
	var open []Span
	backticks := 0
	for _, line := range lines {
		done := line.Start
		for _, stop := range sentenceEnd().FindAllStringIndex(s.Slice(line), -1) {
			part := Span{done, line.Start + stop[1]}
			open, done = append(open, part), part.End
			if backticks += strings.Count(s.Slice(part), "`"); backticks%2 == 0 {
				sentences, open = append(sentences, open), nil
			}
		}
		open = append(open, Span{done, line.End})
		backticks += strings.Count(s.Text[done:line.End], "`")
	}
	return append(sentences, open)
}

// addCode cuts a long block at its last blank line before the limit, or failing that at the limit.
func (s *statementFinder) addCode(lines []Span) {
	for len(lines) > mostCodeLines {
		end := mostCodeLines
		for end > 0 && !s.isBlank(lines[end]) {
			end--
		}
		end = cmp.Or(end, mostCodeLines)
		s.add(lines[:end])
		for lines = lines[end:]; len(lines) > 0 && s.isBlank(lines[0]); {
			lines = lines[1:]
		}
	}
	s.add(lines)
}
