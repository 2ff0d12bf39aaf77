package review

import (
	"slices"
	"strings"

	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// mostLines is as much as can be judged at a glance.
const mostLines = 12

// passage is a run of lines with no blank one: a paragraph, or some of a list, a table or a code block.
type passage struct {
	text          *Text
	document      *markdown.Document
	start         int
	content       string
	line, endLine int
	// shared is the words that it has in common with the change.
	shared map[string]use
}

// use is how a passage has a word.
type use struct {
	word
	isCode bool
}

func (u use) weight() float64 {
	weight := 1.0
	if u.isCode {
		weight *= 1.5
	}
	if u.isCompound {
		weight *= 1.3
	}
	if u.isPart {
		weight *= 0.6
	}
	return weight
}

func passagesOf(text *Text) (passages []passage) {
	document := markdown.ParseFile(text.Subject.Text)
	at, number, isOpen := 0, 0, false
	for line := range strings.Lines(document.Text) {
		start := at
		at, number = at+len(line), number+1
		if start < document.BodyStart || strings.TrimSpace(line) == "" {
			isOpen = false
			continue
		}
		if !isOpen || number-passages[len(passages)-1].line >= mostLines {
			passages = append(passages, passage{text: text, document: document, start: start, line: number})
		}
		p := &passages[len(passages)-1]
		p.content, p.endLine, isOpen = document.Text[p.start:at], number, true
	}
	return passages
}

func (p passage) wordsAmong(touched map[string]touch) map[string]use {
	shared := map[string]use{}
	for w := range wordsOf(p.content) {
		if _, isTouched := touched[w.key]; !isTouched {
			continue
		}
		code, isCode := p.document.CodeAt(p.start + w.offset)
		found := use{word: w, isCode: isCode && !code.IsBlock}
		if earlier, isKnown := shared[w.key]; !isKnown || found.weight() > earlier.weight() {
			shared[w.key] = found
		}
	}
	return shared
}

func (p passage) lineAt(offset int) string {
	return strings.TrimSpace(p.content[markdown.LineStart(p.content, offset):markdown.LineEnd(p.content, offset)])
}

// isOpenToDoubt is false for what the change has rewritten already, or has a finding for.
func (p passage) isOpenToDoubt() bool {
	content := strings.TrimSpace(textfile.UnixLines(p.content))
	if before := p.text.Before; before != nil && !strings.Contains(*before, content) {
		return false
	}
	return !slices.ContainsFunc(p.text.Settled, func(line int) bool { return p.line <= line && line <= p.endLine })
}
