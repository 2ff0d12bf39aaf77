package search

import (
	"slices"

	"freshet/server/internal/text/codename"
)

// ScoreNames scores each of some texts by the names that it shares with a source file. The fewer texts have a name, the more it counts.
func ScoreNames(source string, texts []Text) []float64 {
	scores := make([]float64, len(texts))
	holders := map[string][]int{}
	for _, name := range codename.In(source) {
		holders[name] = nil
	}
	var shared []string
	for i, text := range texts {
		for _, name := range codename.In(text.Body) {
			having, isInSource := holders[name]
			if isInSource && having == nil {
				shared = append(shared, name)
			}
			if isInSource && !slices.Contains(having, i) {
				holders[name] = append(having, i)
			}
		}
	}
	for _, name := range shared {
		for _, i := range holders[name] {
			scores[i] += Rarity(float64(len(holders[name])), float64(len(texts)))
		}
	}
	return scores
}
