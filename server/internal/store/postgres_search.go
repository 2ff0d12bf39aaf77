package store

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/search"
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
		lengths[column], spaced[column] = int64(len(terms)), " "+strings.Join(terms, "  ")+" "
		for _, term := range terms {
			lexemes = append(lexemes, columnMarks[column]+term)
		}
	}
	tx.termDeltas.add(1, lengths)
	return tx.exec(`INSERT INTO entry_terms (entry_number, workspace_id, lexemes, title_length, body_length, title, body)
		VALUES (?, ?, array_to_tsvector(?), ?, ?, ?, ?)`, number, tx.workspace, lexemes, lengths[0], lengths[1], spaced[0], spaced[1])
}

func (*postgres) deleteTerms(tx *Tx, number int64) error {
	lengths, found, err := first(collect(tx, func(l *[termColumns]int64) []any { return []any{&l[0], &l[1]} },
		"DELETE FROM entry_terms WHERE entry_number = ? RETURNING title_length, body_length", number))
	if found {
		tx.termDeltas.add(-1, lengths)
	}
	return err
}

func (*postgres) finishIndexing(tx *Tx) error {
	if tx.termDeltas == (termTotals{}) {
		return nil
	}
	return tx.exec(`INSERT INTO term_totals AS t VALUES (?, ?, ?, ?) ON CONFLICT (workspace_id) DO UPDATE SET entries = t.entries + excluded.entries,
		title_length = t.title_length + excluded.title_length, body_length = t.body_length + excluded.body_length`,
		tx.workspace, tx.termDeltas.entries, tx.termDeltas.lengths[0], tx.termDeltas.lengths[1])
}

// phrase is one term that a query looks for.
type phrase struct {
	term   string
	prefix bool
}

// phrasesOf lists a clause's term, and then its parts.
func phrasesOf(clause search.Clause) []phrase {
	phrases := []phrase{{clause.Term, clause.Prefix}}
	for _, part := range clause.Parts {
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
		if len(anywhere) > 1 {
			anywhere[0] = "(" + anywhere[0] + " | " + strings.Join(anywhere[1:], " & ") + ")"
		}
		clauses = append(clauses, anywhere[0])
	}
	operator := " | "
	if every {
		operator = " & "
	}
	return where("t.workspace_id = ? AND lexemes @@ CAST(CAST(? AS text) AS tsquery)", tx.workspace, strings.Join(clauses, operator))
}

func (p *postgres) countMatches(tx *Tx, clause search.Clause, limit int) (int, error) {
	c := p.matching(tx, search.Query{clause}, true)
	return scalar[int](tx, "SELECT count(*) FROM (SELECT 1 FROM entry_terms t"+c.String()+limitClause+") matches", c.limited(limit)...)
}

func (p *postgres) score(tx *Tx, query search.Query, every bool, filter EntryFilter) ([]Hit, error) {
	var needles, cells []string
	var clauseSizes []int
	for _, clause := range query {
		phrases := phrasesOf(clause)
		for _, p := range phrases {
			needles, cells = append(needles, p.needle()), append(cells, p.in(0), p.in(1))
		}
		clauseSizes = append(clauseSizes, termColumns*len(phrases))
	}
	type match struct {
		number  int64
		lengths [termColumns]float64
		counts  string
	}
	c := p.matching(tx, query, every)
	join := narrowMatches(c, filter, "entry_number")
	matches, err := collect(tx, func(m *match) []any { return []any{&m.number, &m.lengths[0], &m.lengths[1], &m.counts} },
		`SELECT entry_number, title_length, body_length, array_to_string(ARRAY(
			SELECT (octet_length(title) - octet_length(replace(title, needle, ''))) / octet_length(needle) || ' ' ||
				(octet_length(body) - octet_length(replace(body, needle, ''))) / octet_length(needle)
			FROM unnest(CAST(? AS text[])) needle), ' ') FROM entry_terms t`+join+c.String(), append([]any{needles}, c.args...)...)
	if err != nil || len(matches) == 0 {
		return nil, err
	}
	weights, averages, err := p.weigh(tx, cells)
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(matches))
	for i, m := range matches {
		hits[i].EntryNumber = m.number
		for cell, count := range countsThatMatter(m.counts, clauseSizes) {
			hits[i].Score += weights[cell] * search.Density(count, m.lengths[cell%termColumns], averages[cell%termColumns])
		}
	}
	return hits, nil
}

// countsThatMatter reads each phrase's hits in each column. The parts of a word count only if the entry has them all.
func countsThatMatter(text string, clauseSizes []int) (counts []float64) {
	for field := range strings.FieldsSeq(text) {
		count, _ := strconv.Atoi(field) // the query wrote it
		counts = append(counts, float64(count))
	}
	rest := counts
	for _, size := range clauseSizes {
		parts := rest[termColumns:size]
		for part := range slices.Chunk(parts, termColumns) {
			if slices.Max(part) == 0 {
				clear(parts)
			}
		}
		rest = rest[size:]
	}
	return counts
}

// weigh returns the weight of each phrase in each column, and the columns' average lengths.
func (*postgres) weigh(tx *Tx, cells []string) (weights []float64, averages [termColumns]float64, err error) {
	rows, err := collect(tx, func(r *[4]float64) []any { return []any{&r[0], &r[1], &r[2], &r[3]} },
		`SELECT (SELECT count(*) FROM entry_terms WHERE workspace_id = ?1 AND lexemes @@ CAST(cell AS tsquery)), entries, title_length, body_length
		FROM term_totals, unnest(CAST(?2 AS text[])) WITH ORDINALITY AS cells (cell, place) WHERE workspace_id = ?1 ORDER BY place`, tx.workspace, cells)
	for cell, row := range rows {
		weights = append(weights, termWeight(cell%termColumns, row[0], row[1]))
		averages = [termColumns]float64{math.Round(row[2] / row[1]), math.Round(row[3] / row[1])}
	}
	return weights, averages, err
}
