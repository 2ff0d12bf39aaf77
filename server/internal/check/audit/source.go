package audit

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// source is a file of code without its white space, in which cited text is found by its hash alone.
type source struct {
	code string
	// written has its lines as they are.
	written []string
	// lineEnds has, for each line, the length of code up to its end.
	lineEnds []int
	// digest stands for the whole file as it was given.
	digest string
}

func digestOf(text string) string { return knowledge.Digest(textfile.WithoutCRLF(text))[:12] }

func newSource(text string) *source {
	s := &source{digest: digestOf(text)}
	var code strings.Builder
	s.written = slices.Collect(strings.Lines(text))
	for _, line := range s.written {
		code.WriteString(markdown.WithoutSpace(line))
		s.lineEnds = append(s.lineEnds, code.Len())
	}
	s.code = code.String()
	return s
}

// lines is a range of a file's lines, from 1, with both ends in it.
type lines struct{ from, to int }

func (s *source) slice(r lines) string {
	start := 0
	if r.from > 1 {
		start = s.lineEnds[r.from-2]
	}
	return s.code[start:s.lineEnds[r.to-1]]
}

// hashBase makes a polynomial hash, which can be rolled along a text a byte at a time (Rabin and Karp). Records depend on it.
const hashBase = 0x9e3779b97f4a7c15

func hashOf(code string) (hash uint64) {
	for i := range len(code) {
		hash = hash*hashBase + uint64(code[i])
	}
	return hash
}

// find returns each place, of those that do not overlap, that has the text with a length and a hash.
func (s *source) find(length int, wanted uint64) (places []lines) {
	if length < 1 || length > len(s.code) {
		return nil
	}
	weightOfFirst := uint64(1)
	for range length - 1 {
		weightOfFirst *= hashBase
	}
	hash, free := hashOf(s.code[:length]), 0
	for at := 0; ; at++ {
		if hash == wanted && at >= free && s.standsAlone(at, at+length) {
			places, free = append(places, lines{s.lineOf(at), s.lineOf(at + length - 1)}), at+length
		}
		if at+length == len(s.code) {
			return places
		}
		hash = (hash-uint64(s.code[at])*weightOfFirst)*hashBase + uint64(s.code[at+length])
	}
}

var (
	endsInWord    = lazy.Regexp(`[\pL\pN_]$`)
	continuesWord = lazy.Regexp(`^[./-]?[\pL\pN_]`)
	opensComment  = lazy.Regexp(`^\s*(?://|/\*|#|--|<!--)`)
)

// standsAlone is false for code that is commented out, or that ends inside a word, as "tries = 3" does in "tries = 30".
func (s *source) standsAlone(start, end int) bool {
	// A minified line can have the text thousands of times, and is not read again for each.
	const mostBytes = 2000
	from, to := s.lineOf(start), s.lineOf(end-1)
	if len(s.written[from-1]) > mostBytes || len(s.written[to-1]) > mostBytes {
		return true
	}
	before, first := s.cutAt(from, start)
	last, after := s.cutAt(to, end)
	splitsWord := func(left, right string) bool {
		return endsInWord().MatchString(left) && continuesWord().MatchString(right)
	}
	return !opensComment().MatchString(before) && !splitsWord(before, first) && !splitsWord(last, after)
}

// cutAt divides a line, as it is written, at an offset of code.
func (s *source) cutAt(line, offset int) (left, right string) {
	written, rest := s.written[line-1], s.lineEnds[line-1]-offset
	cut := len(written)
	for cut > 0 {
		r, size := utf8.DecodeLastRuneInString(written[:cut])
		if !unicode.IsSpace(r) {
			rest -= size
		}
		if rest < 0 {
			break
		}
		cut -= size
	}
	return written[:cut], written[cut:]
}

func (s *source) lineOf(offset int) int { return 1 + sort.SearchInts(s.lineEnds, offset+1) }

// follow returns the lines of a later version that a range of this one became. It is empty if they were all removed.
// It is not clear if an edit of them took many lines around them too, as when code is rewritten or moved to another file.
func (s *source) follow(r lines, later *source) (_ lines, isClear bool) {
	const mostAround = 10
	before, after := s.byLine(), later.byLine()
	from, to, around := r.from, r.to, 0
	for _, edit := range udiff.Lines(before, after) {
		// The edit puts some lines in place of those after the first, up to the last.
		first, last := strings.Count(before[:edit.Start], "\n"), strings.Count(before[:edit.End], "\n")
		growth := strings.Count(edit.New, "\n") - (last - first)
		switch {
		case last < r.from:
			from, to = from+growth, to+growth
		case first < r.to:
			from -= max(0, r.from-1-first)
			to += growth + max(0, last-r.to)
			around += max(0, r.from-1-first) + max(0, last-r.to)
		}
	}
	return lines{from, to}, around <= mostAround
}

// byLine has each line without its white space, so that new indentation is no edit.
func (s *source) byLine() string {
	var text strings.Builder
	for line := range s.lineEnds {
		text.WriteString(s.slice(lines{line + 1, line + 1}) + "\n")
	}
	return text.String()
}
