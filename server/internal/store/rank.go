package store

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"

	"freshet/server/internal/search"
)

// The index's columns are the title and the body.
const termColumns = 2

// rank scores the rows that match with BM25, best first.
//
// Crossing between Go and SQLite costs more than scoring does, so all the rows come over as one blob. Each
// is a docid in twelve digits and then its matchinfo 'ly': its columns' lengths, and each term's hits in each column.
func (tx *Tx) rank(join string, c *conditions) ([]Hit, error) {
	const docidWidth = 12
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
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Compare(a.EntryNumber, b.EntryNumber)
	})
	return hits, nil
}

// matchInfo is a list of 32-bit counts from FTS4.
type matchInfo []byte

func (m matchInfo) at(i int) float64 { return float64(binary.NativeEndian.Uint32(m[4*i:])) }

// weights reads a matchinfo 'nax' for the weight of each term in each column. It is the number
// of entries, each column's average length, and three counts a cell, the last of entries that have it.
func (m matchInfo) weights() (weights []float64) {
	for holders := 1 + termColumns + 2; 4*holders < len(m); holders += 3 {
		weight := search.Rarity(m.at(holders), m.at(0))
		if len(weights)%termColumns == 0 {
			weight *= search.TitleWeight
		}
		weights = append(weights, weight)
	}
	return weights
}
