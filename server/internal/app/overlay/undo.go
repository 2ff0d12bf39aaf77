package overlay

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// write makes a planned change. The tasks of the repairs that it takes back reopen first,
// so that a crash between the two never leaves a task applied with its file unrepaired.
func (o *Overlay) write(ctx context.Context, change *sections.Change) error {
	for _, edit := range change.Edits {
		for _, refreshID := range edit.Reopens {
			_, err := api.ReopenRefresh.Call(api.WithRequestID(ctx, ""), o.store, api.ReopenParams{RefreshID: refreshID, Undone: true})
			// The task may be in a workspace that this checkout has left, or have gone with its entry.
			if code := knowledge.CodeOf(err); err != nil && code != knowledge.NotFound && code != knowledge.Conflict {
				return err
			}
		}
	}
	return change.Write(ctx)
}

func (o *Overlay) planRestore(change *sections.Change, deletion sections.Edit, p api.UpdateParams) error {
	if p.RevertTo != nil || p.Patch != (knowledge.Patch{}) || p.RefreshID != "" {
		return knowledge.Errorf(knowledge.InvalidArgs, "Restore the section first, and make other changes in a second call.")
	}
	_, err := change.Undo(deletion)
	return err
}

// planRevert gives a section the text of an earlier version, and reopens the tasks whose repairs that takes back.
func (o *Overlay) planRevert(ctx context.Context, change *sections.Change, w *write, number int) error {
	steps, err := o.library.History(ctx, w.section.Section, true)
	if err != nil {
		return err
	}
	earlier, err := o.version(ctx, steps, number)
	if err != nil {
		return err
	}
	var since []sections.Edit
	for _, step := range steps[number:] {
		if step.Edit != nil {
			since = append(since, *step.Edit)
		}
	}
	hasBase := w.guard.ExpectedVersionID != "" || w.guard.ExpectedVersion != 0
	if len(since) > 0 && steps[len(steps)-1].IsByHand() && !hasBase {
		return outdated(w.section)
	}
	var edit *sections.Edit
	if len(since) == 1 && since[0].After != nil && w.section.Origin.ReadsAs(&since[0].After.Origin) && takesBackTo(since[0], earlier) {
		edit, err = change.Undo(since[0])
	} else {
		edit, err = change.Update(w.section.Origin, revertPatch(w.section.Section, earlier))
	}
	if err != nil || edit == nil {
		return cmp.Or(err, o.permit(ctx, w, nil))
	}
	edit.Action, edit.RevertedTo, edit.Reopens = knowledge.Revert, number, nil
	for _, undone := range since {
		if undone.RefreshID != "" {
			edit.Reopens = append(edit.Reopens, undone.RefreshID)
		}
	}
	return o.permit(ctx, w, edit)
}

func takesBackTo(edit sections.Edit, version knowledge.Version) bool {
	return edit.Before != nil && edit.Before.Origin.ReadsAs(version.Origin)
}

// revertPatch has the content of an earlier version, and its own heading, which is not always its title.
func revertPatch(now knowledge.Section, earlier knowledge.Version) knowledge.Patch {
	patch := knowledge.Patch{Content: &earlier.Content}
	then, own := earlier.Origin.Heading, now.Origin.Heading
	if len(then) > 0 && len(own) > 0 && then[len(then)-1] != own[len(own)-1] {
		patch.Title = &then[len(then)-1]
	}
	return patch
}

// undoing is what some undo comes to in the files: edits to take back, of which some also changed imports.
type undoing struct {
	edits []sections.Edit
	// isOptional is set if the store is to go back even where a file cannot.
	isOptional bool
}

// undo takes back edits in the files, around the store's own undo, which reopens the tasks of imports.
func (o *Overlay) undo(ctx context.Context, u undoing, inStore func() error) (undone []knowledge.Entry, err error) {
	change := o.library.NewChange()
	var imports []sections.ImportEdit
	slices.SortFunc(u.edits, func(a, b sections.Edit) int { return b.Number - a.Number })
	for _, saved := range u.edits {
		edit, err := change.Undo(saved)
		switch {
		case err != nil && !u.isOptional:
			return nil, err
		case err == nil && saved.Import != nil:
			edit.Import = &sections.ImportEdit{ID: saved.Import.ID}
			imports = append(imports, *saved.Import)
		}
	}
	if err := inStore(); err != nil {
		return nil, err
	}
	if err := o.write(ctx, change); err != nil {
		return nil, err
	}
	for _, imported := range imports {
		if err := o.followAgain(ctx, imported); err != nil {
			return nil, err
		}
	}
	o.reread()
	for _, edit := range slices.Backward(change.Edits) {
		if edit.Import == nil && !slices.ContainsFunc(undone, func(e knowledge.Entry) bool { return e.ID == edit.SectionID() }) {
			undone = append(undone, o.written(ctx, *edit))
		}
	}
	return undone, nil
}

// followAgain gives an import that has its former text its former origin, so that it does not pass for edited.
func (o *Overlay) followAgain(ctx context.Context, former sections.ImportEdit) error {
	entry, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: former.ID})
	if err != nil || entry.Archived || knowledge.TextHash(entry.Content) != former.Origin.Hash {
		return err
	}
	_, err = api.UpdateEntry.Call(api.WithRequestID(ctx, ""), o.store, api.UpdateParams{ID: former.ID, Origin: &former.Origin})
	return err
}

