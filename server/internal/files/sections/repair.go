package sections

import (
	"cmp"
	"context"
	"fmt"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// write is one change to one section, and the task that it may close.
type write struct {
	target
	precondition api.Precondition
	// task is set if the precondition names one.
	task knowledge.Refresh
	// replacesContent is set if the new text was not made from the present one.
	replacesContent bool
}

// Task returns a task as the store has it, and the section that it is about here, if there is one.
func (l *Library) Task(ctx context.Context, refreshID string) (knowledge.Refresh, *Section, error) {
	task, err := api.GetRefresh.Call(ctx, l.store, api.GetRefreshParams{RefreshID: refreshID})
	if err != nil {
		return task, nil, err
	}
	section, err := l.SectionOf(ctx, task.Task)
	return task, section, err
}

// startWrite finds the section of a write. With a task, the id that the task holds also names its section, whatever that is called by now.
func (l *Library) startWrite(ctx context.Context, id string, precondition api.Precondition) (w write, err error) {
	w.precondition = precondition
	if precondition.RefreshID == "" {
		w.target, err = l.find(ctx, id)
		return w, err
	}
	if w.task, w.live, err = l.Task(ctx, precondition.RefreshID); err != nil {
		return w, err
	}
	if err := w.task.CheckOpen(); err != nil || (w.live != nil && plainID(id) == w.task.SubjectID) {
		return w, err
	}
	found, err := l.find(ctx, id)
	if err == nil && (found.live == nil || found.live != w.live) {
		err = wrongTask(w.live.Describe(w.task), id)
	}
	return w, err
}

func wrongTask(task knowledge.Refresh, id string) error {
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
func (l *Library) permit(ctx context.Context, w *write, edit *Edit) (err error) {
	current := w.live.Entry()
	if w.precondition.ExpectedVersion != 0 {
		if current, err = l.numbered(ctx, w.target); err != nil {
			return err
		}
	}
	if edit != nil {
		current.VersionID = edit.Before.Origin.Hash // an open tab may be ahead of the file
	}
	base := w.precondition
	if base.RefreshID != "" {
		isHeld, err := l.permitRepair(ctx, w, edit)
		if err != nil {
			return err
		}
		if claimed := w.task.Section.Claimed; isHeld && !base.HasBase() {
			base.ExpectedVersionID = cmp.Or(claimed, &knowledge.Origin{Hash: current.VersionID}).Hash
		}
	}
	return base.CheckBase(current, w.replacesContent && !l.store.IsPerson())
}

func (l *Library) permitRepair(ctx context.Context, w *write, edit *Edit) (isHeld bool, err error) {
	w.precondition.RefreshID, w.precondition.Seen = w.task.ID, w.live.Seen()
	if edit != nil {
		edit.RefreshID = w.task.ID
		w.precondition.Seen = &api.Seen{Before: edit.Before.Ref()}
		if edit.After != nil {
			w.precondition.Seen.Section = edit.After.Ref()
		}
	}
	permitted, err := api.PermitRepair.Call(api.WithRequestID(ctx, ""), l.store, api.PermitParams{Precondition: w.precondition})
	return permitted.Held, err
}

// closeTask tells the store of a repair whose file has been written.
func (l *Library) closeTask(ctx context.Context, w write) (api.Repaired, error) {
	g := w.precondition
	if g.RefreshID == "" {
		return api.Repaired{}, nil
	}
	// The file is written, so the store is told even if the caller has gone.
	resolved, err := api.ResolveRefresh.Call(context.WithoutCancel(ctx), l.store, api.ResolveParams{
		RefreshID: g.RefreshID, Status: knowledge.Applied, Note: g.RefreshNote,
		ClaimToken: g.ClaimToken, Force: g.Force, LastReportRead: g.LastReportRead, Seen: g.Seen,
	})
	if err != nil {
		return api.Repaired{}, fmt.Errorf("%s was written, but the store did not take the repair, so task %s may still be open. %w",
			w.live.File.Path.Rel(), w.task.ID, err)
	}
	l.ForgetClaim(g.RefreshID)
	return api.Repaired{RefreshResolved: true, FollowUpID: resolved.FollowUpID}, nil
}
