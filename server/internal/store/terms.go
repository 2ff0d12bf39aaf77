package store

import (
	"cmp"
	"encoding/binary"
	"slices"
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

// rank scores the rows that match, best first. Scoring here is faster than having SQLite call back into Go for each.
func (tx *Tx) rank(join string, c *conditions) ([]Hit, error) {
	hits, err := collect(tx, func(h *Hit) []any { return []any{&h.EntryNumber, &relevance{score: &h.Score}} },
		"SELECT docid, matchinfo(entry_terms, 'pcnalx') FROM entry_terms"+join+c.String(), c.args...)
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Compare(a.EntryNumber, b.EntryNumber)
	})
	return hits, err
}

func (tx *Tx) matching(query search.Query, operator string) *conditions {
	return where("entry_terms MATCH ? AND workspace = "+workspaceNumber, matchExpression(query, operator), tx.workspace)
}

// Search ranks the entries that have every word of the query.
func (tx *Tx) Search(query search.Query, filter EntryFilter) ([]Hit, error) {
	c, join := tx.matching(query, "AND"), ""
	if filter != (EntryFilter{}) {
		// CROSS fixes the order: match once, then look each entry up.
		join = " CROSS JOIN entries e ON e.number = docid"
		c.within("e.node_path", filter.Path).ofKind("e.kind", filter.Kind)
	}
	return tx.rank(join, c)
}

// SearchAny ranks the entries that have any word of the query.
func (tx *Tx) SearchAny(query search.Query) ([]Hit, error) {
	return tx.rank("", tx.matching(query, "OR"))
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

// relevance scans a matchinfo 'pcnalx' blob as the sum of BM25 over its terms and columns.
type relevance struct {
	score *float64
	// rarities are the same in every row of a query.
	rarities []float64
}

func (r *relevance) Scan(value any) error {
	info, _ := value.([]byte)
	at := func(i int) float64 { return float64(binary.NativeEndian.Uint32(info[4*i:])) }
	terms, columns, entries := int(at(0)), int(at(1)), at(2)
	averages, lengths, counts := 3, 3+columns, 3+2*columns
	for cell := range terms * columns {
		hits, holders, col := at(counts+3*cell), at(counts+3*cell+2), cell%columns
		if cell == len(r.rarities) {
			r.rarities = append(r.rarities, search.Rarity(holders, entries))
		}
		weight := r.rarities[cell]
		if col == 0 {
			weight *= search.TitleWeight
		}
		*r.score += weight * search.Density(hits, at(lengths+col), at(averages+col))
	}
	return nil
}
