package service

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
	"freshet/server/internal/store"
)

const maxQueryBytes = 64 << 10

// SearchParams finds the live entries that have every word of Query.
type SearchParams struct {
	Query string         `json:"query"`
	Kind  knowledge.Kind `json:"kind,omitzero"`
	Path  string         `json:"path,omitzero"`
	// Partial lets the last word be unfinished, for search as you type.
	Partial bool `json:"partial,omitzero"`
	Page
}

func (p *SearchParams) clean() error {
	if len(p.Query) > maxQueryBytes {
		return knowledge.Errorf(knowledge.TooLarge, "The query is over the limit of 64 KiB. Search for a few words.")
	}
	return cmp.Or(cleanScope(&p.Path), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// Match is an entry that a search found.
type Match struct {
	knowledge.Entry
	Snippet string `json:"snippet"`
}

// SearchResult is a page of matches, best first. Its cursor is the number of matches before the next page.
type SearchResult struct {
	Entries    []Match `json:"entries"`
	Path       string  `json:"path,omitzero"`
	NextCursor string  `json:"next_cursor,omitzero"`
	References
}

// AddWarnings implements Delivery.
func (r *SearchResult) AddWarnings(judge Judge) {
	for i := range r.Entries {
		judge.warn(&r.Entries[i].Entry)
	}
}

func (u *unit) search(p SearchParams) (SearchResult, error) {
	result := SearchResult{Entries: []Match{}, Path: p.Path}
	offset, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || offset < 0 {
		return result, badCursor(p.Cursor)
	}
	query := search.Parse(p.Query)
	if len(query) == 0 {
		return result, nil
	}
	if p.Partial && !strings.HasSuffix(p.Query, " ") {
		query[len(query)-1].Prefix = true
	}
	hits, err := u.tx.Search(query, store.EntryFilter{Path: p.Path, Kind: p.Kind})
	if err != nil {
		return result, err
	}
	hits, result.NextCursor = cutPage(p.Page, hits[min(offset, len(hits)):], func(store.Hit) string { return strconv.Itoa(offset + p.Limit) })
	entries, err := u.tx.EntriesByNumber(numbersOf(hits))
	if err != nil {
		return result, err
	}
	result.Entries = slices.Grow(result.Entries, len(hits))
	for _, hit := range hits {
		entry := entries[hit.EntryNumber]
		result.Entries = append(result.Entries, Match{Entry: entry, Snippet: query.Snippet(entry.Content)})
	}
	result.References, err = u.warn(entriesOf(result.Entries, func(m *Match) *knowledge.Entry { return &m.Entry })...)
	return result, err
}

func numbersOf(hits []store.Hit) []int64 {
	numbers := make([]int64, len(hits))
	for i, hit := range hits {
		numbers[i] = hit.EntryNumber
	}
	return numbers
}
