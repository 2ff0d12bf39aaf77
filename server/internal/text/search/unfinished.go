package search

import (
	"slices"
	"strings"
)

// endings are what the stemmer takes off a word or spells anew, alone and in the runs that English has.
var endings = strings.Fields(`
	s es ies ied ed edly eed ing ingly ings ly ally ially ically fully ently antly ably ibly ively ously lessly al ial ical ful
	ness iness fulness iveness ousness edness ingness ment ement ent ant ence ance ency ancy encies ancies able ible ity ities
	ality alities ility ilities ability abilities ibility ibilities ivity ivities icity ism alism ive ative ous er ier ize izer
	izing ization ion ional ionally ation ational ationally ication ate ately ated ating ator icate icated icating icative alize
	alized alizing alization ized ic ogy ogies y e`)

// unfinished returns the clause for a word that is still being typed. The index has only stems, which a
// word outgrows before its end: "configura" is on its way to "configuration", whose stem is "configur".
func (c Clause) unfinished(typed string) Clause {
	c.Prefix = true
	stems := []string{c.Term}
	if !strings.HasPrefix(typed, c.Term) {
		c.Term = typed // the stem of "analy" is not the start of "analysis"
	}
	for _, ending := range endings {
		for written := range len(ending) {
			if strings.HasSuffix(typed, ending[:written]) {
				stems = append(stems, stem(typed+ending[written:]))
			}
		}
	}
	slices.Sort(stems)
	c.Others = slices.DeleteFunc(slices.Compact(stems), func(other string) bool { return strings.HasPrefix(other, c.Term) })
	return c
}
