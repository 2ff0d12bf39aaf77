package overlay

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
	"freshet/server/internal/sections"
)

// search pages through two rankings side by side: the store's, and that of the checkout's sections and the imports that follow them.
func (o *Overlay) search(ctx context.Context, p api.SearchParams) (result api.SearchResult, err error) {
	cursor, err := api.ParseSearchCursor(p.Cursor)
	if err != nil {
		return result, err
	}
	files, err := o.library.All(ctx)
	if err != nil {
		return result, err
	}
	p.Cursor = strconv.Itoa(cursor.Stored)
	if result, err = api.Search.Call(ctx, o.store, p); err != nil {
		return result, err
	}
	storeHasMore := result.NextCursor != ""
	var stored []knowledge.Entry
	for _, match := range result.Entries {
		stored = append(stored, match.Entry)
	}
	if err := o.library.Locate(ctx, stored...); err != nil {
		return result, err
	}
	result.Entries = slices.DeleteFunc(result.Entries, func(m api.Match) bool {
		// An import from a file that no assistant reads is found by its stored text.
		section := o.library.Followed(m.ID)
		return (section != nil && slices.Contains(files, section.File)) || o.library.Standing(m.ID) == sections.NotYet
	})
	for i := range result.Entries {
		if err := o.follow(ctx, &result.Entries[i].Entry); err != nil {
			return result, err
		}
	}
	found := searchFiles(files, p)
	found = found[min(cursor.InFiles, len(found)):]
	page := found
	if p.Limit > 0 {
		page = found[:min(len(found), p.Limit-len(result.Entries))]
	}
	result.Sections = []api.FileSection{}
	for _, match := range page {
		if !match.IsSection() {
			result.Entries = append(result.Entries, match)
			continue
		}
		section := api.ListedSection(match.Entry)
		section.Snippet = match.Snippet
		result.Sections = append(result.Sections, section)
	}
	result.NextCursor = ""
	if storeHasMore || len(page) < len(found) {
		result.NextCursor = api.SearchCursor{Stored: cursor.Stored + len(stored), InFiles: cursor.InFiles + len(page)}.String()
	}
	return result, nil
}

// searchFiles returns the sections and their followers that have every word, best first.
func searchFiles(files []*sections.File, p api.SearchParams) (matches []api.Match) {
	query := search.ParseTyped(p.Query, p.Partial)
	var entries []knowledge.Entry
	var texts []search.Text
	for _, section := range sections.Of(files) {
		entry := section.Delivered()
		isDelivered := section.StandsAlone() || section.IsFollowed
		if isDelivered && passes(entry, p.Kind, false) && cmp.Or(p.Path, knowledge.Root).Covers(entry.NodePath) {
			entries = append(entries, entry)
			texts = append(texts, search.Text{Title: entry.Title, Body: entry.Description + "\n" + entry.Content})
		}
	}
	scores := map[string]float64{}
	for i, score := range query.Score(texts) {
		if score.HasAll {
			scores[entries[i].ID] = score.Value
			matches = append(matches, api.Match{Entry: entries[i], Snippet: query.Snippet(entries[i].Content)})
		}
	}
	slices.SortStableFunc(matches, func(a, b api.Match) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	return matches
}
