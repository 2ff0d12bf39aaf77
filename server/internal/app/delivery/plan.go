package delivery

import (
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/markdown"
)

// gapMark stands between two passages that are not neighbours in their file.
const gapMark = "\n\n[…]\n\n"

// item is a candidate, and how much of it is to be sent.
type item struct {
	api.Candidate
	// passages is how many it has, and spans are those that were chosen, in the order of the text. With none it goes by title.
	passages int
	spans    []markdown.Span
	// sentBefore counts the passages that the conversation has already.
	sentBefore int
	// size is the bytes that it takes so, or 0 while it is left out.
	size int
}

func (it *item) isWhole() bool { return len(it.spans) == it.passages }

// shown returns the item as a context has it.
func (it *item) shown() any {
	switch {
	case len(it.spans) == 0:
		return listed(it.Candidate)
	case !it.isWhole():
		part := api.LeanSection(it.Entry)
		part.Content, part.Part = it.excerpt(), true
		return part
	case it.IsSection():
		return api.LeanSection(it.Entry)
	}
	return it.Candidate
}

func (it *item) excerpt() string {
	var runs []string
	start := 0
	for i, span := range it.spans {
		if i == 0 || span.Start != it.spans[i-1].End {
			start = span.Start
			runs = append(runs, "")
		}
		runs[len(runs)-1] = strings.TrimRightFunc(it.Content[start:span.End], unicode.IsSpace)
	}
	return strings.Join(runs, gapMark)
}

func (it *item) texts() (texts []string) {
	for _, span := range it.spans {
		texts = append(texts, it.Content[span.Start:span.End])
	}
	return texts
}

// plan spends a number of bytes on candidates.
type plan struct {
	items []item
	// chosen is the items that are to be sent, the most important first.
	chosen []*item
	room   int
}

func newPlan(candidates []api.Candidate, passages []passage, room int) *plan {
	p := &plan{items: make([]item, len(candidates)), room: room}
	for i, candidate := range candidates {
		p.items[i].Candidate = candidate
	}
	for _, passage := range passages {
		p.items[passage.of].passages++
	}
	return p
}

// after leaves out the passages of long sections that have been sent already, and the leftovers.
func (p *plan) after(earlier Earlier, ranked []passage) []passage {
	var first, rest []passage
	for _, passage := range ranked {
		switch it := &p.items[passage.of]; {
		case it.passages > 1 && earlier.WasSent(it.Content[passage.Start:passage.End]):
			it.sentBefore++
		case earlier.ComesFirst(it.Candidate):
			first = append(first, passage)
		case passage.bearsPlainly || !earlier.IsLeftOver(it.Candidate):
			rest = append(rest, passage)
		}
	}
	return append(first, rest...)
}

// fill takes ranked passages. High-priority rules have their titles before anything has its text, so that none is crowded out.
// Any other title goes ahead of text only if it bears on the work, and its own text cannot be sent.
func (p *plan) fill(ranked []passage) {
	var high, rest []passage
	for _, passage := range ranked {
		if p.items[passage.of].Tier() == knowledge.HighRuleTier {
			high = append(high, passage)
		} else {
			rest = append(rest, passage)
		}
	}
	for _, passage := range high {
		p.addTitle(passage)
	}
	for _, passage := range slices.Concat(high, rest) {
		it := &p.items[passage.of]
		isTooLong := it.passages == 1 && len(it.Content) > Budget/2
		if !p.addText(passage) && passage.relevance > 0 && (it.Activation != knowledge.Auto || isTooLong) {
			p.addTitle(passage)
		}
	}
	for _, passage := range rest {
		p.addTitle(passage)
	}
}

func (p *plan) addTitle(passage passage) {
	if it := &p.items[passage.of]; it.size == 0 && it.sentBefore == 0 && len(it.Title) < p.room {
		p.resize(it, nil)
	}
}

func (p *plan) addText(passage passage) bool {
	it := &p.items[passage.of]
	// Most texts that cannot fit are known by their length, without encoding them.
	if it.Activation != knowledge.Auto || passage.End-passage.Start > p.room+it.size {
		return false
	}
	spans := append(slices.Clone(it.spans), passage.Span)
	slices.SortFunc(spans, func(a, b markdown.Span) int { return a.Start - b.Start })
	return p.resize(it, spans)
}

// resize gives an item some passages, if there is room for that.
func (p *plan) resize(it *item, spans []markdown.Span) bool {
	larger := *it
	larger.spans = spans
	larger.size = Size(larger.shown())
	if larger.size-it.size > p.room {
		return false
	}
	if it.size == 0 {
		p.chosen = append(p.chosen, it)
	}
	p.room -= larger.size - it.size
	*it = larger
	return true
}
