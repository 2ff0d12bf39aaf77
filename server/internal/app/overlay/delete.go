package overlay

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// splitIDs tells the ids of sections from those of entries.
func (o *Overlay) splitIDs(ctx context.Context, ids []string) (ofSections, ofEntries []string) {
	for _, id := range ids {
		if o.namesSection(ctx, id) {
			ofSections = append(ofSections, id)
		} else {
			ofEntries = append(ofEntries, id)
		}
	}
	return ofSections, ofEntries
}

func (o *Overlay) deleteEntries(ctx context.Context, p api.DeleteParams) (list api.EntryList, err error) {
	p.Seen = nil
	sectionIDs, entryIDs := o.splitIDs(ctx, p.IDs)
	if len(sectionIDs) == 0 {
		return o.deleteStored(ctx, p)
	}
	unlock, err := o.lock(ctx)
	if err != nil {
		return list, err
	}
	defer unlock()
	writes, gone, err := o.aimDeletes(ctx, sectionIDs, p.Guard)
	if err != nil {
		return list, err
	}
	change := o.library.NewChange()
	for i := range writes {
		if err := o.planDelete(ctx, change, &writes[i]); err != nil {
			return list, err
		}
	}
	// Every file is known to take its change before the store is asked for its own.
	p.IDs = entryIDs
	if len(entryIDs) > 0 {
		if list, err = api.DeleteEntries.Call(ctx, o.store, p); err != nil {
			return list, err
		}
	}
	if err := o.write(ctx, change); err != nil {
		return list, err
	}
	for i, edit := range slices.Backward(change.Edits) {
		if _, err := o.finish(ctx, writes[i], edit, knowledge.Patch{}); err != nil {
			return list, err
		}
		list.Entries = append(list.Entries, edit.Entry())
	}
	list.Entries = append(list.Entries, gone...)
	return list, nil
}

// aimDeletes returns the sections from the end of each file, so that deleting one leaves the others their ids. gone were deleted already.
func (o *Overlay) aimDeletes(ctx context.Context, ids []string, guard api.Guard) (writes []write, gone []knowledge.Entry, err error) {
	for _, id := range ids {
		w, found, err := o.aim(ctx, id, guard)
		switch {
		case err != nil:
			return nil, nil, err
		case found.live == nil:
			gone = append(gone, found.deletion.Entry())
		case !slices.ContainsFunc(writes, func(other write) bool { return other.section == w.section }):
			writes = append(writes, w)
		}
	}
	slices.SortStableFunc(writes, func(a, b write) int { return b.section.Start - a.section.Start })
	return writes, gone, nil
}

func (o *Overlay) planDelete(ctx context.Context, change *sections.Change, w *write) error {
	section := w.section
	hasNamesake := slices.ContainsFunc(section.File.Sections, func(other *sections.Section) bool {
		return other != section && slices.Equal(other.Origin.Heading, section.Origin.Heading)
	})
	if hasNamesake && w.guard.ExpectedVersionID == "" && w.guard.ExpectedVersion == 0 && w.guard.RefreshID == "" {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"%s has several sections headed %s, and the next takes over the id of one that is deleted. "+
				"Delete this one alone, with its version_id, %s, as expected_version_id (--expect-version-id).",
			section.File.Path.Rel(), knowledge.Quote(section.Title), section.Origin.Hash)
	}
	edit, err := change.Delete(section.Origin)
	if err != nil {
		return err
	}
	return o.permit(ctx, w, edit)
}

// deleteStored leaves the files alone, unless it is the repair of an import that follows its section.
func (o *Overlay) deleteStored(ctx context.Context, p api.DeleteParams) (list api.EntryList, err error) {
	if len(p.IDs) != 1 || p.Guard == (api.Guard{}) {
		return api.DeleteEntries.Call(ctx, o.store, p)
	}
	stored, section, err := o.followedBy(ctx, p.IDs[0], p.Kind)
	if err != nil {
		return list, err
	}
	if section == nil || p.RefreshID == "" {
		if p.Guard, err = storedGuard(section, p.Guard); err != nil {
			return list, err
		}
		return api.DeleteEntries.Call(ctx, o.store, p)
	}
	p.IDs = []string{section.ID()}
	if _, err := o.deleteEntries(ctx, p); err != nil {
		return list, err
	}
	archived, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: stored.ID})
	return api.EntryList{Entries: []knowledge.Entry{archived.Entry}}, err
}

// purgeEntries destroys the saved edits of sections, and of the repairs that imports shared with their files. No file is touched.
func (o *Overlay) purgeEntries(ctx context.Context, p api.PurgeParams) (purged api.Purged, err error) {
	sectionIDs, entryIDs := o.splitIDs(ctx, p.IDs)
	if len(sectionIDs) > 0 && (!o.store.IsPerson() || !p.Confirmed) {
		return purged, api.ErrUnconfirmedPurge
	}
	var doomed []sections.Edit
	for i, id := range sectionIDs {
		// A section that has since been removed by hand is found by its edits alone.
		found, findErr := o.find(ctx, id)
		sectionIDs[i] = normalID(id)
		if findErr == nil {
			sectionIDs[i] = found.section().Origin.SectionID()
		}
		edits, err := o.library.EditsOf(sectionIDs[i])
		if err != nil || (len(edits) == 0 && findErr != nil) {
			return purged, cmp.Or(err, findErr)
		}
		doomed = append(doomed, edits...)
	}
	p.IDs = entryIDs
	if len(entryIDs) > 0 || len(sectionIDs) == 0 {
		if purged, err = api.PurgeEntries.Call(ctx, o.store, p); err != nil {
			return purged, err
		}
	}
	edits, err := o.library.Journal().Edits()
	for _, edit := range edits {
		if edit.Import != nil && slices.Contains(purged.IDs, edit.Import.ID) {
			ofSection, _ := o.library.EditsOf(edit.SectionID()) // the journal has just been read
			doomed = append(doomed, ofSection...)
		}
	}
	purged.IDs = append(purged.IDs, sectionIDs...)
	return purged, cmp.Or(err, o.library.Journal().Purge(doomed), o.pipeline.Home.EraseCache(o.pipeline.Folder.Checkout))
}
