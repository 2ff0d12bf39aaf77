package store

import (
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
