package knowledge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// Two texts that share this much of their words are taken for one text, edited. From clearlyAlike there is no doubt of it.
	alike        = 0.5
	clearlyAlike = 0.75
	// Comparing is quadratic. Past this many pairs the file was rewritten, and likeness says little.
	maxComparisons = 40_000
)

// SectionPair is a section and what stands for an earlier state of it. Either may be nil.
type SectionPair struct {
	Section *Section
	Entry   *Entry
	// Uncertain is set when the section may be another one.
	Uncertain bool
}

// PairSections matches a file's sections with all that have their origin in it: an entry that was paired alone could
// take its sibling's section. The pairs are in the order of the sections, and the entries that have none follow.
func PairSections(sections []Section, entries []Entry) []SectionPair {
	p := newPairing(sections, entries)
	// The strongest evidence goes first. Text counts for more than a heading, since sections are renamed.
	p.byKey(func(o Origin) string { return o.Key() + o.Hash }, always)
	p.byKey(func(o Origin) string { return headingPath(o) + o.Hash }, always)
	p.byKey(func(o Origin) string { return o.Hash }, p.hasLeftItsHeading)
	p.byLikeness(p.shareHeadingPath, always)
	p.byKey(Origin.Key, p.hasNoRival)
	p.byKey(headingPath, p.hasNoRival)
	p.byKey(lastHeading, p.areClearlyAlike)
	p.byLikeness(always, p.areClearlyAlike)
	for e := range entries {
		if !p.taken[e] {
			p.pairs = append(p.pairs, SectionPair{Entry: &entries[e]})
		}
	}
	return p.pairs
}

func headingPath(o Origin) string { return strings.Join(o.Heading, "\x00") }

func lastHeading(o Origin) string { return strings.Join(o.Heading[max(0, len(o.Heading)-1):], "") }

// pairing is the work of PairSections. Its tests take the index of a section, s, and of an entry, e.
type pairing struct {
	pairs   []SectionPair
	entries []Entry
	taken   []bool
	// The sections and entries that are still unpaired, counted by heading path.
	freeSections, freeEntries map[string]int
	words                     map[string]map[string]bool
}

type pairTest func(s, e int) bool

func always(int, int) bool { return true }

func newPairing(sections []Section, entries []Entry) *pairing {
	p := &pairing{
		entries: entries, taken: make([]bool, len(entries)),
		freeSections: map[string]int{}, freeEntries: map[string]int{}, words: map[string]map[string]bool{},
	}
	for s := range sections {
		p.pairs = append(p.pairs, SectionPair{Section: &sections[s]})
		p.freeSections[headingPath(sections[s].Origin)]++
	}
	for _, entry := range entries {
		p.freeEntries[headingPath(*entry.Origin)]++
	}
	return p
}

func (p *pairing) join(s, e int, isCertain pairTest) {
	p.pairs[s].Uncertain = !isCertain(s, e)
	p.pairs[s].Entry = &p.entries[e]
	p.taken[e] = true
	p.freeSections[headingPath(p.pairs[s].Section.Origin)]--
	p.freeEntries[headingPath(*p.entries[e].Origin)]--
}

// byKey pairs, in order, the free sections and entries whose origins have the same key.
func (p *pairing) byKey(key func(Origin) string, isCertain pairTest) {
	waiting := map[string][]int{}
	for e, entry := range p.entries {
		if !p.taken[e] {
			k := key(*entry.Origin)
			waiting[k] = append(waiting[k], e)
		}
	}
	for s, pair := range p.pairs {
		if pair.Entry != nil {
			continue
		}
		if k := key(pair.Section.Origin); len(waiting[k]) > 0 {
			p.join(s, waiting[k][0], isCertain)
			waiting[k] = waiting[k][1:]
		}
	}
}

// byLikeness pairs the free sections and entries that pass a test and have much the same words, the most alike first.
func (p *pairing) byLikeness(mayPair, isCertain pairTest) {
	type candidate struct {
		s, e     int
		likeness float64
	}
	var candidates []candidate
	compared := 0
	for s, pair := range p.pairs {
		for e := 0; e < len(p.entries) && pair.Entry == nil; e++ {
			if p.taken[e] || !mayPair(s, e) {
				continue
			}
			compared++
			if compared > maxComparisons {
				return
			}
			if likeness := p.likeness(s, e); likeness >= alike {
				candidates = append(candidates, candidate{s, e, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if p.pairs[c.s].Entry == nil && !p.taken[c.e] {
			p.join(c.s, c.e, isCertain)
		}
	}
}

func (p *pairing) shareHeadingPath(s, e int) bool {
	return slices.Equal(p.pairs[s].Section.Origin.Heading, p.entries[e].Origin.Heading)
}

// hasLeftItsHeading is false while the entry's own heading is there with other text, which may be its text, edited.
func (p *pairing) hasLeftItsHeading(_, e int) bool {
	return p.freeSections[headingPath(*p.entries[e].Origin)] == 0
}

// hasNoRival is false when a namesake came or went, which shifts the others' occurrences.
func (p *pairing) hasNoRival(_, e int) bool {
	path := headingPath(*p.entries[e].Origin)
	return p.freeSections[path] == p.freeEntries[path]
}

func (p *pairing) areClearlyAlike(s, e int) bool { return p.likeness(s, e) >= clearlyAlike }

// likeness is the share of two texts' words that is in both (Dice's coefficient).
func (p *pairing) likeness(s, e int) float64 {
	a, b := p.wordsOf(p.pairs[s].Section.Content), p.wordsOf(p.entries[e].Content)
	shared := 0
	for word := range a {
		if b[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

func (p *pairing) wordsOf(text string) map[string]bool {
	words, known := p.words[text]
	if !known {
		words = map[string]bool{}
		isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
			words[word] = true
		}
		p.words[text] = words
	}
	return words
}
