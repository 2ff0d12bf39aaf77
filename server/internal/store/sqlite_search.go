package store

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/search"
)

const (
	workspaceNumber = "(SELECT number FROM workspaces WHERE id = ?)"
	// levelsPerLanguage is how FTS4's file format numbers the levels of each workspace's segments.
	levelsPerLanguage = "1024"
)

func (*sqlite) insertTerms(tx *Tx, number int64, title, body string) error {
	return tx.exec("INSERT INTO entry_terms (docid, title, body, workspace) VALUES (?, ?, ?, "+workspaceNumber+")", number, title, body, tx.workspace)
}

func (*sqlite) deleteTerms(tx *Tx, number int64) error {
	return tx.exec("DELETE FROM entry_terms WHERE docid = ?", number)
}

func (*sqlite) finishIndexing(tx *Tx) error {
	if tx.purged {
		// A deleted word stays in the index until its segments are merged.
		return tx.exec("INSERT INTO entry_terms (entry_terms) VALUES ('optimize')")
	}
	if tx.isBulk() {
		return raiseSegments(tx)
	}
	return nil
}

// raiseSegments lifts the index's segments, in order, to the level that their entries would have reached one by one. FTS4 merges
// a level when it has 16 segments, whatever their sizes, and each write adds one to the lowest: left there, they would soon
// all be rewritten by one write, with the others waiting.
func raiseSegments(tx *Tx) error {
	ground := "(" + workspaceNumber + " * " + levelsPerLanguage + ")"
	// An import's last terms are still in memory, and this writes them out.
	if err := tx.exec("SAVEPOINT terms; RELEASE terms"); err != nil {
		return err
	}
	levels, err := column[int](tx, "SELECT DISTINCT level - "+ground+" AS height FROM entry_terms_segdir WHERE height >= 0 AND height < "+levelsPerLanguage+" ORDER BY 1 DESC", tx.workspace)
	if err != nil || len(levels) == 0 {
		return err
	}
	entries, err := scalar[uint](tx, "SELECT sum(total) FROM nodes WHERE workspace_id = ? AND depth = 0 GROUP BY depth", tx.workspace)
	rise := bits.Len(entries)/4 - levels[0]
	for i := 0; i < len(levels) && rise > 0 && err == nil; i++ {
		err = tx.exec("UPDATE entry_terms_segdir SET level = level + ? WHERE level = ? + "+ground, rise, levels[i], tx.workspace)
	}
	return err
}

func (*sqlite) matching(tx *Tx, query search.Query, every bool) *conditions {
	return where("entry_terms MATCH ? AND workspace = "+workspaceNumber, matchExpression(query, every), tx.workspace)
}

func (s *sqlite) countMatches(tx *Tx, clause search.Clause, limit int) (int, error) {
	c := s.matching(tx, search.Query{clause}, true)
	return scalar[int](tx, "SELECT count(*) FROM (SELECT 1 FROM entry_terms"+c.String()+limitClause+")", c.limited(limit)...)
}

// matchExpression writes a query in FTS syntax. Terms hold no ASCII but lower-case
// letters and digits, so none can be taken for an operator.
func matchExpression(query search.Query, every bool) string {
	clauses := make([]string, len(query))
	for i, clause := range query {
		clauses[i] = clause.Term
		if clause.Prefix {
			clauses[i] += "*"
		}
		if len(clause.Parts) > 0 {
			clauses[i] = "(" + clauses[i] + " OR (" + strings.Join(clause.Parts, " AND ") + "))"
		}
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
	join := narrowMatches(c, filter, "docid")
	from := " FROM entry_terms" + join + c.String()
	totals, err := scalar[matchInfo](tx, "SELECT matchinfo(entry_terms, 'nax')"+from+"LIMIT 1", c.args...)
	if len(totals) == 0 {
		return nil, err
	}
	// The LIMIT keeps the subquery apart: matchinfo cannot be called from inside an aggregate.
	rows, err := scalar[matchInfo](tx, `SELECT CAST(group_concat(hit, '') AS BLOB)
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
		hit, counts := Hit{EntryNumber: number}, row[docidWidth:]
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
