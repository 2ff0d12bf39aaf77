package store

import (
	"math"
	"slices"
	"strings"

	"freshet/server/internal/text/search"
)

// A lexeme is a term after its column's mark. Terms hold no upper-case ASCII.
var columnMarks = [termColumns]string{"T", ""}

// termTotals is a number of indexed entries, and of the terms in each of their columns.
type termTotals struct {
	entries int64
	lengths [termColumns]int64
}

func (t *termTotals) add(sign int64, lengths [termColumns]int64) {
	t.entries += sign
	for column, length := range lengths {
		t.lengths[column] += sign * length
	}
}

func (*postgres) insertTerms(tx *Tx, number int64, title, body string) error {
	var lengths [termColumns]int64
	var spaced [termColumns]string
	lexemes := []string{}
	for column, text := range []string{title, body} {
		terms := strings.Fields(text)
		// Each term has spaces of its own on both sides, so that replace() can count it.
		spaced[column] = " " + strings.Join(terms, "  ") + " "
		lengths[column] = int64(len(terms))
		for _, term := range terms {
			lexemes = append(lexemes, columnMarks[column]+term)
		}
	}
	tx.termDeltas.add(1, lengths)
	if tx.termDeltas.entries == bulkChanges {
		// A long pending list speeds an import. After one of this size, afterWrite empties the list.
		if err := tx.exec("SET LOCAL gin_pending_list_limit = '4MB'"); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO entry_terms (entry_number, workspace_id, lexemes, title_length, body_length, title, body)
		VALUES (?, ?, array_to_tsvector(?), ?, ?, ?, ?)`, number, tx.workspace, lexemes, lengths[0], lengths[1], spaced[0], spaced[1])
}

func (*postgres) deleteTerms(tx *Tx, number int64) error {
	columns := func(lengths *[termColumns]int64) []any { return []any{&lengths[0], &lengths[1]} }
	deleted, err := queryRows(tx, columns, "DELETE FROM entry_terms WHERE entry_number = ? RETURNING title_length, body_length", number)
	for _, lengths := range deleted {
		tx.termDeltas.add(-1, lengths)
	}
	return err
}

func (*postgres) finishIndexing(tx *Tx) error {
	delta := tx.termDeltas
	if delta == (termTotals{}) {
		return nil
	}
	return tx.exec(`INSERT INTO term_totals AS t VALUES (?, ?, ?, ?)
		ON CONFLICT (workspace_id) DO UPDATE SET entries = t.entries + excluded.entries,
			title_length = t.title_length + excluded.title_length, body_length = t.body_length + excluded.body_length`,
		tx.workspace, delta.entries, delta.lengths[0], delta.lengths[1])
}

// phrase is one term that a query looks for.
type phrase struct {
	term   string
	prefix bool
}

// phrasesOf lists a clause's term, its others, and then its parts.
func phrasesOf(clause search.Clause) []phrase {
	phrases := []phrase{{clause.Term, clause.Prefix}}
	for _, part := range slices.Concat(clause.Others, clause.Parts) {
		if part != "" {
			phrases = append(phrases, phrase{term: part})
		}
	}
	return phrases
}

var lexemeQuoting = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// in writes the phrase as a tsquery on one column.
func (p phrase) in(column int) string {
	quoted := "'" + columnMarks[column] + lexemeQuoting.Replace(p.term) + "'"
	if p.prefix {
		return quoted + ":*"
	}
	return quoted
}

// needle is what the phrase looks like in a column's spaced terms.
func (p phrase) needle() string {
	if p.prefix {
		return " " + p.term
	}
	return " " + p.term + " "
}

func (*postgres) matching(tx *Tx, query search.Query, every bool) *conditions {
	var clauses []string
	for _, clause := range query {
		var anywhere []string
		for _, p := range phrasesOf(clause) {
			anywhere = append(anywhere, "("+p.in(0)+" | "+p.in(1)+")")
		}
		whole := 1 + len(clause.Others)
		choices, parts := anywhere[:whole], anywhere[whole:]
		if len(parts) > 0 {
			choices = append(choices, strings.Join(parts, " & "))
		}
		clauses = append(clauses, "("+strings.Join(choices, " | ")+")")
	}
	operator := " | "
	if every {
		operator = " & "
	}
	return where("t.workspace_id = ? AND lexemes @@ CAST(CAST(? AS text) AS tsquery)", tx.workspace, strings.Join(clauses, operator))
}

func (p *postgres) countMatches(tx *Tx, clause search.Clause, limit int) (int, error) {
	c := p.matching(tx, search.Query{clause}, true)
	query := "SELECT count(*) FROM (SELECT 1 FROM entry_terms t" + c.String() + limitClause + ") matches"
	return queryValue[int](tx, query, c.limited(limit)...)
}

// termMatch is an entry that matches, with how often it has each phrase in each column.
type termMatch struct {
	number  int64
	lengths [termColumns]int64
	counts  []int32
}

func (p *postgres) score(tx *Tx, query search.Query, every bool, filter EntryFilter) ([]Hit, error) {
	var needles, cells []string
	for _, clause := range query {
		for _, p := range phrasesOf(clause) {
			needles = append(needles, p.needle())
			cells = append(cells, p.in(0), p.in(1))
		}
	}
	matches, err := p.findMatches(tx, p.matching(tx, query, every), filter, needles)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	totals, err := loadTermTotals(tx)
	if err != nil {
		return nil, err
	}
	holders := holdersAmong(matches)
	// Often every entry that has any of the phrases is a match, and they need not be counted again.
	if filter != (EntryFilter{}) || len(needles) > len(query) || (every && len(query) > 1) {
		holders, err = countHolders(tx, cells)
		if err != nil {
			return nil, err
		}
	}
	return totals.rank(query, matches, holders), nil
}

func loadTermTotals(tx *Tx) (termTotals, error) {
	const query = "SELECT entries, title_length, body_length FROM term_totals WHERE workspace_id = ?"
	columns := func(t *termTotals) []any { return []any{&t.entries, &t.lengths[0], &t.lengths[1]} }
	totals, _, err := first(queryRows(tx, columns, query, tx.workspace))
	return totals, err
}

// countHolders counts the entries that match each cell, which is one phrase in one column.
func countHolders(tx *Tx, cells []string) ([]int64, error) {
	const query = `SELECT (SELECT count(*) FROM entry_terms WHERE workspace_id = ? AND lexemes @@ CAST(cell AS tsquery))
		FROM unnest(CAST(? AS text[])) WITH ORDINALITY AS cells (cell, place) ORDER BY place`
	return queryColumn[int64](tx, query, tx.workspace, cells)
}

func (*postgres) findMatches(tx *Tx, c *conditions, filter EntryFilter, needles []string) ([]termMatch, error) {
	const selection = `SELECT entry_number, title_length, body_length, ARRAY(
		SELECT ARRAY[(octet_length(title) - octet_length(replace(title, needle, ''))) / octet_length(needle),
			(octet_length(body) - octet_length(replace(body, needle, ''))) / octet_length(needle)]
		FROM (SELECT unnest(CAST(? AS text[])) AS needle) needles) FROM entry_terms t`
	join := tx.narrowMatches(c, filter, "entry_number")
	columns := func(m *termMatch) []any { return []any{&m.number, &m.lengths[0], &m.lengths[1], &m.counts} }
	return queryRows(tx, columns, selection+join+c.String(), append([]any{needles}, c.args...)...)
}

func holdersAmong(matches []termMatch) []int64 {
	holders := make([]int64, len(matches[0].counts))
	for _, m := range matches {
		for cell, count := range m.counts {
			holders[cell] += int64(min(count, 1))
		}
	}
	return holders
}

// rank scores matches, given how many of all the entries have each phrase in each column.
func (t termTotals) rank(query search.Query, matches []termMatch, holders []int64) []Hit {
	for _, m := range matches {
		m.dropLoneParts(query)
	}
	hits := make([]Hit, len(matches))
	for cell, count := range holders {
		column := cell % termColumns
		weight := termWeight(column, float64(count), float64(t.entries))
		average := math.Round(float64(t.lengths[column]) / float64(t.entries))
		for i, m := range matches {
			hits[i].EntryNumber = m.number
			hits[i].Score += weight * search.Density(float64(m.counts[cell]), float64(m.lengths[column]), average)
		}
	}
	return hits
}

// dropLoneParts lets the parts of a word count only if the entry has them all.
func (m termMatch) dropLoneParts(query search.Query) {
	rest := m.counts
	for _, clause := range query {
		size := termColumns * len(phrasesOf(clause))
		parts := rest[termColumns*(1+len(clause.Others)) : size]
		for part := range slices.Chunk(parts, termColumns) {
			if slices.Max(part) == 0 {
				clear(parts)
			}
		}
		rest = rest[size:]
	}
}
