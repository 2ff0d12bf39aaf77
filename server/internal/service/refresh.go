package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// FlagParams doubts an entry, named by its id or by the file and heading that it was imported from.
type FlagParams struct {
	SubjectID   string             `json:"subject_id,omitzero"`
	SubjectType knowledge.Kind     `json:"subject_type,omitzero"`
	File        string             `json:"file,omitzero"`
	Heading     string             `json:"heading,omitzero"`
	Kind        knowledge.TaskKind `json:"kind,omitzero"`
	Reason      string             `json:"reason"`
	// Findings are the fingerprints of the drift findings that the flag is about.
	Findings []string `json:"findings,omitzero"`
}

func (p *FlagParams) clean() (err error) {
	if p.Reason, err = knowledge.CleanRemark("reason", p.Reason); err != nil {
		return err
	}
	switch {
	case p.Reason == "":
		return knowledge.Errorf(knowledge.InvalidArgs, "The reason is empty. Say in a sentence what looks wrong.")
	case p.SubjectID == "" && p.File == "":
		return knowledge.Errorf(knowledge.InvalidArgs, "Name the entry: give subject_id, or the file and heading that it was imported from.")
	case slices.ContainsFunc(p.Findings, func(f string) bool { return !knowledge.IsID(f) }):
		return knowledge.Errorf(knowledge.InvalidArgs, "findings must be fingerprints, as a check reports them.")
	}
	p.Kind = cmp.Or(p.Kind, knowledge.Drift)
	return cmp.Or(knowledge.CheckEnum("kind", p.Kind), knowledge.CheckEnum("subject_type", p.SubjectType), cleanScope(&p.File))
}

// Flagged is the task that a flag opened or joined.
type Flagged struct {
	knowledge.Refresh
	AlreadyPending bool `json:"already_pending"`
}

func (u *unit) requestRefresh(p FlagParams) (Flagged, error) {
	entry, err := u.subject(p)
	if err != nil {
		return Flagged{}, err
	}
	if err := checkLive(entry); err != nil {
		return Flagged{}, err
	}
	task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
	if err != nil {
		return Flagged{}, err
	}
	report := u.report(p, entry)
	if !isOpen {
		task = knowledge.NewTask(entry.ID, report)
	}
	if newReport, newFindings := task.AddReport(report), task.AddFindings(p.Findings); !isOpen || newReport || newFindings {
		err = u.saveTask(task)
	}
	return Flagged{Refresh: task.View(entry), AlreadyPending: isOpen}, err
}

// dismissFindings records "still true" as a task that is rejected at once. An open task on the entry is not touched.
func (u *unit) dismissFindings(p FlagParams) (knowledge.Refresh, error) {
	entry, err := u.subject(p)
	if err != nil {
		return knowledge.Refresh{}, err
	}
	task := knowledge.NewTask(entry.ID, u.report(p, entry))
	task.AddFindings(p.Findings)
	_, err = u.closeTask(&task, knowledge.Rejected, knowledge.Verdict{Note: "Still true."}, false)
	return task.View(entry), err
}

func (u *unit) report(p FlagParams, entry knowledge.Entry) knowledge.Report {
	return knowledge.Report{Kind: p.Kind, Reason: p.Reason, Author: u.actor.Author, Version: entry.Version, CreatedAt: u.now}
}

// findSubject returns the entry that a flag would be about.
func (u *unit) findSubject(p FlagParams) (EntryResult, error) {
	entry, err := u.subject(p)
	if err != nil {
		return EntryResult{}, err
	}
	return u.deliver(entry)
}

func (u *unit) subject(p FlagParams) (knowledge.Entry, error) {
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
		return knowledge.Entry{}, knowledge.Errorf(knowledge.InvalidArgs, "More than one section has that heading. Give the subject_id of one: %s.", listSections(matches))
	}
	return knowledge.Entry{}, knowledge.Errorf(knowledge.NotFound,
		"No entry from %s has the heading %s. Give one of these, or its subject_id: %s.", p.File, knowledge.Quote(p.Heading), listSections(imported))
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

// ResolveParams closes a task as applied or rejected, or releases it as pending.
type ResolveParams struct {
	RefreshID  string           `json:"refresh_id"`
	Status     knowledge.Status `json:"status"`
	Note       string           `json:"note,omitzero"`
	ClaimToken string           `json:"claim_token,omitzero"`
	Force      bool             `json:"force,omitzero"`
}

func (p *ResolveParams) clean() (err error) {
	if p.Status != knowledge.Applied && p.Status != knowledge.Rejected && p.Status != knowledge.Pending {
		return knowledge.Errorf(knowledge.InvalidArgs, "%s is not a valid status. Use applied or rejected, or pending to release the task.", knowledge.Quote(string(p.Status)))
	}
	p.Note, err = knowledge.CleanRemark("note", p.Note)
	return err
}

// Resolved is a task after a verdict.
type Resolved struct {
	knowledge.Refresh
	// FollowUpID is a new task, made of reports that arrived after the holder's last brief.
	FollowUpID string `json:"follow_up_refresh_id,omitzero"`
}

func (u *unit) resolveRefresh(p ResolveParams) (Resolved, error) {
	task, entry, err := u.taskAndEntry(p.RefreshID)
	if err != nil || task.Status == p.Status {
		return Resolved{Refresh: task.View(entry)}, err
	}
	by := knowledge.Claimant{Actor: u.actor, Token: p.ClaimToken, Force: p.Force}
	if err := task.Permit(by); err != nil {
		return Resolved{}, err
	}
	var result Resolved
	if p.Status == knowledge.Pending {
		task.Release()
		err = u.saveTask(task)
	} else {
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
