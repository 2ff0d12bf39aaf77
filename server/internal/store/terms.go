package store

import (
	"cmp"
	"slices"

	"freshet/server/internal/text/search"
)

// searchIndex finds entries by their terms. Both engines score with the same BM25, so they rank alike.
type searchIndex interface {
	insertTerms(tx *Tx, number int64, title, body string) error
	deleteTerms(tx *Tx, number int64) error
	finishIndexing(*Tx) error
	// score finds the entries that have every word of a query, or else any.
	score(tx *Tx, query search.Query, every bool, filter EntryFilter) ([]Hit, error)
	countMatches(tx *Tx, clause search.Clause, limit int) (int, error)
}

// The index's columns are the title and the body.
const termColumns = 2

// Hit is an entry that matches a query.
type Hit struct {
	EntryNumber int64
	Score       float64
}

// Search ranks the entries that have every word of the query.
func (tx *Tx) Search(query search.Query, filter EntryFilter) ([]Hit, error) {
	return bestFirst(tx.engine.score(tx, query, true, filter))
}

// SearchAny ranks the entries that have any word of the query.
func (tx *Tx) SearchAny(query search.Query, filter EntryFilter) ([]Hit, error) {
	return bestFirst(tx.engine.score(tx, query, false, filter))
}

// CountMatches counts the entries that match a clause, stopping at limit.
func (tx *Tx) CountMatches(clause search.Clause, limit int) (int, error) {
	return tx.engine.countMatches(tx, clause, limit)
}

func bestFirst(hits []Hit, err error) ([]Hit, error) {
	slices.SortFunc(hits, func(a, b Hit) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Compare(a.EntryNumber, b.EntryNumber)
	})
	return hits, err
}

// termWeight is what a term is worth in a column, when holders of all the entries have it there.
func termWeight(column int, holders, entries float64) float64 {
	if column == 0 {
		return search.Rarity(holders, entries) * search.TitleWeight
	}
	return search.Rarity(holders, entries)
}

// narrowMatches joins matches to their entries, if a filter needs that. The index is matched once, and then each entry is looked up.
func (tx *Tx) narrowMatches(c *conditions, filter EntryFilter, numberColumn string) (join string) {
	if filter == (EntryFilter{}) {
		return ""
	}
	c.within("e.node_path", filter.Path).ofKind("e.kind", filter.Kind)
	return tx.dialect.joinInOrder + "entries e ON e.number = " + numberColumn
}
