package guard

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// A hook judges every edit, and RE2 takes about a millisecond for each 20 KB. So a pattern is run only where it could matter.

// texts is a file before and after an edit, with its lines ended by "\n".
type texts struct{ before, after string }

// changedLines drops the lines that both texts start with, and those that both end with.
func (t texts) changedLines() texts {
	start := 0
	for start < min(len(t.before), len(t.after)) && t.before[start] == t.after[start] {
		start++
	}
	start = strings.LastIndexByte(t.before[:start], '\n') + 1
	before, after := t.before[start:], t.after[start:]
	same := 0
	for same < min(len(before), len(after)) && before[len(before)-1-same] == after[len(after)-1-same] {
		same++
	}
	// What is left ends at a line's end in both.
	_, rest, _ := strings.Cut(before[len(before)-same:], "\n")
	return texts{before[:len(before)-len(rest)], after[:len(after)-len(rest)]}
}

// addsMatch reports whether an edit adds a match of Forbid, as Added would. changed is whole.changedLines().
func (g Guard) addsMatch(whole, changed texts) bool {
	parsed, err := syntax.Parse(g.pattern.String(), syntax.Perl)
	if err != nil {
		return len(g.Added(whole.before, whole.after)) > 0
	}
	searched := changed
	if seesPastLine(parsed) {
		searched = whole
	}
	if slices.ContainsFunc(neededWords(parsed), func(word string) bool { return !strings.Contains(searched.after, word) }) {
		return false
	}
	matches := len(g.pattern.FindAllStringIndex(searched.after, -1))
	return matches > 0 && matches > len(g.pattern.FindAllStringIndex(searched.before, -1))
}

// seesPastLine reports whether a match can depend on anything outside one line.
func seesPastLine(pattern *syntax.Regexp) bool {
	switch pattern.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpLiteral:
		return slices.Contains(pattern.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(pattern.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(pattern.Sub, seesPastLine)
}

// neededWords returns some texts that every match holds.
func neededWords(pattern *syntax.Regexp) (words []string) {
	switch {
	case pattern.Op == syntax.OpLiteral && pattern.Flags&syntax.FoldCase == 0:
		return []string{string(pattern.Rune)}
	case pattern.Op == syntax.OpConcat || pattern.Op == syntax.OpCapture || pattern.Op == syntax.OpPlus:
		for _, part := range pattern.Sub {
			words = append(words, neededWords(part)...)
		}
	}
	return words
}
