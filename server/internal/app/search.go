package app

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/search"
)

// search pages through two rankings side by side: the store's, and that of the checkout's sections.
func (s *Session) search(ctx context.Context, p api.SearchParams) (result api.SearchResult, err error) {
	cursor, err := api.ParseSearchCursor(p.Cursor)
	if err != nil {
		return result, err
	}
	files, err := s.library.Listing(ctx)
	if err != nil {
		return result, err
	}
	p.Cursor = strconv.Itoa(cursor.Stored)
	if result, err = api.Search.Call(ctx, s.Workspace, p); err != nil {
		return result, err
	}
	storeHasMore := result.NextCursor != ""
	query, inFiles := search.ParseTyped(p.Query, p.Partial), searchable(files, p)
	found := best(query, inFiles, func(s search.Score) bool { return s.HasAll })
	storedNear := result.Near
	result.Near = nil
	if len(found)+len(result.Entries) == 0 && !storeHasMore && cursor == (api.SearchCursor{}) {
		result.Near = near(query, inFiles, storedNear)
	}
	found = found[min(cursor.InFiles, len(found)):]
	page := found
	if p.Limit > 0 {
		page = found[:min(len(found), p.Limit-len(result.Entries))]
	}
	result.Sections = []api.FileSection{}
	for _, match := range page {
		section := api.ListedSection(match.Entry)
		section.Snippet = match.Snippet
		result.Sections = append(result.Sections, section)
	}
	result.NextCursor = ""
	if storeHasMore || len(page) < len(found) {
		result.NextCursor = api.SearchCursor{Stored: cursor.Stored + len(result.Entries), InFiles: cursor.InFiles + len(page)}.String()
	}
	return result, nil
}

// searchable returns the sections that pass a search's filters.
func searchable(files []*sections.File, p api.SearchParams) (entries []knowledge.Entry) {
	for _, section := range sections.Of(files) {
		entry := section.Entry()
		if passes(entry, p.Kind, false) && isAbout(entry, cmp.Or(p.Path, knowledge.Root)) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// isAbout reports whether a section is at or below a path, or its globs reach there. A rule file's place is the root, whatever it is for.
func isAbout(entry knowledge.Entry, path knowledge.Path) bool {
	return path.Covers(entry.NodePath) || slices.ContainsFunc(entry.Globs, func(glob string) bool {
		start, _ := doublestar.SplitPattern(glob)
		folder := knowledge.Root.Join(start)
		return path.Covers(folder) || folder.Covers(path)
	})
}

// near ranks the store's near matches among the sections.
func near(query search.Query, inFiles []knowledge.Entry, stored []api.Match) []api.Match {
	for _, match := range stored {
		inFiles = append(inFiles, match.Entry)
	}
	matches := best(query, inFiles, func(s search.Score) bool { return s.Value > 0 })
	return matches[:min(len(matches), api.MostNear)]
}

// best returns the entries whose scores pass a test, best first.
func best(query search.Query, entries []knowledge.Entry, isMatch func(search.Score) bool) (matches []api.Match) {
	texts := make([]search.Text, len(entries))
	for i, entry := range entries {
		texts[i] = search.Text{Title: entry.Title, Body: entry.Description + "\n" + entry.Content}
	}
	scores := map[string]float64{}
	for i, score := range query.Score(texts) {
		if isMatch(score) {
			scores[entries[i].ID] = score.Value
			matches = append(matches, api.Match{Entry: entries[i], Snippet: query.Snippet(entries[i].Content)})
		}
	}
	slices.SortStableFunc(matches, func(a, b api.Match) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	return matches
}
