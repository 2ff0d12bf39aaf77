package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// GetEntryParams names one entry. Kind, when given, must be its kind.
type GetEntryParams struct {
	ID   string         `json:"id"`
	Kind knowledge.Kind `json:"kind,omitzero"`
}

// EntryResult is one entry.
type EntryResult struct {
	knowledge.Entry
	References
}

// AddWarnings implements Delivery.
func (r *EntryResult) AddWarnings(judge Judge) { judge.warn(&r.Entry) }

func (u *unit) getEntry(p GetEntryParams) (EntryResult, error) {
	entry, err := u.entry(p.ID, p.Kind)
	if err != nil {
		return EntryResult{}, err
	}
	return u.deliver(entry)
}

func (u *unit) deliver(entry knowledge.Entry) (result EntryResult, err error) {
	result.Entry = entry
	result.References, err = u.warn(&result.Entry)
	return result, err
}

// ListEntriesParams chooses the entries at or below Path, or with Exact only those at it.
type ListEntriesParams struct {
	Path     string         `json:"path,omitzero"`
	Exact    bool           `json:"exact,omitzero"`
	Kind     knowledge.Kind `json:"kind,omitzero"`
	Archived bool           `json:"archived,omitzero"`
	Flagged  bool           `json:"flagged,omitzero"`
	// OriginFile keeps the entries imported from that file.
	OriginFile string `json:"origin_file,omitzero"`
	Page
}

func (p *ListEntriesParams) clean() error {
	return cmp.Or(cleanScope(&p.Path), cleanScope(&p.OriginFile), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// EntryList is a page of entries.
type EntryList struct {
	Entries    []knowledge.Entry `json:"entries"`
	NextCursor string            `json:"next_cursor,omitzero"`
	References
}

// AddWarnings implements Delivery.
func (l *EntryList) AddWarnings(judge Judge) {
	for i := range l.Entries {
		judge.warn(&l.Entries[i])
	}
}

func (u *unit) listEntries(p ListEntriesParams) (EntryList, error) {
	if err := checkCursor(p.Cursor, u.tx.EntryIDs); err != nil {
		return EntryList{}, err
	}
	filter := store.EntryFilter{
		Path: cmp.Or(p.Path, knowledge.Root), Exact: p.Exact, Kind: p.Kind, Archived: p.Archived, Flagged: p.Flagged, OriginFile: p.OriginFile,
	}
	entries, err := u.tx.Entries(filter, p.Cursor, p.probe())
	if err != nil {
		return EntryList{}, err
	}
	entries, next := cutPage(p.Page, entries, func(e knowledge.Entry) string { return e.ID })
	list, err := u.deliverAll(entries)
	list.NextCursor = next
	return list, err
}

func (u *unit) deliverAll(entries []knowledge.Entry) (EntryList, error) {
	references, err := u.warn(entriesOf(entries, func(e *knowledge.Entry) *knowledge.Entry { return e })...)
	return EntryList{Entries: entries, References: references}, err
}
