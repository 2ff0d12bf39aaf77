package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// FlagFor makes the findings of one entry or section into a flag. Their messages name paths and hold no code.
func FlagFor(findings []drift.Finding) api.FlagParams {
	reason := strings.NewReplacer("`", "'", "~~~", "~").Replace(strings.Join(messagesOf(findings), " "))
	flag := api.FlagParams{
		SubjectID: findings[0].EntryID, Kind: knowledge.DuplicateEntry, Reason: knowledge.WithoutCodeBlocks(reason),
		Findings: idsOf(findings[:min(len(findings), knowledge.MaxFindings)]), FromCheck: true,
	}
	if findings[0].Subject.IsFile() {
		flag.Line = findings[0].Line
	}
	if slices.ContainsFunc(findings, func(f drift.Finding) bool { return f.Kind != drift.Duplicate }) {
		flag.Kind = knowledge.Drift
	}
	return flag
}

func idsOf(findings []drift.Finding) (ids []string) {
	for _, f := range findings {
		ids = append(ids, f.ID)
	}
	return ids
}

// Unflagged is a sure finding that can have no task.
type Unflagged struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`

	Finding drift.Finding `json:"-"`
}

// HasText reports whether a finding is in an entry or a section, which are what a task can be about.
func HasText(f drift.Finding) bool { return !f.Subject.IsFile() || f.SectionID != "" }

// flagFindings opens or joins a task for each entry and section that has findings, and notes the findings that it had to leave.
func (p Pipeline) flagFindings(ctx context.Context, findings []drift.Finding, outcome *Outcome) error {
	library := outcome.Library
	leave := func(group []drift.Finding, reason string) {
		for _, f := range group {
			outcome.Unflagged = append(outcome.Unflagged, Unflagged{ID: f.ID, Reason: reason, Finding: f})
		}
	}
	var flags []api.FlagParams
	// flaggedSections has the section of each flag, or nil for an entry.
	var flaggedSections []*sections.Section
	var repaired []api.Flagged
	for _, group := range groupBy(findings, func(f drift.Finding) string { return cmp.Or(f.SectionID, f.Subject.Key()) }) {
		flag := FlagFor(group)
		section := library.Paired(group[0].SectionID)
		var err error
		switch {
		case !group[0].Subject.IsFile():
			section = nil
		case section == nil && outcome.isAsOnDisk(group[0]):
			leave(group, "It is in no section, so edit the line itself.")
			continue
		case section == nil:
			leave(group, "Its file has changes that are not staged. Stage them, or leave out --staged.")
			continue
		case section.IsRepairedElsewhere():
			task, err := library.Flag(ctx, section, flag)
			if err != nil {
				return err
			}
			repaired = append(repaired, task)
			continue
		default:
			flag, err = library.FlagFor(ctx, section, flag)
		}
		if errors.Is(err, sections.ErrPrivate) {
			leave(group, sections.ErrPrivate.Error())
			continue
		}
		if err != nil {
			return err
		}
		flags = append(flags, flag)
		flaggedSections = append(flaggedSections, section)
	}
	tasks, err := api.FlagAll(ctx, p.Store, flags)
	for i, task := range tasks {
		if section := flaggedSections[i]; section != nil {
			tasks[i].Refresh = section.Describe(task.Refresh)
		}
	}
	outcome.Refreshes = slices.Concat(tasks, repaired)
	return err
}

// isAsOnDisk is false for a finding in a staged text that differs from the one which its file's sections were cut from.
func (c Checked) isAsOnDisk(f drift.Finding) bool {
	file := c.Library.Files()[f.Subject.File]
	return file == nil || file.Text == f.Subject.Text
}

// HasTask reports whether the entry or section that a finding is in had an open task when it was checked.
func (c Checked) HasTask(f drift.Finding) bool {
	if !f.Subject.IsFile() {
		return f.Subject.Entry.OpenTaskID() != ""
	}
	section := c.Library.Paired(f.SectionID)
	return section != nil && section.Task != nil
}

// MentionedIn returns the ids of the sure findings of an entry or section that a reason names. They go with a flag,
// so that rejecting its task settles them too. It waits for the check, however long that takes.
func (p Pipeline) MentionedIn(ctx context.Context, library *sections.Library, subject knowledge.Entry, reason string) []string {
	return idsOf(slices.DeleteFunc(p.FindingsIn(ctx, library, subject, nil), func(f drift.Finding) bool {
		return !mentions.Names(reason, f.Ref) && !mentions.Names(reason, f.OldPath.Rel())
	}))
}

// FindingsIn returns the sure findings of one entry or section, but for some that have been dismissed.
func (p Pipeline) FindingsIn(ctx context.Context, library *sections.Library, subject knowledge.Entry, dismissed []string) []drift.Finding {
	checked, _ := p.run(ctx, p.jobFor(ctx, library, []knowledge.Entry{subject}, dismissed)) // it fails only when the request is over
	return slices.DeleteFunc(checked.Findings, func(f drift.Finding) bool { return f.EntryID != subject.ID && f.SectionID != subject.ID })
}
