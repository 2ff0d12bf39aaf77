package app

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// listEntries gives the entries and then the sections, so a cursor that is a section's id is past all the entries.
func (s *Session) listEntries(ctx context.Context, p api.ListEntriesParams) (list api.EntryList, err error) {
	listed, err := s.listSections(ctx, p)
	if err != nil {
		return list, err
	}
	if knowledge.IsSectionID(p.Cursor) {
		at := slices.IndexFunc(listed, func(s api.FileSection) bool { return s.ID == p.Cursor })
		if at < 0 {
			return list, api.BadCursor(p.Cursor)
		}
		list.Entries, listed = []knowledge.Entry{}, listed[at+1:]
	} else if list, err = api.ListEntries.Call(ctx, s.Workspace, p); err != nil {
		return list, err
	}
	room := len(listed)
	if p.Limit > 0 {
		room = min(room, p.Limit-len(list.Entries))
	}
	list.Sections = listed[:room]
	if room < len(listed) && room > 0 {
		list.NextCursor = listed[room-1].ID
	} else if room < len(listed) {
		list.NextCursor = list.Entries[len(list.Entries)-1].ID
	}
	return list, nil
}

func (s *Session) listSections(ctx context.Context, p api.ListEntriesParams) ([]api.FileSection, error) {
	entries, err := s.allSections(ctx, p.Archived)
	listed := []api.FileSection{}
	for _, entry := range entries {
		place := cmp.Or(p.Path, knowledge.Root)
		isThere := entry.NodePath == place || (!p.Exact && place.Covers(entry.NodePath))
		// A file's own path is the natural way to ask for its sections.
		isThere = isThere || (!p.Exact && entry.Origin.File == place)
		if isThere && passes(entry, p.Kind, p.Flagged) {
			listed = append(listed, api.ListedSection(entry))
		}
	}
	return listed, err
}

func passes(entry knowledge.Entry, kind knowledge.Kind, onlyFlagged bool) bool {
	return (kind == "" || entry.Kind == kind) && (!onlyFlagged || entry.OpenTaskID() != "")
}

// allSections returns the sections in the files, or those that were deleted.
func (s *Session) allSections(ctx context.Context, archived bool) (entries []knowledge.Entry, err error) {
	if archived {
		deletions, err := s.library.Deleted(ctx)
		for _, deletion := range deletions {
			isListed := slices.ContainsFunc(entries, func(e knowledge.Entry) bool { return e.ID == deletion.SectionID() })
			if !isListed {
				entries = append(entries, deletion.Entry())
			}
		}
		return entries, err
	}
	files, err := s.library.Listing(ctx)
	for _, section := range sections.Of(files) {
		entries = append(entries, section.Entry())
	}
	return entries, err
}

// listChanges adds this worktree's edits to the recent versions. They are no part of the feed that a cursor follows.
func (s *Session) listChanges(ctx context.Context, p api.ChangesParams) (api.ChangeList, error) {
	list, err := api.ListChanges.Call(ctx, s.Workspace, p)
	if err != nil || !p.Recent {
		return list, err
	}
	edits, err := s.library.Edits()
	for _, edit := range slices.Backward(edits) {
		list.Changes = append(list.Changes, edit.Change())
	}
	if len(edits) > 0 {
		slices.SortStableFunc(list.Changes, func(a, b api.EntryChange) int { return b.CreatedAt.Compare(a.CreatedAt) })
	}
	if p.Limit > 0 {
		list.Changes = list.Changes[:min(p.Limit, len(list.Changes))]
	}
	return list, err
}
