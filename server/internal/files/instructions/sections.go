package instructions

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// span is the stretch of a file that becomes one entry.
type span struct {
	title                    string
	heading                  []string
	headingStart, start, end int
}

func (s span) isEmpty() bool { return s.start == s.end }

func (s span) ownHeading() string {
	if len(s.heading) == 0 {
		return s.title
	}
	return s.heading[len(s.heading)-1]
}

// trimmed drops the blank lines around a stretch, and keeps the indentation of its first line.
func trimmed(text string, start, end int) span {
	end = start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
	firstChar := end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace))
	start = max(start, markdown.LineStart(text, firstChar))
	return span{headingStart: start, start: start, end: end}
}

// splitSections gives the text before the first heading, and the text directly under each.
func splitSections(document *markdown.Document, preambleTitle string) []span {
	text := document.Text
	// A heading too long to be a title stays in the text of the section before.
	headings := slices.DeleteFunc(slices.Clone(document.Headings), func(heading markdown.Heading) bool {
		return utf8.RuneCountInString(heading.Text) > knowledge.MaxTitleChars
	})
	endOf := func(i int) int {
		if i < len(headings) {
			return headings[i].Start
		}
		return len(text)
	}
	preamble := trimmed(text, 0, endOf(0))
	preamble.title = preambleTitle
	spans := []span{preamble}
	var open []markdown.Heading
	for i, heading := range headings {
		open = append(slices.DeleteFunc(open, func(h markdown.Heading) bool { return h.Level >= heading.Level }), heading)
		section := trimmed(text, heading.End, endOf(i+1))
		// A heading with nothing at all under it, such as "Never commit secrets", is its own text.
		if section.isEmpty() && (i+1 == len(headings) || headings[i+1].Level <= heading.Level) {
			section = trimmed(text, heading.Start, heading.End)
		}
		section.title, section.headingStart = heading.Text, heading.Start
		for _, ancestor := range open {
			section.heading = append(section.heading, ancestor.Text)
		}
		spans = append(spans, section)
	}
	spans = slices.DeleteFunc(spans, span.isEmpty)
	titleSections(spans, headings)
	return spans
}

// splitOversize cuts a span that is too long for one entry into parts, between paragraphs where it can.
func splitOversize(text string, spans []span) []span {
	var parts []span
	for _, whole := range spans {
		for part, number := whole, 2; ; number++ {
			part.end = whole.end
			if part.end-part.start > knowledge.MaxContentBytes {
				part.end = part.start + cutPoint(text[part.start:part.start+knowledge.MaxContentBytes])
			}
			parts = append(parts, part)
			if part.end == whole.end {
				break
			}
			part.start = whole.end - len(strings.TrimLeftFunc(text[part.end:whole.end], unicode.IsSpace))
			part.headingStart = part.start
			part.title = fmt.Sprintf("%s (part %d)", knowledge.Shorten(whole.title, knowledge.MaxTitleChars-12), number)
		}
	}
	return parts
}

func cutPoint(text string) int {
	for _, boundary := range []string{"\n\n", "\r\n\r\n", "\n", " "} {
		if at := strings.LastIndex(text, boundary); at > len(text)/2 {
			return at
		}
	}
	at := len(text) - 1
	for !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
