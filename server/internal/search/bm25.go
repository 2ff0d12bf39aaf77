package search

import "math"

// The usual BM25 constants: how fast repeats stop counting, and how much length matters.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// TitleWeight is how much more a term counts in the title than in the content.
const TitleWeight = 3

// BM25 scores one term in one field of one entry. Of the entries in the index, holders
// have the term there; this one has it hits times, in a field of the given length.
func BM25(hits, holders, entries, length, averageLength float64) float64 {
	rarity := math.Log(1 + (entries-holders+0.5)/(holders+0.5))
	relativeLength := length / max(averageLength, 1)
	return rarity * hits * (saturation + 1) / (hits + saturation*(1-lengthWeight+lengthWeight*relativeLength))
}
