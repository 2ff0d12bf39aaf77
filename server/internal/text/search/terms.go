// Package search turns text into index terms, queries and snippets. It does no I/O.
//
// Terms are stored in the index, so a change to how they are made needs a migration that rebuilds it.
package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/text/unicode/norm"

	"freshet/server/internal/text/codename"
)

// Longer words are hashes or encoded data, and their start is enough to find them.
const maxTermChars = 48

// word is a run of letters and digits, and where it starts.
type word struct {
	text   string
	offset int
	// unspaced marks scripts that are written without spaces, such as Chinese.
	unspaced bool
}

// Terms returns the index terms of text, in order, separated by spaces.
func Terms(text string) string {
	var terms strings.Builder
	for w := range words(text) {
		for _, term := range w.terms() {
			terms.WriteString(term)
			terms.WriteByte(' ')
		}
	}
	return terms.String()
}

func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		start, unspaced := -1, false
		for offset, r := range text {
			if start >= 0 && r >= utf8.RuneSelf && unicode.IsMark(r) {
				continue
			}
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
			if start >= 0 && (!inWord || isUnspaced(r) != unspaced) {
				if !yield(word{text[start:offset], start, unspaced}) {
					return
				}
				start = -1
			}
			if start < 0 && inWord {
				start = offset
				unspaced = isUnspaced(r)
			}
		}
		if start >= 0 {
			yield(word{text[start:], start, unspaced})
		}
	}
}

// isPlain reports whether the word's one term is its stem, with nothing to fold or split.
func (w word) isPlain() bool {
	for _, c := range []byte(w.text) {
		if c < 'a' || c > 'z' {
			return false
		}
	}
	return true
}

func isUnspaced(r rune) bool {
	const firstThai, longVowelMark = 0x0E00, 'ー'
	return r >= firstThai && (r == longVowelMark ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

// terms gives an identifier whole and in its parts, and unspaced text as
// overlapping pairs, with the last character alone so that a prefix finds every one.
func (w word) terms() []string {
	if w.unspaced {
		chars := []rune(norm.NFKC.String(w.text))
		return append(pairs(chars), string(chars[len(chars)-1:]))
	}
	if terms, ok := recent.Get(w.text); ok {
		return terms
	}
	terms := []string{stem(fold(w.text))}
	if parts := slices.Collect(codename.CamelParts(w.text)); len(parts) > 1 {
		for _, part := range parts {
			terms = append(terms, stem(fold(part)))
		}
	}
	if len(w.text) <= maxTermChars {
		recent.Add(strings.Clone(w.text), terms)
	}
	return terms
}

func pairs(chars []rune) []string {
	var list []string
	for i := 1; i < len(chars); i++ {
		list = append(list, string(chars[i-1:i+1]))
	}
	return list
}

var undecomposable = strings.NewReplacer("ı", "i", "ß", "ss", "ς", "σ", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe")

// fold removes case and accents. The dotted and dotless i of Turkish both become i.
func fold(text string) string {
	kept := make([]rune, 0, min(len(text), maxTermChars))
	for _, r := range norm.NFKD.String(text[:min(len(text), maxTermChars*utf8.UTFMax)]) {
		isAccent := r >= 0x0300 && r <= 0x036F
		if !isAccent && len(kept) < maxTermChars && (r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r)) {
			kept = append(kept, unicode.ToLower(r))
		}
	}
	return undecomposable.Replace(string(kept))
}

// maxRespelled is how many of a stem's last letters may differ from its word's, as in "die" from "dying".
const maxRespelled = 2

func stem(folded string) string {
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	return env.Current()
}

// recent remembers the terms of common words, since stemming is most of the cost of indexing.
var recent, _ = lru.New[string, []string](30_000) // only a size below 1 fails