// lockEdits takes the lock and returns the edits that can be undone, newest first. If there are none, it needs no lock.
func (o *Overlay) lockEdits(ctx context.Context) (edits []sections.Edit, unlock func(), err error) {
	if edits, err = o.library.Journal().Edits(); err != nil || len(edits) == 0 {
		return nil, func() {}, err
	}
	if unlock, err = o.lock(ctx); err != nil {
		return nil, func() {}, err
	}
	edits, err = o.library.Journal().Edits()
	return sections.NotUndone(edits), unlock, err
}

// repairsOf keeps the edits that also gave an import one of the versions after first, up to last.
func repairsOf(edits []sections.Edit, entryID string, first, last int) []sections.Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e sections.Edit) bool {
		return e.Import == nil || e.Import.ID != entryID || e.Import.Version <= first || e.Import.Version > last
	})
}

// revertStored reverts or restores an entry. The repairs that this takes back leave its file too, where that still has them.
func (o *Overlay) revertStored(
	ctx context.Context, stored knowledge.Entry, section *sections.Section, p api.UpdateParams,
) (result api.WriteResult, err error) {
	if p.Guard, err = storedGuard(section, p.Guard); err != nil {
		return result, err
	}
	edits, unlock, err := o.lockEdits(ctx)
	defer unlock()
	if err != nil {
		return result, err
	}
	repairs := repairsOf(edits, stored.ID, *cmp.Or(p.RevertTo, new(stored.Version-1)), stored.Version)
	_, err = o.undo(ctx, undoing{edits: repairs, isOptional: true}, func() (err error) {
		result, err = api.UpdateEntry.Call(ctx, o.store, p)
		return err
	})
	return result, err
}

func (o *Overlay) restoreEntries(ctx context.Context, p api.EntryIDs) (list api.EntryList, err error) {
	edits, unlock, err := o.lockEdits(ctx)
	defer unlock()
	if err != nil {
		return list, err
	}
	sectionIDs, entryIDs := o.splitIDs(ctx, p.IDs)
	u := undoing{isOptional: len(sectionIDs) == 0}
	var present []knowledge.Entry
	for _, id := range slices.Compact(slices.Sorted(slices.Values(sectionIDs))) {
		found, err := o.find(ctx, id)
		switch {
		case err != nil:
			return list, err
		case found.deletion == nil:
			present = append(present, found.live.Entry())
		default:
			u.edits = append(u.edits, *found.deletion)
		}
	}
	for i := 0; i < len(entryIDs) && len(edits) > 0; i++ {
		// If there is no such entry, the store says so.
		if entry, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: entryIDs[i]}); err == nil && entry.Archived {
			u.edits = append(u.edits, repairsOf(edits, entry.ID, entry.Version-1, entry.Version)...)
		}
	}
	undone, err := o.undo(ctx, u, func() (err error) {
		if len(entryIDs) > 0 || len(sectionIDs) == 0 {
			list, err = api.RestoreEntries.Call(ctx, o.store, api.EntryIDs{IDs: entryIDs})
		}
		return err
	})
	_ = o.follow(ctx, pointers(list.Entries)...) // the restore stands even if the files cannot be paired now
	list.Entries = slices.Concat(list.Entries, undone, present)
	return list, err
}

func (o *Overlay) undoChanges(ctx context.Context, p api.Spans) (list api.EntryList, err error) {
	edits, unlock, err := o.lockEdits(ctx)
	defer unlock()
	if err != nil {
		return list, err
	}
	var u undoing
	var stored api.Spans
	for _, span := range p.Spans {
		if !knowledge.IsSectionID(span.ID) {
			stored.Spans = append(stored.Spans, span)
			u.edits = append(u.edits, repairsOf(edits, span.ID, span.Before, span.After)...)
			continue
		}
		inSpan, err := o.editsIn(span)
		if err != nil {
			return list, err
		}
		u.edits = append(u.edits, inSpan...)
	}
	undone, err := o.undo(ctx, u, func() (err error) {
		if len(stored.Spans) > 0 || len(p.Spans) == 0 {
			list, err = api.UndoChanges.Call(ctx, o.store, stored)
		}
		return err
	})
	_ = o.follow(ctx, pointers(list.Entries)...) // the undo stands even if the files cannot be paired now
	list.Entries = append(list.Entries, undone...)
	return list, err
}

// editsIn returns the saved edits that made a run of a section's versions.
func (o *Overlay) editsIn(span api.Span) ([]sections.Edit, error) {
	edits, err := o.library.EditsOf(span.ID)
	if err != nil {
		return nil, err
	}
	var run []sections.Edit
	next := span.After
	for _, edit := range slices.Backward(edits) {
		if next > span.Before && edit.Version == next {
			run = append(run, edit)
			next--
		}
	}
	if len(run) > 0 && run[0].After == nil && slices.ContainsFunc(edits, func(e sections.Edit) bool { return e.Undoes == run[0].Number }) {
		// The section may have been edited and deleted again, and its older text must not come back instead.
		return nil, knowledge.Errorf(knowledge.Conflict, "That delete has been undone already, so nothing was changed.")
	}
	if next != span.Before || len(run) == 0 {
		return nil, knowledge.Errorf(knowledge.Conflict,
			"That change to the section was not made through Freshet in this worktree, so nothing was undone. "+
				"Choose a version to revert to.")
	}
	return run, nil
}
