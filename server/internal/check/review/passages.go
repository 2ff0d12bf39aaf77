package review

import (
	"slices"
	"strings"

	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// passage is a statement, with what it has in common with a change.
type passage struct {
	markdown.Statement
	text     *Text
	document *markdown.Document
	content  string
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
	for _, statement := range markdown.Statements(document.Text, document.BodyStart) {
		passages = append(passages, passage{text: text, document: document, Statement: statement, content: document.Slice(statement.Span)})
	}
	return passages
}

func (p passage) wordsAmong(touched map[string]touch) map[string]use {
	shared := map[string]use{}
	for w := range wordsOf(p.content) {
		if _, isTouched := touched[w.key]; !isTouched {
			continue
		}
		code, isCode := p.document.CodeAt(p.Start + w.offset)
		found := use{word: w, isCode: isCode && !code.IsBlock}
		if earlier, isKnown := shared[w.key]; !isKnown || found.weight() > earlier.weight() {
			shared[w.key] = found
		}
	}
	return shared
}

// isOpenToDoubt is false for what the change has rewritten already, or has a finding or a verdict.
func (p passage) isOpenToDoubt() bool {
	content := strings.TrimSpace(textfile.UnixLines(p.content))
	if before := p.text.Before; before != nil && !strings.Contains(*before, content) {
		return false
	}
	if p.text.HasVerdict != nil && p.text.HasVerdict(p.Line) {
		return false
	}
	return !slices.ContainsFunc(p.text.Settled, func(line int) bool { return p.Line <= line && line <= p.EndLine })
}

func (p passage) adjoins(other passage) bool {
	return p.text == other.text && (p.EndLine+1 == other.Line || other.EndLine+1 == p.Line)
}
