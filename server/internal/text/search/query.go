package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Further words slow a query down without making it more exact.
const maxQueryWords = 32

// Query is the words that a caller looks for. Any text makes a valid one.
type Query []Clause

// Clause is one word of a query. It matches text that has Term, one of Others, or all of Parts:
// GitHub finds both "github" and "git hub".
type Clause struct {
	Term string
	// Prefix lets Term match the start of a longer term.
	Prefix bool
	// Others are the shorter stems that an unfinished word may turn out to have.
	Others []string
	Parts  []string
}

var stopWords = strings.Fields(`a about an and are as at be by can do does for from how i in into is it me my of on or
	our please should so that the their then there this to us was we what when where which why will with you your`)

// Parse reads free text as a query. Stop words count only when there is nothing else.
func Parse(text string) Query {
	var query, stops Query
	for w := range words(text) {
		target := &query
		if slices.Contains(stopWords, strings.ToLower(w.text)) {
			target = &stops
		}
		for _, clause := range w.clauses() {
			isKnown := slices.ContainsFunc(*target, func(c Clause) bool { return c.Term == clause.Term })
			if clause.Term != "" && !isKnown && len(*target) < maxQueryWords {
				*target = append(*target, clause)
			}
		}
	}
	if len(query) == 0 {
		return stops
	}
	return query
}

// ParseTyped is Parse for a search. With partial, the last word may be unfinished.
func ParseTyped(text string, partial bool) Query {
	query := Parse(text)
	if !partial || len(query) == 0 || strings.HasSuffix(text, " ") {
		return query
	}
	var typed word
	for w := range words(text) {
		typed = w
	}
	last := &query[len(query)-1]
	last.Prefix = true
	if !typed.unspaced && typed.terms()[0] == last.Term {
		*last = last.unfinished(fold(typed.text))
	}
	return query
}

// Keywords returns the words of text that Parse reads, in alphabetical order: the same query, with none of the text's structure.
func Keywords(text string) string {
	var kept []string
	for w := range words(text) {
		if len(kept) < maxQueryWords && !slices.Contains(kept, w.text) && !slices.Contains(stopWords, strings.ToLower(w.text)) {
			kept = append(kept, w.text)
		}
	}
	slices.Sort(kept)
	return strings.Join(kept, " ")
}

func (w word) clauses() []Clause {
	terms := w.terms()
	if !w.unspaced {
		return []Clause{{Term: terms[0], Parts: terms[1:]}}
	}
	if len(terms) == 1 {
		return []Clause{{Term: terms[0], Prefix: true}}
	}
	var clauses []Clause
	for _, pair := range terms[:len(terms)-1] {
		clauses = append(clauses, Clause{Term: pair})
	}
	return clauses
}

// Matches counts the query's clauses that text satisfies.
func (q Query) Matches(text string) int {
	terms := strings.Fields(Terms(text))
	count := 0
	for _, clause := range q {
		if slices.ContainsFunc(terms, clause.hasTerm) || clause.hasParts(terms) {
			count++
		}
	}
	return count
}

func (c Clause) hasTerm(term string) bool {
	return term == c.Term || (c.Prefix && strings.HasPrefix(term, c.Term)) || slices.Contains(c.Others, term)
}

// Snippet returns a line's worth of content around the first word that the query looks for.
func (q Query) Snippet(content string) string {
	const lead, length = 50, 180
	hit := q.firstHit(content)
	start := max(0, hit-lead)
	if space := strings.IndexAny(content[start:hit], " \n"); start > 0 && space >= 0 {
		start += space + 1
	}
	end := min(len(content), start+length)
	for start < hit && !utf8.RuneStart(content[start]) {
		start++
	}
	for end < len(content) && !utf8.RuneStart(content[end]) {
		end--
	}
	snippet := strings.Join(strings.Fields(content[start:end]), " ")
	if start > 0 {
		snippet = "…" + snippet
	}
	if strings.TrimSpace(content[end:]) != "" {
		snippet += "…"
	}
	return snippet
}

// wordStarts lists how a plain word must start if it is to match, which spares stemming the others.
func (q Query) wordStarts() (starts []string) {
	for _, clause := range q {
		for _, term := range slices.Concat([]string{clause.Term}, clause.Others, clause.Parts) {
			starts = append(starts, term[:max(0, len(term)-maxRespelled)])
		}
	}
	return starts
}

func (q Query) firstHit(content string) int {
	starts := q.wordStarts()
	for w := range words(content) {
		if w.isPlain() && !slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(w.text, start) }) {
			continue
		}
		for _, term := range w.terms() {
			if slices.ContainsFunc(q, func(c Clause) bool { return c.hasTerm(term) || slices.Contains(c.Parts, term) }) {
				return w.offset + max(0, strings.Index(w.text, term))
			}
		}
	}
	return 0
}
