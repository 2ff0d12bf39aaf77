package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// repair is a task that a write has been permitted to close. Nil means none.
type repair struct {
	task knowledge.Task
	held bool
	// knowsWhatWasRead is set if the task says which of its reports the writer has seen.
	knowsWhatWasRead bool
	note             string
}

func (r *repair) taskID() string {
	if r == nil {
		return ""
	}
	return r.task.ID
}

// permitWrite refuses a write from an outdated base, or one that may not close the task it names.
func (u *unit) permitWrite(entry knowledge.Entry, base api.Precondition, replacesContent bool) (*repair, error) {
	permitted, err := u.permitRepair(entry, base)
	if err != nil {
		return nil, err
	}
	if !base.HasBase() && permitted != nil && permitted.held {
		base.ExpectedVersion = permitted.task.BaseVersion
	}
	// A person may replace text without having read it, as `edit --content` does. An assistant may not.
	return permitted, base.CheckBase(entry, replacesContent && !u.actor.IsPerson())
}

func (u *unit) permitRepair(entry knowledge.Entry, base api.Precondition) (*repair, error) {
	if base.RefreshID == "" {
		return nil, nil
	}
	task, err := u.task(base.RefreshID)
	if err != nil {
		return nil, err
	}
	if task.SubjectID != entry.ID {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"Task %s is about %s %s, not %s. Nothing was changed; check both ids.", task.ID, task.SubjectNoun(), task.SubjectID, entry.ID)
	}
	by := knowledge.Claimant{Actor: u.actor, Token: base.ClaimToken, Force: base.Force}
	if err := cmp.Or(task.Permit(by), u.noteRepair(&task, base.Seen, by)); err != nil {
		return nil, err
	}
	knowsWhatWasRead := noteRead(&task, by, base.LastReportRead)
	return &repair{task: task, held: task.IsHeldBy(by), knowsWhatWasRead: knowsWhatWasRead, note: base.RefreshNote}, nil
}

// noteRead reports whether it is known which reports the closer of a task has read: by their own word, or from their brief.
func noteRead(task *knowledge.Task, by knowledge.Claimant, lastReportRead int) bool {
	if lastReportRead <= 0 {
		return task.IsHeldBy(by)
	}
	task.LastReportRead = lastReportRead
	return true
}

// permitFileRepair refuses all that closing the task would, so that a file is written only for a repair that will be accepted.
func (u *unit) permitFileRepair(p api.PermitParams) (api.Permitted, error) {
	_, subject, err := u.taskAndSubject(p.RefreshID)
	if err != nil {
		return api.Permitted{}, err
	}
	permitted, err := u.permitRepair(subject, p.Precondition)
	if err != nil {
		return api.Permitted{}, err
	}
	return api.Permitted{Held: permitted.held}, nil
}

// noteRepair records on a section's task what a checkout shows of its repair, and refuses one that changed nothing.
// An entry's task may be applied on somebody's word.
func (u *unit) noteRepair(task *knowledge.Task, seen *api.Seen, by knowledge.Claimant) error {
	switch {
	case !task.IsOnSection():
		return nil
	case seen == nil:
		return needCheckout(task, "apply")
	case seen.Before != nil:
		task.NoteClaimed(seen.Before)
	}
	if err := task.CheckRepaired(seen.Section, seen.Before != nil || task.IsHeldBy(by)); err != nil {
		return err
	}
	task.NoteName(seen.Section)
	task.NoteRepair(seen.Section, u.actor.Branch)
	return nil
}

// needCheckout refuses a caller with no checkout the work on a section's task.
func needCheckout(task *knowledge.Task, to string) error {
	return knowledge.Errorf(knowledge.PermissionDenied,
		"Task %s is about a section of %s, and it takes a checkout of the repository to %s it. "+
			"From here it can be flagged further, or rejected.",
		task.ID, task.Section.File.Rel(), to)
}

func (u *unit) finishRepair(r *repair, closingVersion int) (api.Repaired, error) {
	if r == nil {
		return api.Repaired{}, nil
	}
	verdict := knowledge.Verdict{Note: r.note, ClosedByVersion: closingVersion}
	followUpID, err := u.closeTask(&r.task, knowledge.Applied, verdict, r.knowsWhatWasRead)
	return api.Repaired{RefreshResolved: true, FollowUpID: followUpID}, err
}

// closeTask closes an open task. With keepUnread, reports that its closer has not read become a new task, whose id it returns.
func (u *unit) closeTask(task *knowledge.Task, status knowledge.Status, verdict knowledge.Verdict, keepUnread bool) (string, error) {
	var followUp knowledge.Task
	hasUnread := false
	if keepUnread {
		followUp, hasUnread = task.SplitUnread()
	}
	verdict.ClosedBy = u.actor.Name()
	verdict.ClosedAt = u.now
	task.Close(status, verdict)
	if err := u.saveTask(*task); err != nil {
		return "", err
	}
	if !hasUnread {
		return "", nil
	}
	return followUp.ID, u.saveTask(followUp)
}

// reopenTasks brings back the tasks that were closed by the versions from first to last, now undone.
func (u *unit) reopenTasks(entryID string, first, last int) error {
	tasks, err := u.tx.TasksOf(entryID, u.now)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		if task.ClosedByVersion < first || task.ClosedByVersion > last {
			continue
		}
		if err := u.openOrMerge(task, "Its repair was undone"); err != nil {
			return err
		}
	}
	return nil
}

// openOrMerge makes a task pending, or if its subject has an open one, hands its reports to that.
func (u *unit) openOrMerge(task knowledge.Task, why string) error {
	open, isOpen, err := u.tx.OpenTaskOf(task.SubjectID, u.now)
	if err != nil {
		return err
	}
	if !isOpen {
		task.Reopen()
		return u.saveTask(task)
	}
	task.MergeInto(&open, why, u.now)
	if err := u.saveTask(open); err != nil {
		return err
	}
	return u.saveTask(task)
}
