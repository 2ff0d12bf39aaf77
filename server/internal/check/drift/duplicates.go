package drift

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/search"
)

// Duplicate is an entry that says nearly what an earlier one in an overlapping scope says.
const Duplicate FindingKind = "duplicate"

var duplicateChecker = Checker{Kinds: []FindingKind{Duplicate}, Cost: ReadsAllEntries, Check: checkDuplicates}

const (
	sureSimilarity     = 0.8
	possibleSimilarity = 0.55
	// Texts that are alike are all but certain to share one of their few smallest hashes, so only those that do are compared.
	sketchSize = 5
	// maxComparisons keeps a phrase that thousands of entries share from making the work quadratic.
	maxComparisons = 30
	// A shorter text, such as "See the README", can be right in two places.
	minWords = 4
)

func checkDuplicates(p *Pass) {
	duplicates := findDuplicates(p.AllEntries)
	for _, d := range p.Documents {
		if !d.Subject.IsFile() {
			p.Judge(d, func() []Finding { return duplicates[d.Subject.Entry.ID] })
		}
	}
}

// findDuplicates returns, by id, a finding for each entry that has an earlier twin.
func findDuplicates(entries []knowledge.Entry) map[string][]Finding {
	findings := map[string][]Finding{}
	phrases := make([][]uint32, len(entries))
	holders := map[uint32][]int{}
	for i, entry := range entries {
		phrases[i] = phrasesOf(entry.Content)
		best, twin := 0.0, -1
		for _, phrase := range phrases[i][:min(sketchSize, len(phrases[i]))] {
			earlier := holders[phrase]
			for _, j := range earlier[max(0, len(earlier)-maxComparisons):] {
				if j != twin && scopesOverlap(entry, entries[j]) {
					if alike := similarity(phrases[i], phrases[j]); alike > best &&
						(alike < possibleSimilarity || !disagree(entry, entries[j])) {
						best, twin = alike, j
					}
				}
			}
			holders[phrase] = append(earlier, i)
		}
		if best >= possibleSimilarity {
			other := entries[twin]
			f := Finding{
				Kind: Duplicate, Doubt: doubtIf(best < sureSimilarity, HasDifferences), Ref: other.ID, Field: "content",
				Message: fmt.Sprintf("It says nearly the same as %s %s (%s) at %s.",
					other.Kind, knowledge.Quote(other.Title), other.ID, other.NodePath),
				evidence: knowledge.TextHash(entry.Content) + knowledge.TextHash(other.Content),
			}
			findings[entry.ID] = []Finding{f}
		}
	}
	return findings
}

// phrasesOf returns the sorted hashes of a text's words and pairs of words.
func phrasesOf(text string) []uint32 {
	words := strings.Fields(search.Terms(text))
	if len(words) < minWords {
		return nil
	}
	hashes := make([]uint32, 0, 2*len(words))
	for i := range words {
		hash := fnv.New32a()
		for _, word := range words[i:min(i+2, len(words))] {
			_, _ = hash.Write([]byte(word + " "))
			hashes = append(hashes, hash.Sum32())
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// similarity is the share of two sorted sets that is in both (Dice's coefficient).
func similarity(a, b []uint32) float64 {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b = a[1:], b[1:]
			shared++
		}
	}
	return 2 * float64(shared) / float64(total)
}

func scopesOverlap(a, b knowledge.Entry) bool {
	sharesGlob := slices.ContainsFunc(a.Globs, func(glob string) bool { return slices.Contains(b.Globs, glob) })
	return (a.NodePath.Covers(b.NodePath) || b.NodePath.Covers(a.NodePath)) && (len(a.Globs) == 0 || len(b.Globs) == 0 || sharesGlob)
}

var forbidding = lazy.Regexp(`(?i)\b(?:never|not|don['’]t|no|avoid|instead of|rather than)\s+(?:(?:use|using|run|an?|the)\s+)*\W*(\w+)`)

// disagree reports whether one entry forbids what the other does not, as "npm, never pnpm" and "pnpm, never npm" do.
func disagree(a, b knowledge.Entry) bool {
	return forbidsMore(a.Content, b.Content) || forbidsMore(b.Content, a.Content)
}

func forbidsMore(text, other string) bool {
	forbiddenToo, words := forbiddenIn(other), strings.Fields(search.Terms(other))
	return slices.ContainsFunc(forbiddenIn(text), func(term string) bool {
		return slices.Contains(words, term) && !slices.Contains(forbiddenToo, term)
	})
}

func forbiddenIn(text string) (terms []string) {
	for _, match := range forbidding().FindAllStringSubmatch(text, -1) {
		terms = append(terms, strings.Fields(search.Terms(match[1]))...)
	}
	return terms
}
