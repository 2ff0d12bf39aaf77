package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Shorter names, such as toBe, are in every file.
const shortestName = 6

// Names yields the identifiers of several words in a text, such as getUser and MAX_SIZE, which prose never has by chance.
func Names(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range strings.FieldsFuncSeq(text, isNotInName) {
			if len(name) >= shortestName && hasSeveralWords(name) && !yield(name) {
				return
			}
		}
	}
}

func isNotInName(c rune) bool {
	return c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
}

func hasSeveralWords(name string) bool {
	hasHump := strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower)
	return hasHump || strings.Contains(strings.Trim(name, "_"), "_")
}

// ScoreNames scores each of some texts by the names that it shares with a source file. The fewer texts have a name, the more it counts.
func ScoreNames(source string, texts []Text) []float64 {
	scores := make([]float64, len(texts))
	holders := map[string][]int{}
	for name := range Names(source) {
		holders[name] = nil
	}
	var shared []string
	for i, text := range texts {
		for name := range Names(text.Body) {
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
