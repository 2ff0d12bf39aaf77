package search

import "math"

// The usual BM25 constants: how fast repeats stop counting, and how much length matters.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// TitleWeight is how much more a term counts in the title than in the content.
const TitleWeight = 3

// Rarity is BM25's weight for a term that holders of the index's entries have. A term scores its Rarity times its Density.
func Rarity(holders, entries float64) float64 {
	return math.Log(1 + (entries-holders+0.5)/(holders+0.5))
}

// Density is BM25's measure of a term that a field of some length has hits times.
func Density(hits, length, averageLength float64) float64 {
	return hits * (saturation + 1) / (hits + saturation*(1-lengthWeight+lengthWeight*length/max(averageLength, 1)))
}
