package search

import (
	"slices"
	"strings"
)

// Text is something to be scored that is in no index, such as a section of a file.
type Text struct{ Title, Body string }

// Score is how well a text matches a query.
type Score struct {
	// Value is its BM25 among the texts that it was scored with.
	Value float64
	// HasAll is set if it has every word.
	HasAll bool
}

// Score scores each of some texts.
func (q Query) Score(texts []Text) []Score {
	scores := make([]Score, len(texts))
	if len(q) == 0 {
		return scores
	}
	titles, bodies := make([][]string, len(texts)), make([][]string, len(texts))
	for i, text := range texts {
		titles[i] = strings.Fields(Terms(text.Title))
		bodies[i] = strings.Fields(Terms(text.Body))
		scores[i].HasAll = true
	}
	titleLength, bodyLength := averageLength(titles), averageLength(bodies)
	for _, clause := range q {
		densities := make([]float64, len(texts))
		holders := 0.0
		for i := range texts {
			densities[i] = TitleWeight*clause.density(titles[i], titleLength) + clause.density(bodies[i], bodyLength)
			if densities[i] > 0 {
				holders++
			}
		}
		for i, density := range densities {
			scores[i].Value += Rarity(holders, float64(len(texts))) * density
			scores[i].HasAll = scores[i].HasAll && density > 0
		}
	}
	return scores
}

func averageLength(fields [][]string) float64 {
	total := 0
	for _, terms := range fields {
		total += len(terms)
	}
	return float64(total) / float64(max(1, len(fields)))
}

func (c Clause) density(terms []string, averageLength float64) float64 {
	hits := 0.0
	for _, term := range terms {
		if c.hasTerm(term) {
			hits++
		}
	}
	if hits == 0 && c.hasParts(terms) {
		hits = 1
	}
	return Density(hits, float64(len(terms)), averageLength)
}

func (c Clause) hasParts(terms []string) bool {
	return len(c.Parts) > 0 && !slices.ContainsFunc(c.Parts, func(part string) bool { return !slices.Contains(terms, part) })
}
