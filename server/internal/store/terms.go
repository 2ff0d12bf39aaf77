package store

import (
	"encoding/binary"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
)

const workspaceNumber = "(SELECT number FROM workspaces WHERE id = ?)"

func (tx *Tx) insertTerms(number int64, f knowledge.Fields) error {
	return tx.exec("INSERT INTO entry_terms (docid, title, body, workspace) VALUES (?, ?, ?, "+workspaceNumber+")",
		number, search.Terms(f.Title), search.Terms(f.Description)+search.Terms(f.Content), tx.workspace)
}

// Hit is an entry that matches a query.
type Hit struct {
	EntryNumber int64
	Score       float64
}

func hitColumns(h *Hit) []any { return []any{&h.EntryNumber, &h.Score} }

const selectHits = "SELECT docid, relevance(matchinfo(entry_terms, 'pcnalx')) AS score FROM entry_terms"

func (tx *Tx) matching(query search.Query, operator string) *conditions {
	return where("entry_terms MATCH ? AND workspace = "+workspaceNumber, matchExpression(query, operator), tx.workspace)
}

// Search returns the best entries that have every word of the query.
func (tx *Tx) Search(query search.Query, filter EntryFilter, offset, limit int) ([]Hit, error) {
	c, join := tx.matching(query, "AND"), ""
	if filter != (EntryFilter{}) {
		// CROSS fixes the order: match once, then look each entry up.
		join = " CROSS JOIN entries e ON e.number = docid"
		c.within("e.node_path", filter.Path).ofKind("e.kind", filter.Kind)
	}
	return collect(tx, hitColumns, selectHits+join+c.String()+"ORDER BY score DESC, docid LIMIT ? OFFSET ?", append(c.limited(limit), offset)...)
}

// ScoreAny scores every entry that has any word of the query.
func (tx *Tx) ScoreAny(query search.Query) ([]Hit, error) {
	c := tx.matching(query, "OR")
	return collect(tx, hitColumns, selectHits+c.String(), c.args...)
}

// CountMatches counts the entries that match a clause, stopping at limit.
func (tx *Tx) CountMatches(clause search.Clause, limit int) (int, error) {
	c := tx.matching(search.Query{clause}, "AND")
	return scalar[int](tx, "SELECT count(*) FROM (SELECT 1 FROM entry_terms"+c.String()+"LIMIT ?)", c.limited(limit)...)
}

// matchExpression writes a query in FTS syntax. Terms hold no ASCII but lower-case
// letters and digits, so none can be taken for an operator.
func matchExpression(query search.Query, operator string) string {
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
	return strings.Join(clauses, " "+operator+" ")
}

// relevance sums BM25 over the terms and columns in a matchinfo 'pcnalx' blob.
func relevance(info []byte) float64 {
	at := func(i int) float64 { return float64(binary.NativeEndian.Uint32(info[4*i:])) }
	terms, columns, entries := int(at(0)), int(at(1)), at(2)
	averages, lengths, counts := 3, 3+columns, 3+2*columns
	score := 0.0
	for cell := range terms * columns {
		hits, holders, col := at(counts+3*cell), at(counts+3*cell+2), cell%columns
		if hits == 0 {
			continue
		}
		part := search.BM25(hits, holders, entries, at(lengths+col), at(averages+col))
		if col == 0 {
			part *= search.TitleWeight
		}
		score += part
	}
	return score
}
