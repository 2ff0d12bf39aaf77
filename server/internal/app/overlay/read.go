package overlay

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (o *Overlay) getEntry(ctx context.Context, p api.GetEntryParams) (result api.EntryResult, err error) {
	if !o.namesSection(ctx, p.ID) {
		if result, err = api.GetEntry.Call(ctx, o.store, p); err != nil {
			return result, err
		}
		return result, o.follow(ctx, &result.Entry)
	}
	_, result.Entry, err = o.readSection(ctx, p.ID)
	return result, err
}

// readSection waits for git, since the number of a version must not depend on how quickly that answers.
// It starts again if an edit is made meanwhile, which would give the old text the number of a later version.
func (o *Overlay) readSection(ctx context.Context, id string) (found target, entry knowledge.Entry, err error) {
	for {
		before, _ := o.library.Journal().Edits() // find reports one that cannot be read
		o.reread()
		if found, err = o.find(ctx, id); err != nil {
			return found, entry, err
		}
		entry, err = o.whole(ctx, found)
		if after, _ := o.library.Journal().Edits(); err != nil || len(after) == len(before) {
			return found, entry, cmp.Or(err, ctx.Err())
		}
	}
}

// listEntries gives the entries and then the sections, so a cursor that is a section's id is past all the entries.
func (o *Overlay) listEntries(ctx context.Context, p api.ListEntriesParams) (list api.EntryList, err error) {
	listed, err := o.listSections(ctx, p)
	if err != nil {
		return list, err
	}
	if knowledge.IsSectionID(p.Cursor) {
		at := slices.IndexFunc(listed, func(s api.FileSection) bool { return s.ID == p.Cursor })
		if at < 0 {
			return list, api.BadCursor(p.Cursor)
		}
		list.Entries, listed = []knowledge.Entry{}, listed[at+1:]
	} else if list, err = api.ListEntries.Call(ctx, o.store, p); err != nil {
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
	return list, o.follow(ctx, pointers(list.Entries)...)
}

func (o *Overlay) listSections(ctx context.Context, p api.ListEntriesParams) ([]api.FileSection, error) {
	entries, err := o.allSections(ctx, p.Archived)
	listed := []api.FileSection{}
	for _, entry := range entries {
		place := cmp.Or(p.Path, knowledge.Root)
		isThere := entry.NodePath == place || (!p.Exact && place.Covers(entry.NodePath))
		// A file's own path is the natural way to ask for its sections.
		isThere = isThere || (!p.Exact && entry.Origin.File == place)
		isFromFile := p.OriginFile == "" || p.OriginFile == entry.Origin.File
		if isThere && isFromFile && passes(entry, p.Kind, p.Flagged) {
			listed = append(listed, api.ListedSection(entry))
		}
	}
	return listed, err
}

func passes(entry knowledge.Entry, kind knowledge.Kind, onlyFlagged bool) bool {
	return (kind == "" || entry.Kind == kind) && (!onlyFlagged || entry.OpenTaskID() != "")
}

// allSections returns the sections that stand alone, or those that were deleted.
func (o *Overlay) allSections(ctx context.Context, archived bool) (entries []knowledge.Entry, err error) {
	if archived {
		deletions, err := o.library.Deleted(ctx)
		for _, deletion := range deletions {
			isListed := slices.ContainsFunc(entries, func(e knowledge.Entry) bool { return e.ID == deletion.SectionID() })
			if !isListed && deletion.Import == nil {
				entries = append(entries, deletion.Entry())
			}
		}
		return entries, err
	}
	files, err := o.library.All(ctx)
	for _, section := range sections.Of(files) {
		if section.StandsAlone() {
			entries = append(entries, section.Entry())
		}
	}
	return entries, err
}

func (o *Overlay) getHistory(ctx context.Context, p api.HistoryParams) (history api.History, err error) {
	if !o.namesSection(ctx, p.ID) {
		if history, err = api.GetHistory.Call(ctx, o.store, p); err != nil {
			return history, err
		}
		return history, o.follow(ctx, &history.Current)
	}
	var found target
	if found, history.Current, err = o.readSection(ctx, p.ID); err != nil {
		return history, err
	}
	steps, err := o.library.History(ctx, found.section(), found.live != nil)
	if err != nil {
		return history, err
	}
	if p.Version != nil {
		version, err := o.version(ctx, steps, *p.Version)
		history.Versions = []knowledge.Version{version}
		return history, err
	}
	before, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || before < 0 {
		return history, api.BadCursor(p.Cursor)
	}
	history.Versions = []knowledge.Version{}
	for _, step := range slices.Backward(steps) {
		if before > 0 && step.Number >= before {
			continue
		}
		if p.Limit > 0 && len(history.Versions) == p.Limit {
			history.NextCursor = strconv.Itoa(step.Number + 1)
			break
		}
		step.Content = ""
		history.Versions = append(history.Versions, step.Version)
	}
	return history, nil
}

func (o *Overlay) version(ctx context.Context, steps []sections.Step, number int) (knowledge.Version, error) {
	if number < 1 || number > len(steps) {
		return knowledge.Version{}, knowledge.Errorf(knowledge.NotFound,
			"Section %s has no version %d. Its versions run from 1 to %d.", steps[0].EntryID, number, len(steps))
	}
	return o.library.Whole(ctx, steps[number-1])
}

// listChanges adds this worktree's edits to the recent versions. They are no part of the feed that a cursor follows.
func (o *Overlay) listChanges(ctx context.Context, p api.ChangesParams) (api.ChangeList, error) {
	list, err := api.ListChanges.Call(ctx, o.store, p)
	if err != nil || !p.Recent {
		return list, err
	}
	edits, err := o.library.Journal().Edits()
	for _, edit := range slices.Backward(edits) {
		if edit.Import == nil {
			list.Changes = append(list.Changes, edit.Change())
		}
	}
	if len(edits) > 0 {
		slices.SortStableFunc(list.Changes, func(a, b api.EntryChange) int { return b.CreatedAt.Compare(a.CreatedAt) })
	}
	if p.Limit > 0 {
		list.Changes = list.Changes[:min(p.Limit, len(list.Changes))]
	}
	return list, err
}
