// Package codename finds the names in a text that could not be ordinary words: getUser, MAX_SIZE, dry-run, --force and @scope/name.
// Code and instructions are read by the same rule, so that a name in one can be looked for in the other. It does no I/O.
package codename

import (
	"iter"
	"strings"
)

// A shorter name, such as toBe, is too likely to be there by chance, and a longer one is data.
const shortest, longest = 6, 80

func isLetter(c byte) bool { return (c|0x20) >= 'a' && (c|0x20) <= 'z' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// IsInName reports whether a name can have a character.
func IsInName(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }

func endOfRun(text string, at int) int {
	for at < len(text) && IsInName(text[at]) {
		at++
	}
	return at
}

// In yields each name in a text, with its offset. A flag of several words comes without its dashes, which code often leaves out.
func In(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); at++ {
			if !IsInName(text[at]) {
				continue
			}
			start, end := at, endOfRun(text, at)
			isScoped := start > 0 && text[start-1] == '@' && end+1 < len(text) && text[end] == '/' && isLetter(text[end+1])
			if isScoped && !yield(start-1, text[start-1:endOfRun(text, end+1)]) {
				return
			}
			if end-start >= shortest && !inRun(text[start:end], start, yield) {
				return
			}
			at = end
		}
	}
}

// inRun yields the names in a run of letters, digits, dashes and underscores. It reports false if it was told to stop.
func inRun(run string, start int, yield func(int, string) bool) bool {
	if !strings.Contains(run, "-") {
		return !isIdentifier(run) || yield(start, run)
	}
	word := strings.TrimLeft(run, "-")
	dashes := len(run) - len(word)
	word = strings.TrimRight(word, "-")
	switch {
	case word == "" || len(word) > longest || !isLetter(word[0]):
	case strings.Contains(word, "-"):
		if len(word) >= shortest && !yield(start+dashes, word) {
			return false
		}
	case dashes == 2 && !isIdentifier(word):
		return yield(start, run[:dashes+len(word)])
	}
	// In code, a dash may be a minus.
	for part := range strings.SplitSeq(run, "-") {
		if isIdentifier(part) && !yield(start, part) {
			return false
		}
		start += len(part) + 1
	}
	return true
}

func isIdentifier(word string) bool {
	core := strings.Trim(word, "_")
	if len(word) < shortest || len(word) > longest || core == "" || !isLetter(core[0]) {
		return false
	}
	for i := 1; i < len(core); i++ {
		startsWord := isUpper(core[i]) && (!isUpper(core[i-1]) || (i+1 < len(core) && core[i+1] >= 'a' && core[i+1] != 's'))
		if core[i] == '_' || startsWord {
			return true
		}
	}
	return false
}

// Has reports whether a text has a name whole.
func Has(text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	for _, found := range In(text) {
		if found == name {
			return true
		}
	}
	return false
}

// Words splits a name into its words, in lower case.
func Words(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return strings.ContainsRune("-_@/", c) }) {
		start := 0
		for i := 1; i < len(part); i++ {
			if isUpper(part[i]) && (!isUpper(part[i-1]) || (i+1 < len(part) && part[i+1] >= 'a')) {
				words = append(words, strings.ToLower(part[start:i]))
				start = i
			}
		}
		words = append(words, strings.ToLower(part[start:]))
	}
	return words
}

// Spellings lists the ways in which code may write some words. Libraries make flags, settings and variables from any of them.
func Spellings(words []string) []string {
	var pascal string
	for _, word := range words {
		pascal += strings.ToUpper(word[:1]) + word[1:]
	}
	snake := strings.Join(words, "_")
	return []string{strings.Join(words, "-"), snake, strings.ToUpper(snake), pascal, words[0] + pascal[len(words[0]):]}
}
