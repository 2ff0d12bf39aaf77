package store

import (
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/text/search"
)

const workspaceNumber = "(SELECT number FROM workspaces WHERE id = ?)"

func (*sqlite) insertTerms(tx *Tx, number int64, title, body string) error {
	return tx.exec("INSERT INTO entry_terms (docid, title, body, workspace) VALUES (?, ?, ?, "+workspaceNumber+")",
		number, title, body, tx.workspace)
}

func (*sqlite) deleteTerms(tx *Tx, number int64) error {
	return tx.exec("DELETE FROM entry_terms WHERE docid = ?", number)
}

func (*sqlite) finishIndexing(tx *Tx) error {
	if tx.purged {
		// A deleted word stays in the index until its segments are merged.
		return tx.exec("INSERT INTO entry_terms (entry_terms) VALUES ('optimize')")
	}
	return nil
}

// mergeSearchIndex merges every level of the index that has two segments or more. An import leaves large
// segments on the lowest levels, where one of the next small writes would have to rewrite them, with the others waiting.
func (s *sqlite) mergeSearchIndex(ctx context.Context) {
	// The first number is the most pages to write. Search is as correct without the merge, so a failure is ignored.
	_, _ = s.writer.ExecContext(ctx, "INSERT INTO entry_terms (entry_terms) VALUES ('merge=1000000,2')")
}

func (*sqlite) matching(tx *Tx, query search.Query, every bool) *conditions {
	return where("entry_terms MATCH ? AND workspace = "+workspaceNumber, matchExpression(query, every), tx.workspace)
}

func (s *sqlite) countMatches(tx *Tx, clause search.Clause, limit int) (int, error) {
	c := s.matching(tx, search.Query{clause}, true)
	return queryValue[int](tx, "SELECT count(*) FROM (SELECT 1 FROM entry_terms"+c.String()+limitClause+")", c.limited(limit)...)
}

// matchExpression writes a query in FTS syntax. Terms hold no ASCII but lower-case
// letters and digits, so none can be taken for an operator.
func matchExpression(query search.Query, every bool) string {
	clauses := make([]string, len(query))
	for i, clause := range query {
		choices := append([]string{clause.Term}, clause.Others...)
		if clause.Prefix {
			choices[0] += "*"
		}
		if len(clause.Parts) > 0 {
			choices = append(choices, "("+strings.Join(clause.Parts, " AND ")+")")
		}
		clauses[i] = "(" + strings.Join(choices, " OR ") + ")"
	}
	if every {
		return strings.Join(clauses, " AND ")
	}
	return strings.Join(clauses, " OR ")
}

// Crossing between Go and SQLite costs more than scoring does, so all the rows come over as one blob. Each
// is a docid in twelve digits and then its matchinfo 'ly': its columns' lengths, and each term's hits in each column.
func (s *sqlite) score(tx *Tx, query search.Query, every bool, filter EntryFilter) ([]Hit, error) {
	const docidWidth = 12
	c := s.matching(tx, query, every)
	join := tx.narrowMatches(c, filter, "docid")
	from := " FROM entry_terms" + join + c.String()
	totals, err := queryValue[matchInfo](tx, "SELECT matchinfo(entry_terms, 'nax')"+from+"LIMIT 1", c.args...)
	if err != nil || len(totals) == 0 {
		return nil, err
	}
	// The LIMIT keeps the subquery apart: matchinfo cannot be called from inside an aggregate.
	rows, err := queryValue[matchInfo](tx, `SELECT CAST(group_concat(hit, '') AS BLOB)
		FROM (SELECT printf('%012d', docid) || matchinfo(entry_terms, 'ly') AS hit`+from+"LIMIT -1)", c.args...)
	if err != nil {
		return nil, err
	}
	weights := totals.weights()
	rowSize := docidWidth + 4*(termColumns+len(weights))
	hits := make([]Hit, 0, len(rows)/rowSize)
	for row := range slices.Chunk(rows, rowSize) {
		number, err := strconv.ParseInt(string(row[:docidWidth]), 10, 64)
		if err != nil {
			return nil, err
		}
		hit := Hit{EntryNumber: number}
		counts := row[docidWidth:]
		for cell, weight := range weights {
			column := cell % termColumns
			hit.Score += weight * search.Density(counts.at(termColumns+cell), counts.at(column), totals.at(1+column))
		}
		hits = append(hits, hit)
	}
	return hits, nil
}

// matchInfo is a list of 32-bit counts from FTS4.
type matchInfo []byte

func (m matchInfo) at(i int) float64 { return float64(binary.NativeEndian.Uint32(m[4*i:])) }

// weights reads a matchinfo 'nax' for the weight of each term in each column. It is the number
// of entries, each column's average length, and three counts a cell, the last of entries that have it.
func (m matchInfo) weights() (weights []float64) {
	for holders := 1 + termColumns + 2; 4*holders < len(m); holders += 3 {
		weights = append(weights, termWeight(len(weights)%termColumns, m.at(holders), m.at(0)))
	}
	return weights
}
