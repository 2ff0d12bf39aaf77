package app

import (
	"cmp"
	"context"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Texts is one owner of texts: the store, whose texts are entries, or the checkout, whose texts are sections.
// An operation picks the owner by the id, once.
type Texts interface {
	Get(context.Context, api.GetEntryParams) (api.EntryResult, error)
	History(context.Context, api.HistoryParams) (api.History, error)
	Create(context.Context, api.CreateParams) (api.WriteResult, error)
	Update(context.Context, api.UpdateParams) (api.WriteResult, error)
	Delete(context.Context, api.DeleteParams) (api.Planned, error)
	Restore(ctx context.Context, ids []string) (api.Planned, error)
	Undo(context.Context, []api.Span) (api.Planned, error)
}

func (s *Session) entries() Texts  { return storedTexts{s.Workspace} }
func (s *Session) sections() Texts { return sections.Texts{Library: s.library} }

// namesSection reports whether an id is to be looked for in the files. As with an entry's, only a person may shorten it.
func (s *Session) namesSection(ctx context.Context, id string) bool {
	id = strings.ToLower(strings.TrimSpace(id))
	if knowledge.IsSectionID(id) || !knowledge.StartsSectionID(id) || !s.Workspace.IsPerson() {
		return knowledge.IsSectionID(id)
	}
	// An id that was written by hand, such as "idea", may start as a section's does.
	_, err := api.GetEntry.Call(ctx, s.Workspace, api.GetEntryParams{ID: id})
	return err != nil
}

func (s *Session) ownerOf(ctx context.Context, id string) Texts {
	if s.namesSection(ctx, id) {
		return s.sections()
	}
	return s.entries()
}

// byOwner splits a request's items into those for the store and those for the files.
func byOwner[T any](ctx context.Context, s *Session, items []T, idOf func(T) string) (stored, inFiles []T) {
	for _, item := range items {
		if s.namesSection(ctx, idOf(item)) {
			inFiles = append(inFiles, item)
		} else {
			stored = append(stored, item)
		}
	}
	return stored, inFiles
}

func itself(id string) string { return id }

// changeBoth has each owner plan its part, so that every file is known to take its change before the store makes its own.
func changeBoth[T any](s *Session, stored, inFiles []T, plan func(Texts, []T) (api.Planned, error)) (all api.EntryList, err error) {
	var plans []api.Planned
	add := func(owner Texts, items []T) {
		planned, planErr := plan(owner, items)
		plans, err = append(plans, planned), cmp.Or(err, planErr)
	}
	// It is for the store to refuse a request that names nothing.
	if len(stored) > 0 || len(inFiles) == 0 {
		add(s.entries(), stored)
	}
	if len(inFiles) > 0 {
		add(s.sections(), inFiles)
	}
	for i := 0; i < len(plans) && err == nil; i++ {
		var made api.EntryList
		made, err = plans[i]()
		all.Entries, all.VisibleTo = append(all.Entries, made.Entries...), made.VisibleTo
		all.Dismissed = append(all.Dismissed, made.Dismissed...)
	}
	return all, err
}

// storedTexts is the Texts of a workspace. Each call is one transaction, so there is nothing to plan.
type storedTexts struct{ store api.Caller }

func (t storedTexts) Get(ctx context.Context, p api.GetEntryParams) (api.EntryResult, error) {
	return api.GetEntry.Call(ctx, t.store, p)
}

func (t storedTexts) History(ctx context.Context, p api.HistoryParams) (api.History, error) {
	return api.GetHistory.Call(ctx, t.store, p)
}

func (t storedTexts) Create(ctx context.Context, p api.CreateParams) (api.WriteResult, error) {
	return api.CreateEntry.Call(ctx, t.store, p)
}

func (t storedTexts) Update(ctx context.Context, p api.UpdateParams) (api.WriteResult, error) {
	return api.UpdateEntry.Call(ctx, t.store, p)
}

func (t storedTexts) Delete(ctx context.Context, p api.DeleteParams) (api.Planned, error) {
	p.Shown = nil
	return func() (api.EntryList, error) { return api.DeleteEntries.Call(ctx, t.store, p) }, nil
}

func (t storedTexts) Restore(ctx context.Context, ids []string) (api.Planned, error) {
	return func() (api.EntryList, error) { return api.RestoreEntries.Call(ctx, t.store, api.EntryIDs{IDs: ids}) }, nil
}

func (t storedTexts) Undo(ctx context.Context, spans []api.Span) (api.Planned, error) {
	return func() (api.EntryList, error) { return api.UndoChanges.Call(ctx, t.store, api.Spans{Spans: spans}) }, nil
}
