// Package codename finds the names in a text that could not be ordinary words: getUser, MAX_SIZE, dry-run, --force and @scope/name.
// Code and instructions are read by the same rule, so that a name in one can be looked for in the other. It does no I/O.
package codename

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shortest is the length of a name. A shorter one, such as toBe, is too likely to be there by chance.
const Shortest = 6

// A longer name is data.
const longest = 80

func isLetter(c byte) bool { return (c|0x20) >= 'a' && (c|0x20) <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

// IsInName reports whether a name can have a character.
func IsInName(c byte) bool { return inName[c] }

var inName = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_' || c == '-'
	}
	return table
}()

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
			if end-start >= Shortest && !inRun(text[start:end], start, yield) {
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
		if len(word) >= Shortest && !yield(start+dashes, word) {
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
	// Most words have no capital or underscore past their first letter, and this is the quick way to see it.
	if !slices.ContainsFunc([]byte(word)[min(1, len(word)):], func(c byte) bool { return c >= 'A' && c <= '_' }) {
		return false
	}
	core := strings.Trim(word, "_")
	if len(word) < Shortest || len(word) > longest || core == "" || !isLetter(core[0]) {
		return false
	}
	return strings.Contains(core, "_") || firstHump(core) < len(core)
}

// CamelParts splits getUserId and HTTPServer at their humps. Search indexes these parts, so a change needs a migration.
func CamelParts(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := word; rest != ""; {
			end := firstHump(rest)
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// firstHump returns the offset at which a word's second part starts, or its length.
func firstHump(word string) int {
	var previous rune
	for at, char := range word {
		if at > 0 && unicode.IsUpper(char) {
			after := word[at+utf8.RuneLen(char):]
			next, _ := utf8.DecodeRuneInString(after)
			// The s of "URLs" is a plural, not the start of a word.
			if unicode.IsLower(previous) || unicode.IsDigit(previous) || (unicode.IsLower(next) && after != "s") {
				return at
			}
		}
		previous = char
	}
	return len(word)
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
		for word := range CamelParts(part) {
			words = append(words, strings.ToLower(word))
		}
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
