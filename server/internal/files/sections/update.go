package sections

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Update restores, reverts or patches a section, and then closes the task that this repairs.
func (t Texts) Update(ctx context.Context, p api.UpdateParams) (result api.WriteResult, err error) {
	if err := t.Lock(ctx); err != nil {
		return result, err
	}
	w, err := t.startWrite(ctx, p.ID, p.Precondition)
	if err != nil {
		return result, err
	}
	change := t.NewChange()
	edit, err := t.planUpdate(ctx, change, &w, p)
	if err != nil {
		return result, err
	}
	if err := change.Write(ctx); err != nil {
		return result, err
	}
	if result.Repaired, err = t.closeTask(ctx, w); err != nil {
		return result, err
	}
	result.VisibleTo = t.Audience(ctx, w.section().Origin.File)
	if edit == nil {
		result.EntryResult, err = t.Get(ctx, api.GetEntryParams{ID: w.live.ID()})
		return result, err
	}
	result.Entry, result.Changed = t.written(ctx, *edit), true
	return result, nil
}

// planUpdate returns no edit if the update changes nothing.
func (l *Library) planUpdate(ctx context.Context, change *Change, w *write, p api.UpdateParams) (edit *Edit, err error) {
	switch {
	case p.Restore && w.deletion != nil && (p.RevertTo != nil || p.Patch != knowledge.Patch{}):
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "Restore the section first, and make other changes in a second call.")
	case p.Restore && w.deletion != nil:
		return change.Undo(*w.deletion)
	case w.live == nil:
		return nil, w.checkLive()
	case p.RevertTo != nil:
		edit, err = l.planRevert(ctx, change, *w, *p.RevertTo)
	case p.Content != nil && !p.HasBase() && !l.store.IsPerson() && w.live.mayBeExcerpt(*p.Content):
		return nil, errExcerptAsWhole
	default:
		w.replacesContent = p.Content != nil
		edit, err = change.Update(w.live.Origin, p.Patch)
	}
	if err != nil {
		return nil, err
	}
	return edit, l.permit(ctx, w, edit)
}

// planRevert gives a section the text of an earlier version, and reopens the tasks whose repairs that takes back.
func (l *Library) planRevert(ctx context.Context, change *Change, w write, number int) (edit *Edit, err error) {
	steps, err := l.history(ctx, w.live.Section, true)
	if err != nil {
		return nil, err
	}
	earlier, err := l.version(ctx, steps, number)
	if err != nil {
		return nil, err
	}
	var since []Edit
	for _, step := range steps[number:] {
		if step.Edit != nil {
			since = append(since, *step.Edit)
		}
	}
	if len(since) > 0 && steps[len(steps)-1].isByHand() && !w.precondition.HasBase() {
		return nil, api.Outdated(w.live.Entry())
	}
	if len(since) == 1 && since[0].After != nil && w.live.Origin.ReadsAs(&since[0].After.Origin) && takesBackTo(since[0], earlier) {
		edit, _ = change.Undo(since[0]) // if its bytes are no longer there, the text is written afresh
	}
	if edit == nil {
		edit, err = change.Update(w.live.Origin, revertPatch(w.live.Section, earlier))
	}
	if edit == nil {
		return nil, err
	}
	edit.Action, edit.RevertedTo, edit.Reopens = knowledge.Revert, number, nil
	for _, undone := range since {
		if undone.RefreshID != "" {
			edit.Reopens = append(edit.Reopens, undone.RefreshID)
		}
	}
	return edit, nil
}

func takesBackTo(edit Edit, version knowledge.Version) bool {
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
