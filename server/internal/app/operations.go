package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

type handler func(s *Session, ctx context.Context, params any) (any, error)

// handlers has the operations that a checkout has a part in. The others go straight to the workspace.
var handlers = map[*api.Operation]handler{}

// handle has the compiler check that a method takes and returns what its operation declares.
func handle[P, R any](op api.Op[P, R], run func(*Session, context.Context, P) (R, error)) {
	handlers[op.Operation] = func(s *Session, ctx context.Context, params any) (any, error) {
		result, err := run(s, ctx, *params.(*P))
		return &result, err
	}
}

func init() {
	handle(api.GetEntry, (*Session).getEntry)
	handle(api.ListEntries, (*Session).listEntries)
	handle(api.ListNodes, (*Session).listNodes)
	handle(api.Search, (*Session).search)
	handle(api.GatherContext, (*Session).gatherContext)
	handle(api.GetHistory, (*Session).getHistory)
	handle(api.ListChanges, (*Session).listChanges)
	handle(api.CreateEntry, (*Session).createEntry)
	handle(api.UpdateEntry, (*Session).updateEntry)
	handle(api.MoveEntries, (*Session).moveEntries)
	handle(api.DeleteEntries, (*Session).deleteEntries)
	handle(api.RestoreEntries, (*Session).restoreEntries)
	handle(api.UndoChanges, (*Session).undoChanges)
	handle(api.PurgeEntries, (*Session).purgeEntries)
	handle(api.GetRefresh, (*Session).getRefresh)
	handle(api.ListRefreshes, (*Session).listRefreshes)
	handle(api.RequestRefresh, (*Session).requestRefresh)
	handle(api.ClaimRefresh, (*Session).claimRefresh)
	handle(api.ResolveRefresh, (*Session).resolveRefresh)
	handle(api.ReopenRefresh, (*Session).reopenRefresh)
}

// Do implements api.Caller. It adds what only a checkout knows: its sections, and the warnings that its files and history give.
func (s *Session) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	result, err := s.run(ctx, op, params)
	if delivered, ok := result.(api.Delivery); ok && err == nil {
		s.library.Wait = s.wait
		s.Pipeline.Warn(ctx, s.library, delivered)
	}
	s.library.Wait = nil
	return result, err
}

func (s *Session) run(ctx context.Context, op *api.Operation, params any) (any, error) {
	switch {
	case op == api.RequestRefresh.Operation:
		defer s.startWriting()()
	case op.Writes:
		if concernsTask(params) {
			s.Workspace.NeedServer()
		}
		defer s.startWriting()()
	case op != api.GetHistory.Operation:
		s.library.Wait = s.wait
	}
	run, isHandled := handlers[op]
	if !isHandled {
		return s.Workspace.Do(ctx, op, params)
	}
	// A folder that is no checkout is not searched for files.
	if _, err := s.Workspace.ID(ctx); err != nil {
		return nil, err
	}
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	return run(s, ctx, params)
}

// concernsTask reports whether a write decides about a task, which it must not do on the word of a team's copy.
// Any other asks the store before it writes a file, if it needs the store at all.
func concernsTask(params any) bool {
	switch p := params.(type) {
	case *api.UpdateParams:
		return p.RefreshID != ""
	case *api.DeleteParams:
		return p.RefreshID != ""
	case *api.ClaimParams, *api.ResolveParams, *api.ReopenParams:
		return true
	}
	return false
}

// startWriting has a write start from the files as they are now, and later reads from those that it leaves.
func (s *Session) startWriting() (end func()) {
	s.library.Forget()
	return func() {
		s.library.Unlock()
		s.library.Forget()
	}
}

func (s *Session) getEntry(ctx context.Context, p api.GetEntryParams) (api.EntryResult, error) {
	result, err := s.ownerOf(ctx, p.ID).Get(ctx, p)
	if err == nil && !s.Workspace.IsPerson() {
		s.NoteDelivered([]string{result.ID})
	}
	return result, err
}

func (s *Session) getHistory(ctx context.Context, p api.HistoryParams) (api.History, error) {
	return s.ownerOf(ctx, p.ID).History(ctx, p)
}

func (s *Session) createEntry(ctx context.Context, p api.CreateParams) (api.WriteResult, error) {
	owner, cites := s.entries(), p.Cites
	if p.Cites = nil; p.File != "" {
		owner = s.sections()
	}
	return s.writeCited(ctx, cites, func() (api.WriteResult, error) { return owner.Create(ctx, p) })
}

