package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) requestRefresh(p api.FlagParams) (api.Flagged, error) {
	entry, err := u.subject(p)
	if err != nil {
		return api.Flagged{}, err
	}
	if err := checkLive(entry); err != nil {
		return api.Flagged{}, err
	}
	task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
	if err != nil {
		return api.Flagged{}, err
	}
	report := u.report(p, entry)
	if !isOpen {
		task = knowledge.NewTask(entry.ID, report)
		task.ID = cmp.Or(u.nextTaskID, task.ID)
	}
	if entry.IsSection() {
		task.Locate(p.Section)
	}
	isNewReport := task.AddReport(report)
	hasNewFindings := task.AddFindings(p.Findings)
	if hasNewFindings && len(task.Findings) > knowledge.MaxFindings {
		return api.Flagged{}, knowledge.Errorf(knowledge.TooLarge,
			"Task %s would have over %d findings, which is the limit. Resolve it first, or flag without findings.",
			task.ID, knowledge.MaxFindings)
	}
	hasNewName := task.NoteName(p.Seen.Now())
	if !isOpen || isNewReport || hasNewFindings || hasNewName {
		err = u.saveTask(task)
	}
	return api.Flagged{Refresh: task.View(entry), AlreadyPending: isOpen}, err
}

// dismissFindings records "still true" as a task that is rejected at once. An open task on the entry is not touched.
func (u *unit) dismissFindings(p api.FlagParams) (knowledge.Refresh, error) {
	entry, err := u.subject(p)
	if err != nil {
		return knowledge.Refresh{}, err
	}
	task := knowledge.NewTask(entry.ID, u.report(p, entry))
	if entry.IsSection() {
		task.Locate(p.Section)
	}
	task.AddFindings(p.Findings)
	_, err = u.closeTask(&task, knowledge.Rejected, knowledge.Verdict{Note: "Still true."}, false)
	return task.View(entry), err
}

func (u *unit) report(p api.FlagParams, entry knowledge.Entry) knowledge.Report {
	return knowledge.Report{
		Kind: p.Kind, Reason: p.Reason, Author: u.actor.Author, Version: entry.Version, CreatedAt: u.now, FromCheck: p.FromCheck,
		Location: p.Location,
	}
}

func (u *unit) note(action knowledge.NoteAction, text string) knowledge.TaskNote {
	return knowledge.TaskNote{Action: action, Text: text, By: u.actor.Name(), CreatedAt: u.now}
}

// agreeRefresh needs no claim, and leaves anybody's alone.
func (u *unit) agreeRefresh(p api.AgreeParams) (knowledge.Refresh, error) {
	task, subject, err := u.taskAndSubject(p.RefreshID)
	if err != nil {
		return knowledge.Refresh{}, err
	}
	if err := task.CheckOpen(); err != nil {
		return knowledge.Refresh{}, err
	}
	if task.AddNote(u.note(knowledge.Agreed, p.Note)) {
		err = u.saveTask(task)
	}
	return task.View(subject), err
}

func (u *unit) resolveRefresh(p api.ResolveParams) (api.Resolved, error) {
	task, entry, err := u.taskAndSubject(p.RefreshID)
	if err != nil {
		return api.Resolved{}, err
	}
	hasNewNote := p.Status == knowledge.Pending && p.Note != "" && task.AddNote(u.note(knowledge.Released, p.Note))
	if task.Status == p.Status {
		// The claim had ended by itself, and what its holder has to say is still worth keeping.
		if hasNewNote {
			err = u.saveTask(task)
		}
		return api.Resolved{Refresh: task.View(entry)}, err
	}
	by := knowledge.Claimant{Actor: u.actor, Token: p.ClaimToken, Force: p.Force}
	if err := task.Permit(by); err != nil {
		return api.Resolved{}, err
	}
	if p.Status == knowledge.Applied {
		if err := u.noteRepair(&task, p.Seen, by); err != nil {
			return api.Resolved{}, err
		}
	}
	task.NoteName(p.Seen.Now())
	var result api.Resolved
	if p.Status == knowledge.Pending {
		task.Release()
		err = u.saveTask(task)
	} else {
		task.AddFindings(p.Findings)
		knowsWhatWasRead := noteRead(&task, by, p.LastReportRead)
		result.FollowUpID, err = u.closeTask(&task, p.Status, knowledge.Verdict{Note: p.Note}, knowsWhatWasRead)
	}
	result.Refresh = task.View(entry)
	return result, err
}

func (u *unit) reopenRefresh(p api.ReopenParams) (knowledge.Refresh, error) {
	task, subject, err := u.taskAndSubject(p.RefreshID)
	switch {
	case err != nil || task.Status.IsOpen():
		return task.View(subject), err
	case p.Undone && task.Status != knowledge.Applied:
		return task.View(subject), nil
	case !p.Undone && !u.actor.IsPerson():
		return knowledge.Refresh{}, knowledge.Errorf(knowledge.PermissionDenied, "Only a person can reopen a task. Tell the user.")
	}
	if err := checkLive(subject); err != nil {
		return knowledge.Refresh{}, err
	}
	if !p.Undone {
		task.KeepVerdict()
	}
	if err := u.openOrMerge(task, "It was reopened"); err != nil {
		return knowledge.Refresh{}, err
	}
	open, _, err := u.tx.OpenTaskOf(task.SubjectID, u.now)
	return open.View(subject), err
}
