package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

func (u *unit) getHistory(p api.HistoryParams) (api.History, error) {
	current, err := u.getEntry(api.GetEntryParams{ID: p.ID})
	if err != nil {
		return api.History{}, err
	}
	history := api.History{Current: current.Entry, References: current.References}
	if p.Version != nil {
		version, err := u.version(current.Entry, *p.Version)
		history.Versions = []knowledge.Version{version}
		return history, err
	}
	versions, err := u.tx.Versions(current.ID, p.Before(), queryLimit(p.Limit), store.WithoutContent)
	history.Fill(p.Page, versions)
	return history, err
}

func (u *unit) version(entry knowledge.Entry, number int) (knowledge.Version, error) {
	version, found, err := u.tx.Version(entry.ID, number)
	if err == nil && !found {
		err = api.NoSuchVersion(entry, number)
	}
	return version, err
}

func (u *unit) listChanges(p api.ChangesParams) (api.ChangeList, error) {
	list := api.ChangeList{WorkspaceID: u.tx.WorkspaceID(), Changes: []api.EntryChange{}}
	cursor, err := u.tx.ChangeCursor()
	if err != nil {
		return list, err
	}
	list.Cursor = cursor
	var changes []knowledge.Change
	switch {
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
		list.Changes = append(list.Changes, api.EntryChange{Change: change, Kind: entry.Kind, Title: entry.Title, NodePath: entry.NodePath})
	}
	return list, err
}
