package search

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Interest is the terms that some work is about, each with its weight. Unlike a Query, it needs none of them to be there.
type Interest map[string]float64

// A long prompt says no more about its subject than its start does.
const mostInterestTerms = 120

// Add takes in the words of a text, and the parts of its identifiers. A term that is there already gains the weight too.
func (in Interest) Add(text string, weight float64) {
	added := map[string]bool{}
	for w := range words(text) {
		if slices.Contains(stopWords, strings.ToLower(w.text)) {
			continue
		}
		for _, term := range w.terms() {
			if term != "" && !added[term] && len(added) < mostInterestTerms {
				added[term] = true
				in[term] += weight
			}
		}
	}
}

// field is how often a text has each term of an interest, and how many words it has.
type field struct {
	hits   map[string]float64
	length float64
}

// Score returns the BM25 of each of some texts, among themselves.
func (in Interest) Score(texts []Text) []float64 {
	scores := make([]float64, len(texts))
	reader := in.newReader()
	titles, bodies := make([]field, len(texts)), make([]field, len(texts))
	holders := map[string]float64{}
	var titleLength, bodyLength float64
	for i, text := range texts {
		titles[i], bodies[i] = reader.read(text.Title), reader.read(text.Body)
		titleLength += titles[i].length / float64(len(texts))
		bodyLength += bodies[i].length / float64(len(texts))
		for term := range bodies[i].hits {
			holders[term]++
		}
		for term := range titles[i].hits {
			if bodies[i].hits[term] == 0 {
				holders[term]++
			}
		}
	}
	// The order is fixed, so that rounding cannot settle a tie one way and then the other.
	for _, term := range slices.Sorted(maps.Keys(holders)) {
		weight := in[term] * Rarity(holders[term], float64(len(texts)))
		for i := range texts {
			inTitle := Density(titles[i].hits[term], titles[i].length, titleLength)
			scores[i] += weight * (TitleWeight*inTitle + Density(bodies[i].hits[term], bodies[i].length, bodyLength))
		}
	}
	return scores
}

// reader finds an interest's terms in texts. Stemming is most of the cost, so it is kept for the words that start as a term does.
type reader struct {
	interest Interest
	starts   []string
	// known has the terms of interest in each word that has been met.
	known map[string][]string
}

func (in Interest) newReader() reader {
	r := reader{interest: in, known: map[string][]string{}}
	for term := range in {
		r.starts = append(r.starts, term[:max(1, len(term)-maxRespelled)])
	}
	return r
}

func (r reader) read(text string) field {
	found := field{hits: map[string]float64{}}
	for w := range words(text) {
		terms, isKnown := r.known[w.text]
		if !isKnown && r.mayMatch(w) {
			terms = slices.DeleteFunc(slices.Clone(w.terms()), func(term string) bool { return r.interest[term] == 0 })
		}
		if !isKnown {
			r.known[w.text] = terms
		}
		for _, term := range terms {
			found.hits[term]++
		}
		found.length++
	}
	return found
}

func (r reader) mayMatch(w word) bool {
	if strings.ContainsFunc(w.text, func(c rune) bool { return c >= utf8.RuneSelf }) {
		return true
	}
	lower, hasHumps := strings.ToLower(w.text), strings.ContainsFunc(w.text[1:], unicode.IsUpper)
	return slices.ContainsFunc(r.starts, func(start string) bool {
		return strings.HasPrefix(lower, start) || (hasHumps && strings.Contains(lower, start))
	})
}
