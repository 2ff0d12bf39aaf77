package service

import (
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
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
	}
	isNewReport := task.AddReport(report)
	hasNewFindings := task.AddFindings(p.Findings)
	if !isOpen || isNewReport || hasNewFindings {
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
	task.AddFindings(p.Findings)
	_, err = u.closeTask(&task, knowledge.Rejected, knowledge.Verdict{Note: "Still true."}, false)
	return task.View(entry), err
}

func (u *unit) report(p api.FlagParams, entry knowledge.Entry) knowledge.Report {
	return knowledge.Report{
		Kind: p.Kind, Reason: p.Reason, Author: u.actor.Author, Version: entry.Version, CreatedAt: u.now, FromCheck: p.FromCheck,
	}
}

// findSubject returns the entry that a flag would be about.
func (u *unit) findSubject(p api.FlagParams) (api.EntryResult, error) {
	entry, err := u.subject(p)
	if err != nil {
		return api.EntryResult{}, err
	}
	return u.entryResult(entry)
}

func (u *unit) subject(p api.FlagParams) (knowledge.Entry, error) {
	if p.SubjectID != "" {
		return u.entry(p.SubjectID, p.SubjectType)
	}
	imported, err := u.tx.Entries(store.EntryFilter{OriginFile: p.File}, "", 0)
	if err != nil {
		return knowledge.Entry{}, err
	}
	if len(imported) == 0 {
		return knowledge.Entry{}, knowledge.Errorf(knowledge.NotFound,
			"No entry was imported from %s. Tell the user what is stale there, or have them run `freshet import`.", p.File)
	}
	matches := slices.DeleteFunc(slices.Clone(imported), func(e knowledge.Entry) bool { return !e.Origin.HasHeading(p.Heading) })
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(imported) == 1:
		// Rule files and skills are imported whole, so any heading in them names their one entry.
		if len(imported[0].Origin.Heading) == 0 || p.Heading == "" {
			return imported[0], nil
		}
	case len(matches) > 1:
		return knowledge.Entry{}, knowledge.Errorf(knowledge.InvalidArgs,
			"More than one section has that heading. Give the subject_id of one: %s.", listSections(matches))
	}
	return knowledge.Entry{}, knowledge.Errorf(knowledge.NotFound,
		"No entry from %s has the heading %s. Give one of these, or its subject_id: %s.",
		p.File, knowledge.Quote(p.Heading), listSections(imported))
}

func listSections(entries []knowledge.Entry) string {
	const most = 25
	var sections []string
	for _, entry := range entries[:min(len(entries), most)] {
		sections = append(sections, fmt.Sprintf("%s (%s)", knowledge.Quote(strings.Join(entry.Origin.Heading, " > ")), entry.ID))
	}
	if len(entries) > most {
		sections = append(sections, fmt.Sprintf("and %d more", len(entries)-most))
	}
	return strings.Join(sections, ", ")
}

func (u *unit) resolveRefresh(p api.ResolveParams) (api.Resolved, error) {
	task, entry, err := u.taskAndEntry(p.RefreshID)
	if err != nil || task.Status == p.Status {
		return api.Resolved{Refresh: task.View(entry)}, err
	}
	by := knowledge.Claimant{Actor: u.actor, Token: p.ClaimToken, Force: p.Force}
	if err := task.Permit(by); err != nil {
		return api.Resolved{}, err
	}
	var result api.Resolved
	if p.Status == knowledge.Pending {
		task.Release()
		err = u.saveTask(task)
	} else {
		task.AddFindings(p.Findings)
		result.FollowUpID, err = u.closeTask(&task, p.Status, knowledge.Verdict{Note: p.Note}, task.IsHeldBy(by))
	}
	result.Refresh = task.View(entry)
	return result, err
}

func (u *unit) taskAndEntry(refreshID string) (knowledge.Task, knowledge.Entry, error) {
	task, err := u.task(refreshID)
	if err != nil {
		return task, knowledge.Entry{}, err
	}
	entry, err := u.entry(task.EntryID, "")
	return task, entry, err
}
