package sections

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Delete plans to take sections out of their files. One that is in the archive already stays there.
func (t Texts) Delete(ctx context.Context, p api.DeleteParams) (api.Planned, error) {
	if err := t.Lock(ctx); err != nil {
		return nil, err
	}
	var w write
	var doomed []*Section
	var deleted []knowledge.Entry
	for _, id := range p.IDs {
		var err error
		switch w, err = t.startWrite(ctx, id, p.Precondition); {
		case err != nil:
			return nil, err
		case w.live == nil:
			deleted = append(deleted, w.deletion.Entry())
		case len(p.Shown) > 0 && !slices.Contains(p.Shown, w.live.Origin.Hash):
			return nil, api.Outdated(w.live.Entry())
		case w.live.hasNamesake() && len(p.Shown) == 0 && !p.HasBase() && p.RefreshID == "":
			return nil, knowledge.Errorf(knowledge.InvalidArgs,
				"%s has several sections headed %s, and the next takes over the id of one that is deleted. "+
					"Delete this one alone, with its version_id, %s, as expected_version_id (--expect-version-id).",
				w.live.File.Path.Rel(), knowledge.Quote(w.live.Title), w.live.Origin.Hash)
		case !slices.Contains(doomed, w.live):
			doomed = append(doomed, w.live)
		}
	}
	change := t.NewChange()
	if err := t.planDelete(change, doomed); err != nil {
		return nil, err
	}
	// Only a delete of one section can have a precondition.
	if len(doomed) == 1 && len(p.IDs) == 1 {
		if err := t.permit(ctx, &w, change.Edits[0]); err != nil {
			return nil, err
		}
	}
	return func() (api.EntryList, error) {
		list, err := change.commit(ctx, deleted)
		if err == nil {
			_, err = t.closeTask(ctx, w)
		}
		return list, err
	}, change.Check()
}

func (s *Section) hasNamesake() bool {
	return slices.ContainsFunc(s.File.Sections, func(other *Section) bool {
		return other != s && slices.Equal(other.Origin.Heading, s.Origin.Heading)
	})
}

// planDelete takes back a section that Freshet has just added, which leaves the file as it was to the byte, or gone.
func (l *Library) planDelete(change *Change, doomed []*Section) error {
	var origins []knowledge.Origin
	for _, section := range doomed {
		origins = append(origins, section.Origin)
	}
	if len(doomed) == 1 {
		edits, err := l.ownEdits(doomed[0].Origin, true)
		if err != nil {
			return err
		}
		if last := len(edits) - 1; last >= 0 && edits[last].Action == knowledge.Create && edits[last].Subsections == 0 {
			if _, err := change.Undo(edits[last]); err == nil {
				return nil
			}
		}
	}
	_, err := change.Delete(origins...)
	return err
}

// commit writes a change, and lists each section once, as it left them, before some that needed no edit.
func (c *Change) commit(ctx context.Context, unchanged []knowledge.Entry) (api.EntryList, error) {
	if err := c.Write(ctx); err != nil {
		return api.EntryList{}, err
	}
	var entries []knowledge.Entry
	isListed := map[string]bool{}
	for _, edit := range slices.Backward(c.Edits) {
		if !isListed[edit.SectionID()] {
			isListed[edit.SectionID()] = true
			entries = append(entries, c.library.written(ctx, *edit))
		}
	}
	return c.library.listOf(ctx, append(entries, unchanged...)), nil
}

// Restore plans to put deleted sections back.
func (t Texts) Restore(ctx context.Context, ids []string) (api.Planned, error) {
	if err := t.Lock(ctx); err != nil {
		return nil, err
	}
	var deletions []Edit
	var present []knowledge.Entry
	for _, id := range ids {
		switch found, err := t.find(ctx, id); {
		case err != nil:
			return nil, err
		case found.deletion == nil:
			present = append(present, found.live.Entry())
		default:
			deletions = append(deletions, *found.deletion)
		}
	}
	return t.planUndo(ctx, deletions, present)
}

// Undo plans to take back runs of edits.
func (t Texts) Undo(ctx context.Context, spans []api.Span) (api.Planned, error) {
	if err := t.Lock(ctx); err != nil {
		return nil, err
	}
	var edits []Edit
	for _, span := range spans {
		inSpan, err := t.editsIn(span)
		if err != nil {
			return nil, err
		}
		edits = append(edits, inSpan...)
	}
	return t.planUndo(ctx, edits, nil)
}

func (l *Library) planUndo(ctx context.Context, edits []Edit, unchanged []knowledge.Entry) (api.Planned, error) {
	change := l.NewChange()
	slices.SortFunc(edits, func(a, b Edit) int { return b.Number - a.Number })
	for _, saved := range slices.CompactFunc(edits, func(a, b Edit) bool { return a.Number == b.Number }) {
		if _, err := change.Undo(saved); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	return func() (api.EntryList, error) { return change.commit(ctx, unchanged) }, change.Check()
}

var errDeleteUndone = knowledge.Errorf(knowledge.Conflict, "That delete has been undone already, so nothing was changed.")

// editsIn returns the saved edits that made a run of a section's versions.
func (l *Library) editsIn(span api.Span) ([]Edit, error) {
	edits, err := l.editsOf(span.ID)
	if err != nil {
		return nil, err
	}
	// Namesakes that have had the id may each have a version of that number.
	isMeant := func(e Edit) bool {
		return span.IsDeletion && e.After == nil && e.Version == span.After && e.SectionID() == span.ID
	}
	all, _ := l.Edits() // they have just been read
	standing := notUndone(all)
	if at := slices.IndexFunc(standing, isMeant); at >= 0 {
		edits = slices.DeleteFunc(edits, func(e Edit) bool { return e.Number > standing[at].Number })
	} else if span.IsDeletion {
		return nil, errDeleteUndone
	}
	var run []Edit
	next := span.After
	for _, edit := range slices.Backward(edits) {
		if next > span.Before && edit.Version == next {
			run = append(run, edit)
			next--
		}
	}
	if len(run) > 0 && run[0].After == nil && slices.ContainsFunc(edits, func(e Edit) bool { return e.Undoes == run[0].Number }) {
		// The section may have been edited and deleted again, and its older text must not come back instead.
		return nil, errDeleteUndone
	}
	if next != span.Before || len(run) == 0 {
		return nil, knowledge.Errorf(knowledge.Conflict,
			"That change to the section was not made through Freshet in this worktree, so nothing was undone. "+
				"Choose a version to revert to.")
	}
	return run, nil
}
