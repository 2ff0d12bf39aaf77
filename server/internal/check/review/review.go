// Package review finds the passages that speak of what a change touched. No program can prove them wrong, but whoever
// made the change can tell at a glance. It does no I/O.
package review

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// Most is how many passages a change is asked about.
const Most = 5

// leastScore leaves an ordinary commit with under one passage, on average. Two rare words that it removed reach it.
const leastScore = 13

// neighbourShare is how much of its score a list's item or a table's row lends to the next, which is often on the same matter.
const neighbourShare = 0.25

// Cause is why a statement is asked about.
type Cause string

// A Citation is evidence: the statement was verified against code that has changed. Words that it shares with the change are a guess.
const (
	Citation Cause = "citation"
	Words    Cause = "words"
)

// Values lists both causes.
func (Cause) Values() []string { return knowledge.Names(Citation, Words) }

// Item is a passage that may now be wrong. It is a question, and not a finding.
type Item struct {
	File       string `json:"file,omitzero"`
	EntryID    string `json:"entry_id,omitzero"`
	EntryTitle string `json:"entry_title,omitzero"`
	Line       int    `json:"line"`
	EndLine    int    `json:"end_line"`
	Message    string `json:"message"`
	Cause      Cause  `json:"cause"`
	// StatementID and Cites are set if a citation is the cause. Those are the ones that the change broke.
	StatementID string   `json:"statement_id,omitzero"`
	Cites       []string `json:"cites,omitzero"`
	// Basis stands for the verdict that is in question, so that a renewed one can be asked about again.
	Basis string `json:"-"`
	// Excerpt is the statement.
	Excerpt string `json:"text"`

	score float64
}

// Place says where the passage is, for a person.
func (item Item) Place() string {
	if item.File == "" {
		return fmt.Sprintf("entry %s %s, line %d", item.EntryID, knowledge.Quote(item.EntryTitle), item.Line)
	}
	return fmt.Sprintf("%s:%d", item.File, item.Line)
}

// Answer says how a person settles a question that a citation raised. It is empty for a guess.
func (item Item) Answer() string {
	if item.Cause != Citation {
		return ""
	}
	return "If it is still true, run: freshet verify " + item.StatementID
}

// Text is an instruction file or an entry. Before is what a file said before the change, if the change touched it, with
// lines ended by "\n".
type Text struct {
	Subject knowledge.Subject
	Before  *string
	// Settled has the lines that have a finding, and need no question.
	Settled []int
	// HasVerdict, if it is set, reports whether the statement on a line has one, and so needs no guess.
	HasVerdict func(line int) bool
}

// File is a file of code that the change touched.
type File struct {
	Path          knowledge.Path
	Before, After string
}

// Find returns the passages that have most in common with a change, best first. An unrelated change has none.
func Find(texts []Text, files []File) []Item {
	touched := wordsTouchedBy(files)
	var all []passage
	holders := map[string]int{}
	for i := range texts {
		for _, p := range passagesOf(&texts[i]) {
			p.shared = p.wordsAmong(touched)
			for word := range p.shared {
				holders[word]++
			}
			all = append(all, p)
		}
	}
	scores, words := make([]float64, len(all)), make([][]string, len(all))
	for i, p := range all {
		if len(p.shared) > 0 {
			scores[i], words[i] = p.weigh(touched, holders, len(all))
		}
	}
	items := []Item{}
	for i, p := range all {
		score := scores[i]
		for _, beside := range []int{i - 1, i + 1} {
			if 0 <= beside && beside < len(all) && p.adjoins(all[beside]) {
				score += neighbourShare * scores[beside]
			}
		}
		if len(p.shared) > 0 && score >= leastScore && p.isOpenToDoubt() {
			items = append(items, p.item(score, words[i], touched))
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(b.score, a.score) })
	return items[:min(len(items), Most)]
}

// weigh scores a passage by the words that it shares with the change, and returns those, the most telling first.
// Each counts for less than the one before, and a large change for less than a small one, or it would share enough with every passage.
func (p passage) weigh(touched map[string]touch, holders map[string]int, passages int) (score float64, words []string) {
	const mostWords, decay = 8, 0.8
	// In a short file every word is in a large share of the passages.
	all := math.Log(float64(max(passages, 200)))
	weights := map[string]float64{}
	for word, use := range p.shared {
		rarity := 1 - math.Log(float64(holders[word]))/all
		weights[word] = 6 * math.Pow(rarity, 1.5) * touched[word].weight() * use.weight()
	}
	bestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b)) }
	words = slices.SortedFunc(maps.Keys(weights), bestFirst)
	for i, word := range words[:min(len(words), mostWords)] {
		score += weights[word] * math.Pow(decay, float64(i))
	}
	return score / math.Pow(float64(max(len(touched), 10))/200, 0.1), words
}

func (p passage) item(score float64, words []string, touched map[string]touch) Item {
	var written []string
	for _, word := range words {
		if use := p.shared[word]; len(written) < 4 && !slices.Contains(written, use.written) {
			written = append(written, use.written)
		}
	}
	subject := p.text.Subject
	item := Item{
		Cause: Words, File: subject.File.Rel(), Line: p.Line, EndLine: p.EndLine, Excerpt: textfile.WithoutCRLF(p.content), score: score,
		Message: fmt.Sprintf("It speaks of %s, which the change touched in %s.", strings.Join(written, ", "), touched[words[0]].file.Rel()),
	}
	if subject.Entry != nil {
		item.EntryID, item.EntryTitle = subject.Entry.ID, subject.Entry.Title
	}
	return item
}
