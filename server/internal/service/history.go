package service

import (
	"cmp"
	"strconv"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// HistoryParams asks for an entry's versions without their content, or for one Version whole.
type HistoryParams struct {
	ID      string `json:"id"`
	Version *int   `json:"version,omitzero"`
	Page
}

func (p *HistoryParams) clean() error { return p.check() }

// History is a page of versions, newest first. Its cursor is the number of the last one shown.
type History struct {
	// Current is the entry as it stands, with its warnings.
	Current    knowledge.Entry     `json:"current"`
	Versions   []knowledge.Version `json:"versions"`
	NextCursor string              `json:"next_cursor,omitzero"`
	References
}

// AddWarnings implements Delivery.
func (h *History) AddWarnings(judge Judge) { judge.warn(&h.Current) }

func (u *unit) getHistory(p HistoryParams) (History, error) {
	current, err := u.getEntry(GetEntryParams{ID: p.ID})
	if err != nil {
		return History{}, err
	}
	history := History{Current: current.Entry, References: current.References}
	if p.Version != nil {
		version, err := u.version(current.Entry, *p.Version)
		history.Versions = []knowledge.Version{version}
		return history, err
	}
	before, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || before < 0 {
		return history, badCursor(p.Cursor)
	}
	versions, err := u.tx.Versions(current.ID, before, p.probe(), store.WithoutContent)
	history.Versions, history.NextCursor = cutPage(p.Page, versions, func(v knowledge.Version) string { return strconv.Itoa(v.Number) })
	return history, err
}

func (u *unit) version(entry knowledge.Entry, number int) (knowledge.Version, error) {
	version, found, err := u.tx.Version(entry.ID, number)
	if err == nil && !found {
		err = knowledge.Errorf(knowledge.NotFound, "Entry %s has no version %d. Its versions run from 1 to %d.", entry.ID, number, entry.Version)
	}
	return version, err
}

// ChangesParams follows the change feed from After. With Recent it asks for the latest
// versions instead, newest first; with neither, only for the feed's present cursor.
type ChangesParams struct {
	After  *int64 `json:"after,omitzero"`
	Recent bool   `json:"recent,omitzero"`
	Limit  int    `json:"limit,omitzero"`
}

// EntryChange is a row of the feed, beside its entry as it is now. A purged entry leaves those fields empty.
type EntryChange struct {
	knowledge.Change
	Kind     knowledge.Kind `json:"kind,omitzero"`
	Title    string         `json:"title,omitzero"`
	NodePath string         `json:"node_path,omitzero"`
}

// ChangeList is part of the feed. Cursor is the feed's end, which Changes stops short of when it reaches the limit.
type ChangeList struct {
	WorkspaceID string        `json:"workspace_id"`
	Changes     []EntryChange `json:"changes"`
	Cursor      int64         `json:"cursor"`
}

func (u *unit) listChanges(p ChangesParams) (ChangeList, error) {
	list := ChangeList{WorkspaceID: u.tx.WorkspaceID(), Changes: []EntryChange{}}
	var changes []knowledge.Change
	var err error
	switch list.Cursor, err = u.tx.ChangeCursor(); {
	case err != nil:
	case p.Recent:
		changes, err = u.tx.RecentVersions(p.Limit)
	case p.After != nil && *p.After < list.Cursor:
		changes, err = u.tx.ChangesAfter(*p.After, p.Limit)
	}
	if err != nil || len(changes) == 0 {
		return list, err
	}
	ids := make([]string, len(changes))
	for i, change := range changes {
		ids[i] = change.EntryID
	}
	entries, err := u.tx.EntriesByID(ids, store.WithoutContent)
	for _, change := range changes {
		entry := entries[change.EntryID]
		list.Changes = append(list.Changes, EntryChange{Change: change, Kind: entry.Kind, Title: entry.Title, NodePath: entry.NodePath})
	}
	return list, err
}
