package service

import (
	"cmp"
	"strconv"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	"freshet/server/internal/text/search"
)

func (u *unit) search(p api.SearchParams) (api.SearchResult, error) {
	result := api.SearchResult{Entries: []api.Match{}, Path: p.Path}
	offset, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || offset < 0 {
		return result, api.BadCursor(p.Cursor)
	}
	query := search.ParseTyped(p.Query, p.Partial)
	if len(query) == 0 {
		return result, nil
	}
	filter := store.EntryFilter{Path: p.Path, Kind: p.Kind}
	hits, err := u.tx.Search(query, filter)
	if err != nil {
		return result, err
	}
	if len(hits) == 0 && offset == 0 && len(query) > 1 {
		result.Near, result.References, err = u.near(query, filter)
		return result, err
	}
	hits = hits[min(offset, len(hits)):]
	hits, result.NextCursor = api.CutPage(p.Page, hits, func(store.Hit) string { return strconv.Itoa(offset + p.Limit) })
	matches, references, err := u.matches(query, hits)
	result.Entries, result.References = append(result.Entries, matches...), references
	return result, err
}

// near finds the best entries that have some of a query's rarer words.
func (u *unit) near(query search.Query, filter store.EntryFilter) ([]api.Match, api.References, error) {
	var hits []store.Hit
	rarest, err := u.rarestWords(query)
	if len(rarest) > 0 {
		hits, err = u.tx.SearchAny(rarest, filter)
	}
	if err != nil {
		return nil, api.References{}, err
	}
	return u.matches(query, hits[:min(len(hits), api.MostNear)])
}

func (u *unit) matches(query search.Query, hits []store.Hit) (matches []api.Match, references api.References, err error) {
	entries, err := u.tx.EntriesByNumber(numbersOf(hits))
	if err != nil {
		return nil, references, err
	}
	for _, hit := range hits {
		entry := entries[hit.EntryNumber]
		matches = append(matches, api.Match{Entry: entry, Snippet: query.Snippet(entry.Content)})
	}
	references, err = u.addTaskWarnings(entriesOf(matches, func(m *api.Match) *knowledge.Entry { return &m.Entry })...)
	return matches, references, err
}

func numbersOf(hits []store.Hit) []int64 {
	numbers := make([]int64, len(hits))
	for i, hit := range hits {
		numbers[i] = hit.EntryNumber
	}
	return numbers
}