func (s *Session) updateEntry(ctx context.Context, p api.UpdateParams) (api.WriteResult, error) {
	cites := p.Cites
	p.Seen, p.Cites = nil, nil
	result, err := s.writeCited(ctx, cites, func() (api.WriteResult, error) { return s.ownerOf(ctx, p.ID).Update(ctx, p) })
	if err == nil && p.RefreshID != "" {
		result.Notes = append(result.Notes, s.stillFalse(ctx, result.Entry)...)
	}
	if err == nil && p.Restore && result.Changed {
		restored := []knowledge.Entry{result.Entry}
		result.Notes = append(result.Notes, s.takeBackMoves(ctx, restored)...)
		result.Entry = restored[0]
	}
	return result, err
}

func (s *Session) deleteEntries(ctx context.Context, p api.DeleteParams) (api.EntryList, error) {
	p.Seen = nil
	stored, inFiles := byOwner(ctx, s, p.IDs, itself)
	return changeBoth(s, stored, inFiles, func(owner Texts, ids []string) (api.Planned, error) {
		p.IDs = ids
		return owner.Delete(ctx, p)
	})
}

func (s *Session) restoreEntries(ctx context.Context, p api.EntryIDs) (api.EntryList, error) {
	stored, inFiles := byOwner(ctx, s, p.IDs, itself)
	list, err := changeBoth(s, stored, inFiles, func(owner Texts, ids []string) (api.Planned, error) { return owner.Restore(ctx, ids) })
	if err == nil {
		list.Notes = append(s.takeBackMoves(ctx, list.Entries), s.equalTitles(ctx, list.Entries)...)
	}
	return list, err
}

func (s *Session) undoChanges(ctx context.Context, p api.Spans) (api.EntryList, error) {
	stored, inFiles := byOwner(ctx, s, p.Spans, func(span api.Span) string { return span.ID })
	list, err := changeBoth(s, stored, inFiles, func(owner Texts, spans []api.Span) (api.Planned, error) { return owner.Undo(ctx, spans) })
	if err == nil {
		list.Notes = s.equalTitles(ctx, list.Entries)
	}
	return list, err
}

// equalTitles names the entries that have come back beside another of their title. Taking a change back is never refused for that.
func (s *Session) equalTitles(ctx context.Context, back []knowledge.Entry) (notes []string) {
	neighbours := map[knowledge.Path][]knowledge.Entry{}
	for _, entry := range back {
		if entry.Archived || entry.IsSection() {
			continue
		}
		if neighbours[entry.NodePath] == nil {
			list, _ := api.ListEntries.Call(ctx, s.Workspace, api.ListEntriesParams{Path: entry.NodePath, Exact: true}) // the change stands
			neighbours[entry.NodePath] = list.Entries
		}
		isEqual := func(other knowledge.Entry) bool {
			return other.ID != entry.ID && other.Kind == entry.Kind && knowledge.TitleKey(other.Title) == knowledge.TitleKey(entry.Title)
		}
		if slices.ContainsFunc(neighbours[entry.NodePath], isEqual) {
			notes = append(notes, fmt.Sprintf("%s now has more than one %s titled %s. Rename one.",
				entry.NodePath, entry.Kind, knowledge.Quote(entry.Title)))
		}
	}
	return slices.Compact(notes)
}

func (s *Session) moveEntries(ctx context.Context, p api.MoveParams) (api.Spans, error) {
	if slices.ContainsFunc(p.IDs, knowledge.IsSectionID) {
		return api.Spans{}, knowledge.Errorf(knowledge.InvalidArgs,
			"A section applies where its file is, so nothing was moved. Move the text to an instruction file in that folder.")
	}
	return api.MoveEntries.Call(ctx, s.Workspace, p)
}

// purgeEntries destroys archived entries, and the saved edits of sections. No file is touched.
func (s *Session) purgeEntries(ctx context.Context, p api.PurgeParams) (purged api.Purged, err error) {
	stored, inFiles := byOwner(ctx, s, p.IDs, itself)
	if len(inFiles) > 0 && (!s.Workspace.IsPerson() || !p.Confirmed) {
		return purged, api.ErrUnconfirmedPurge
	}
	doomed, sectionIDs, err := s.library.EditsToPurge(ctx, inFiles)
	if err != nil {
		return purged, err
	}
	if p.IDs = stored; len(stored) > 0 || len(inFiles) == 0 {
		if purged, err = api.PurgeEntries.Call(ctx, s.Workspace, p); err != nil {
			return purged, err
		}
	}
	err = s.library.Purge(ctx, doomed, purged.IDs)
	purged.IDs = append(purged.IDs, sectionIDs...)
	return purged, cmp.Or(err, s.Home.EraseCache(s.Checkout))
}
