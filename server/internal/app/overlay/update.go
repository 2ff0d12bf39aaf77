package overlay

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (o *Overlay) updateEntry(ctx context.Context, p api.UpdateParams) (api.WriteResult, error) {
	p.Seen = nil
	if o.namesSection(ctx, p.ID) {
		return o.updateSection(ctx, p)
	}
	stored, section, err := o.followedBy(ctx, p.ID, p.Kind)
	if err != nil {
		return api.WriteResult{}, err
	}
	var result api.WriteResult
	switch {
	case p.RevertTo != nil || (p.Restore && stored.Archived):
		result, err = o.revertStored(ctx, stored, section, p)
	case section == nil:
		result, err = api.UpdateEntry.Call(ctx, o.store, p)
	case p.RefreshID != "" && (p.Content != nil || p.ContentEdit != nil):
		result, err = o.repairFollower(ctx, section, p)
	default:
		result, err = o.updateFollower(ctx, section, p)
	}
	if err == nil {
		o.followAfterWrite(ctx, &result.Entry)
	}
	return result, err
}

func (o *Overlay) updateSection(ctx context.Context, p api.UpdateParams) (result api.WriteResult, err error) {
	unlock, err := o.lock(ctx)
	if err != nil {
		return result, err
	}
	defer unlock()
	w, found, err := o.aim(ctx, p.ID, p.Guard)
	if err != nil {
		return result, err
	}
	change := o.library.NewChange()
	switch {
	case p.Restore && found.deletion != nil:
		err = o.planRestore(change, *found.deletion, p)
	case found.live == nil:
		err = found.checkLive()
	case p.RevertTo != nil:
		err = o.planRevert(ctx, change, &w, *p.RevertTo)
	default:
		w.replacesContent = p.Content != nil
		if _, err = change.Update(found.live.Origin, p.Patch); err == nil {
			err = o.permit(ctx, &w, change.Last())
		}
	}
	if err != nil {
		return result, err
	}
	if err := o.write(ctx, change); err != nil {
		return result, err
	}
	if result.Repaired, err = o.finish(ctx, w, change.Last(), knowledge.Patch{}); err != nil {
		return result, err
	}
	result.Changed = change.Last() != nil
	if !result.Changed {
		result.Entry, err = o.whole(ctx, found)
		return result, err
	}
	o.reread()
	result.Entry = o.written(ctx, *change.Last())
	return result, nil
}

// written returns a section as an edit left it, with the warnings of its tasks if the file has it so.
func (o *Overlay) written(ctx context.Context, edit sections.Edit) knowledge.Entry {
	entry := edit.Entry()
	_, _ = o.library.File(ctx, entry.Origin.File, entry.NodePath) // the edit stands whether or not its tasks can be read
	if section := o.library.Paired(entry.ID); section != nil && !entry.Archived {
		entry.Line, entry.Warnings = section.Line, section.Entry().Warnings
	}
	return entry
}

// repairFollower writes the text of a repair into the file, and then all of it into the store.
func (o *Overlay) repairFollower(ctx context.Context, section *sections.Section, p api.UpdateParams) (result api.WriteResult, err error) {
	unlock, err := o.lock(ctx)
	if err != nil {
		return result, err
	}
	defer unlock()
	w, _, err := o.aim(ctx, section.ID(), p.Guard)
	if err != nil {
		return result, err
	}
	fields, err := p.Apply(w.section.Delivered().Fields)
	if err != nil {
		return result, err
	}
	inFile, rest := knowledge.Patch{Content: p.Content, ContentEdit: p.ContentEdit}, p.Patch
	rest.Content, rest.ContentEdit = nil, nil
	if fields.Title != w.section.Delivered().Title && len(w.section.Origin.Heading) > 0 {
		inFile.Title, rest.Title = p.Title, nil
	}
	change := o.library.NewChange()
	edit, err := change.Update(w.section.Origin, inFile)
	if err != nil {
		return result, err
	}
	if edit == nil && !w.task.IsOnSection() {
		return o.updateFollower(ctx, w.section, p)
	}
	w.replacesContent = p.Content != nil
	if err := o.permit(ctx, &w, edit); err != nil {
		return result, err
	}
	if err := o.write(ctx, change); err != nil {
		return result, err
	}
	if result.Repaired, err = o.finish(ctx, w, edit, rest); err != nil {
		return result, err
	}
	result.Changed = edit != nil
	result.EntryResult, err = api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: section.Import.ID})
	return result, err
}

// updateFollower changes the store alone. An entry that stops following its section starts from the text that the caller saw.
func (o *Overlay) updateFollower(ctx context.Context, section *sections.Section, p api.UpdateParams) (api.WriteResult, error) {
	stored, delivered := section.Import.Entry, section.Delivered()
	// A whole new text that names no version may never have been compared with the section, so it does not settle their difference.
	isBlind := p.Content != nil && p.ExpectedVersionID == ""
	if isBlind || (delivered.VersionID == stored.VersionID && delivered.Equal(stored.Fields)) {
		return api.UpdateEntry.Call(ctx, o.store, p)
	}
	var err error
	if p.Guard, err = storedGuard(section, p.Guard); err != nil {
		return api.WriteResult{}, err
	}
	fields, err := p.Apply(delivered.Fields)
	if err != nil {
		return api.WriteResult{}, err
	}
	// A priority is the store's alone, and must not take the stored text back to that of an older checkout.
	delivered.Priority = fields.Priority
	if fields.Equal(delivered.Fields) {
		p.Patch = knowledge.Patch{Priority: p.Priority}
		return api.UpdateEntry.Call(ctx, o.store, p)
	}
	if p.Content == nil && p.ExpectedVersion == 0 {
		p.ExpectedVersionID = stored.VersionID
	}
	p.Patch, p.Origin = fields.AsPatch(), cmp.Or(p.Origin, &section.Origin)
	return api.UpdateEntry.Call(ctx, o.store, p)
}

// storedGuard turns a version of an import as this checkout has it into the store's own.
func storedGuard(section *sections.Section, guard api.Guard) (api.Guard, error) {
	if section == nil || guard.ExpectedVersionID == "" {
		return guard, nil
	}
	if guard.ExpectedVersionID != section.Delivered().VersionID {
		return guard, outdated(section)
	}
	guard.ExpectedVersionID = section.Import.VersionID
	return guard, nil
}

func (o *Overlay) moveEntries(ctx context.Context, p api.MoveParams) (api.Spans, error) {
	if slices.ContainsFunc(p.IDs, knowledge.IsSectionID) {
		return api.Spans{}, knowledge.Errorf(knowledge.InvalidArgs,
			"A section applies where its file is, so nothing was moved. Move the text to an instruction file in that folder.")
	}
	return api.MoveEntries.Call(ctx, o.store, p)
}
