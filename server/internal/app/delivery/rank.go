package delivery

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/markdown"
	"freshet/server/internal/text/search"
)

// passageBytes is about a paragraph, or a short list.
const passageBytes = 700

// passage is the unit that is ranked and sent: a part of a long section, or all of a short one or of a stored entry.
type passage struct {
	// of is its candidate's place in the list.
	of int
	markdown.Span
	// relevance is what it has in common with the work, and score adds whether it gives directions.
	relevance, score float64
	// bearsPlainly is set if it names one of the files, or has about two rare words of the work's.
	bearsPlainly bool
}

// passagesOf cuts the candidates that may be sent in part. A stored entry may not, since scripts write its content back.
func passagesOf(candidates []api.Candidate) (passages []passage) {
	for i, c := range candidates {
		spans := []markdown.Span{{End: len(c.Content)}}
		if c.Line > 0 && c.Activation == knowledge.Auto && c.Tier() != knowledge.HighRuleTier {
			spans = markdown.Passages(c.Content, passageBytes)
		}
		for _, span := range spans {
			passages = append(passages, passage{of: i, Span: span})
		}
	}
	return passages
}

// What counts beside the BM25 of the intent's words, on its scale. A signal stays only if it helps on a repository that was
// left out when the weights were chosen.
const (
	pathWordsWeight  = 0.6
	sharedNameWeight = 2
	directiveWeight  = 3
)

// plainMatch is the BM25 of about two words that few passages have.
const plainMatch = 8

// rank orders passages by how much they bear on the work, whatever their kind. Of equals, the one placed nearer comes first.
func rank(passages []passage, gathered api.Gathered) {
	texts := make([]search.Text, len(passages))
	for i, p := range passages {
		texts[i] = textOf(gathered.Entries[p.of], p.Span)
	}
	byWords := interestOf(gathered).Score(texts)
	byNames := make([]float64, len(texts))
	if gathered.SourceText != nil && len(texts) > 1 {
		byNames = search.ScoreNames(gathered.SourceText(), texts)
	}
	for i := range passages {
		p, body := &passages[i], texts[i].Body
		p.relevance = byWords[i] + sharedNameWeight*math.Sqrt(byNames[i])
		p.score = p.relevance + directiveWeight*math.Sqrt(countDirectives(body))
		p.bearsPlainly = byWords[i] >= plainMatch || namesFile(body, gathered.Paths)
	}
	nearness := make([]float64, len(gathered.Entries))
	for i, c := range gathered.Entries {
		reach, _ := c.ReachTo(gathered.Paths)
		nearness[i] = reach.Nearness()
	}
	slices.SortStableFunc(passages, func(a, b passage) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(nearness[b.of], nearness[a.of]))
	})
}

var directives = []string{"must", "never", "always", "do not", "don't", "avoid", "prefer", "should", "instead"}

// countDirectives favours what tells the reader how to work over what describes the code, which an assistant can read for itself.
func countDirectives(text string) float64 {
	const most = 4
	count, lower := 0, strings.ToLower(text)
	for _, directive := range directives {
		count += strings.Count(lower, directive)
	}
	return float64(min(count, most))
}

// textOf is what a passage is judged by. What waits to be asked for is judged by what the assistant would be shown of it.
func textOf(c api.Candidate, span markdown.Span) search.Text {
	title := c.Title
	if c.Origin != nil {
		title = strings.Join(append(slices.Clone(c.Origin.Heading[:max(0, len(c.Origin.Heading)-1)]), title), "\n")
	}
	if c.Activation != knowledge.Auto {
		return search.Text{Title: title, Body: c.Description}
	}
	return search.Text{Title: title, Body: c.Content[span.Start:span.End]}
}

func interestOf(gathered api.Gathered) search.Interest {
	interest := search.Interest{}
	interest.Add(gathered.Intent, 1)
	interest.Add(strings.Join(knowledge.Names(gathered.Paths...), " "), pathWordsWeight)
	return interest
}

func namesFile(text string, paths []knowledge.Path) bool {
	return slices.ContainsFunc(paths, func(path knowledge.Path) bool {
		return strings.Contains(path.Base(), ".") && strings.Contains(text, path.Base())
	})
}
