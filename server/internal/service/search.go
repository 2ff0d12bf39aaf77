package service

import (
	"cmp"
	"slices"
	"strconv"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
	"freshet/server/internal/store"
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
	hits, err := u.tx.Search(query, store.EntryFilter{Path: p.Path, Kind: p.Kind})
	if err != nil {
		return result, err
	}
	hits = hits[min(offset, len(hits)):]
	hits, result.NextCursor = cutPage(p.Page, hits, func(store.Hit) string { return strconv.Itoa(offset + p.Limit) })
	entries, err := u.tx.EntriesByNumber(numbersOf(hits))
	if err != nil {
		return result, err
	}
	result.Entries = slices.Grow(result.Entries, len(hits))
	for _, hit := range hits {
		entry := entries[hit.EntryNumber]
		result.Entries = append(result.Entries, api.Match{Entry: entry, Snippet: query.Snippet(entry.Content)})
	}
	result.References, err = u.addTaskWarnings(entriesOf(result.Entries, func(m *api.Match) *knowledge.Entry { return &m.Entry })...)
	return result, err
}

func numbersOf(hits []store.Hit) []int64 {
	numbers := make([]int64, len(hits))
	for i, hit := range hits {
		numbers[i] = hit.EntryNumber
	}
	return numbers
}
