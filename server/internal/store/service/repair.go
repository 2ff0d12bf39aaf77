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

// guard refuses a write from an outdated base, or one that may not close the task it names.
func (u *unit) guard(entry knowledge.Entry, g api.Guard, replacesContent bool) (*repair, error) {
	permitted, err := u.permitRepair(entry, g)
	if err != nil {
		return nil, err
	}
	base := g.ExpectedVersion
	if base == 0 && g.ExpectedVersionID == "" && permitted != nil && permitted.held {
		base = permitted.task.BaseVersion
	}
	hasBase := base != 0 || g.ExpectedVersionID != ""
	isOutdated := (base != 0 && base != entry.Version) || (g.ExpectedVersionID != "" && g.ExpectedVersionID != entry.VersionID)
	switch {
	case isOutdated:
		return nil, knowledge.Errorf(knowledge.Conflict,
			"Entry %s has changed since you read it: the current version is %d (version_id %s). "+
				"Read it again, redo your change, and name that version as the expected one.",
			entry.ID, entry.Version, entry.VersionID)
	case !hasBase && replacesContent && !u.actor.IsPerson():
		// A person may replace text without having read it, as `edit --content` does. An assistant may not.
		return nil, knowledge.ErrNoBase
	}
	return permitted, nil
}

func (u *unit) permitRepair(entry knowledge.Entry, g api.Guard) (*repair, error) {
	if g.RefreshID == "" {
		return nil, nil
	}
	task, err := u.task(g.RefreshID)
	if err != nil {
		return nil, err
	}
	if task.SubjectID != entry.ID {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"Task %s is about %s %s, not %s. Nothing was changed; check both ids.", task.ID, task.SubjectNoun(), task.SubjectID, entry.ID)
	}
	by := knowledge.Claimant{Actor: u.actor, Token: g.ClaimToken, Force: g.Force}
	if err := cmp.Or(task.Permit(by), u.weighRepair(&task, g.Seen, by)); err != nil {
		return nil, err
	}
	knowsWhatWasRead := noteRead(&task, by, g.LastReportRead)
	return &repair{task: task, held: task.IsHeldBy(by), knowsWhatWasRead: knowsWhatWasRead, note: g.RefreshNote}, nil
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
	permitted, err := u.guard(subject, p.Guard, false)
	if err != nil {
		return api.Permitted{}, err
	}
	return api.Permitted{Held: permitted.held}, nil
}

// weighRepair notes on a task that is about to be applied what a checkout shows of its repair.
// A section must have changed. An entry's task may be applied on somebody's word.
func (u *unit) weighRepair(task *knowledge.Task, seen *api.Seen, by knowledge.Claimant) error {
	if seen == nil {
		return needCheckout(task, "apply")
	}
	if seen.Before != nil {
		task.NoteClaimed(seen.Before)
	}
	if task.Section == nil {
		return nil
	}
	err := task.CheckRepaired(seen.Section, seen.Before != nil || task.IsHeldBy(by))
	if err == nil {
		task.NoteRepair(seen.Section, u.actor.Branch)
	} else if task.IsOnSection() {
		return err
	}
	return nil
}

// needCheckout refuses a caller with no checkout, if the task is on a section.
func needCheckout(task *knowledge.Task, to string) error {
	if !task.IsOnSection() {
		return nil
	}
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
