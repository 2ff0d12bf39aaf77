package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

func (u *unit) getEntry(p api.GetEntryParams) (api.EntryResult, error) {
	entry, err := u.entry(p.ID, p.Kind)
	if err != nil {
		return api.EntryResult{}, err
	}
	return u.entryResult(entry)
}

func (u *unit) entryResult(entry knowledge.Entry) (result api.EntryResult, err error) {
	result.Entry = entry
	result.References, err = u.addTaskWarnings(&result.Entry)
	return result, err
}

func (u *unit) listEntries(p api.ListEntriesParams) (api.EntryList, error) {
	if err := checkCursor(p.Cursor, u.tx.EntryIDs); err != nil {
		return api.EntryList{}, err
	}
	filter := store.EntryFilter{
		Path: cmp.Or(p.Path, knowledge.Root), Exact: p.Exact, Kind: p.Kind, Archived: p.Archived,
		Flagged: p.Flagged,
	}
	entries, err := u.tx.Entries(filter, p.Cursor, queryLimit(p.Limit))
	if err != nil {
		return api.EntryList{}, err
	}
	entries, next := api.CutPage(p.Page, entries, func(e knowledge.Entry) string { return e.ID })
	list, err := u.entryList(entries)
	list.NextCursor = next
	return list, err
}

func (u *unit) entryList(entries []knowledge.Entry) (api.EntryList, error) {
	references, err := u.addTaskWarnings(entriesOf(entries, func(e *knowledge.Entry) *knowledge.Entry { return e })...)
	return api.EntryList{Entries: entries, References: references}, err
}
