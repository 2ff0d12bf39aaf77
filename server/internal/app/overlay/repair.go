package overlay

import (
	"cmp"
	"context"
	"fmt"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// write is one change to one section, and the task that it may close.
type write struct {
	section *sections.Section
	guard   api.Guard
	// task is set if the guard names one.
	task knowledge.Refresh
	// replacesContent is set if the new text was not made from the present one.
	replacesContent bool
}

// aim finds the section of a write. With a task, the id that the task holds also names its section, whatever that is called by now.
func (o *Overlay) aim(ctx context.Context, id string, guard api.Guard) (w write, found target, err error) {
	w.guard = guard
	if guard.RefreshID != "" {
		if w.task, w.section, err = o.task(ctx, guard.RefreshID); err != nil {
			return w, found, err
		}
		if err := w.task.CheckOpen(); err != nil {
			return w, found, err
		}
		if w.section != nil && normalID(id) == w.task.SubjectID {
			return w, target{live: w.section}, nil
		}
	}
	if found, err = o.find(ctx, id); err != nil {
		return w, found, err
	}
	if guard.RefreshID != "" && (found.live == nil || found.live != w.section) {
		return w, found, w.wrongTask(id)
	}
	w.section = found.live
	return w, found, nil
}

func (w write) wrongTask(id string) error {
	task := w.section.Describe(w.task)
	if task.Missing {
		return knowledge.Errorf(knowledge.Conflict,
			"This checkout lacks the section that task %s is about. Nothing was changed. "+
				"Release the task, or if you removed the section, resolve it.",
			task.ID)
	}
	return knowledge.Errorf(knowledge.InvalidArgs,
		"Task %s is about %s, not %s. Nothing was changed; check both ids.", task.ID, task.SubjectID, id)
}

// permit refuses a planned edit that is based on an outdated text, or that may not close its task. edit is nil if it changes nothing.
func (o *Overlay) permit(ctx context.Context, w *write, edit *sections.Edit) error {
	before := w.section.Section
	if edit != nil {
		before = *edit.Before // an open tab may be ahead of the file
	}
	hasBase := w.guard.ExpectedVersionID != "" || w.guard.ExpectedVersion != 0
	if err := o.checkBase(ctx, w, before.Origin); err != nil {
		return err
	}
	if w.guard.RefreshID != "" {
		held, err := o.permitRepair(ctx, w, edit)
		if err != nil {
			return err
		}
		if claimed := w.claimed(); held && !hasBase && claimed != nil && claimed.Hash != before.Origin.Hash {
			return outdated(w.section)
		}
		hasBase = hasBase || held
	}
	if w.replacesContent && !hasBase && !o.store.IsPerson() {
		return knowledge.ErrNoBase
	}
	return nil
}

func (w write) claimed() *knowledge.Origin {
	if w.task.Section == nil {
		return nil
	}
	return w.task.Section.Claimed
}

// checkBase takes the version of the section, or that of the import which follows it. It leaves the guard as the store should see it.
func (o *Overlay) checkBase(ctx context.Context, w *write, before knowledge.Origin) error {
	delivered := w.section.Delivered()
	isSaved := before.Hash == w.section.Origin.Hash
	if id := w.guard.ExpectedVersionID; id != "" && id != before.Hash && (id != delivered.VersionID || !isSaved) {
		return outdated(w.section)
	}
	if number := w.guard.ExpectedVersion; number != 0 && (!w.section.IsFollowed || number != delivered.Version) {
		current, err := o.whole(ctx, target{live: w.section})
		if err != nil {
			return err
		}
		if number != current.Version {
			return outdated(w.section)
		}
	}
	hadBase := w.guard.ExpectedVersionID != "" || w.guard.ExpectedVersion != 0
	w.guard.ExpectedVersionID, w.guard.ExpectedVersion = "", 0
	if hadBase && w.section.IsFollowed && !w.task.IsOnSection() {
		w.guard.ExpectedVersionID = w.section.Import.VersionID
	}
	return nil
}

func outdated(section *sections.Section) error {
	current := section.Delivered()
	return knowledge.Errorf(knowledge.Conflict,
		"%s has changed in %s since you read it: its version_id is now %s. "+
			"Read it again, redo your change, and name that version as the expected one.",
		knowledge.Quote(current.Title), section.File.Path.Rel(), current.VersionID)
}

func (o *Overlay) permitRepair(ctx context.Context, w *write, edit *sections.Edit) (held bool, err error) {
	w.guard.RefreshID = w.task.ID
	w.guard.Seen = w.section.Seen()
	if edit != nil {
		edit.RefreshID = w.task.ID
		w.guard.Seen = &api.Seen{Before: edit.Before.Ref()}
		if edit.After != nil {
			w.guard.Seen.Section = edit.After.Ref()
		}
	}
	if edit != nil && w.section.IsFollowed {
		imported := w.section.Import
		edit.Import = &sections.ImportEdit{ID: imported.ID, Version: imported.Version + 1, Origin: *imported.Origin}
	}
	permitted, err := api.PermitRepair.Call(api.WithRequestID(ctx, ""), o.store, api.PermitParams{Guard: w.guard})
	return permitted.Held, err
}

// finish tells the store of a repair whose file has been written. rest is what else the caller asked of an import.
func (o *Overlay) finish(ctx context.Context, w write, edit *sections.Edit, rest knowledge.Patch) (repaired api.Repaired, err error) {
	if w.guard.RefreshID == "" {
		return repaired, nil
	}
	// The file is written, so the store is told even if the caller has gone.
	ctx = context.WithoutCancel(ctx)
	guard := w.guard
	if w.task.IsOnSection() || edit == nil {
		var resolved api.Resolved
		resolved, err = api.ResolveRefresh.Call(ctx, o.store, api.ResolveParams{
			RefreshID: guard.RefreshID, Status: knowledge.Applied, Note: guard.RefreshNote,
			ClaimToken: guard.ClaimToken, Force: guard.Force, Seen: guard.Seen,
		})
		repaired = api.Repaired{RefreshResolved: true, FollowUpID: resolved.FollowUpID}
		guard = api.Guard{}
	}
	if err == nil && edit != nil && edit.Import != nil {
		var closed api.Repaired
		closed, err = o.repairImport(ctx, *w.section.Import, *edit, guard, rest)
		repaired = cmp.Or(repaired, closed)
	}
	if err != nil && edit != nil {
		err = fmt.Errorf("%s was written, but the store did not take the repair, so task %s may still be open. %w",
			w.section.File.Path.Rel(), w.task.ID, err)
	}
	return repaired, err
}

// repairImport makes the same repair to the stored copy, which the console and remote assistants read.
func (o *Overlay) repairImport(
	ctx context.Context, imported knowledge.Import, edit sections.Edit, guard api.Guard, rest knowledge.Patch,
) (api.Repaired, error) {
	guard.ExpectedVersionID = imported.VersionID
	if edit.After == nil {
		_, err := api.DeleteEntries.Call(ctx, o.store, api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{imported.ID}}, Guard: guard})
		return api.Repaired{RefreshResolved: true}, err
	}
	fields, err := rest.Apply(imported.Following(*edit.After).Fields)
	if err != nil {
		return api.Repaired{}, err
	}
	result, err := api.UpdateEntry.Call(ctx, o.store, api.UpdateParams{
		ID: imported.ID, Patch: fields.AsPatch(), Origin: &edit.After.Origin, AllowDuplicate: true, Guard: guard,
	})
	return result.Repaired, err
}
