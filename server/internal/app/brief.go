package app

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const (
	// A brief lists this many findings. The check after the repair shows any others.
	mostStaleLines = 20
	staleLineChars = 300
)

// claimRefresh claims a task, and adds to its brief what only the checkout knows.
func (s *Session) claimRefresh(ctx context.Context, p api.ClaimParams) (api.Brief, error) {
	task, section, seen, err := s.lockTask(ctx, p.RefreshID)
	if err != nil {
		return api.Brief{}, err
	}
	p.Seen = seen
	brief, err := api.ClaimRefresh.Call(ctx, s.Workspace, p)
	if err != nil {
		return brief, err
	}
	if p.Seen == nil {
		whole := brief.Subject.Entry
		whole.Content = brief.Subject.Body
		brief.Stale = staleLines(s.Pipeline.FindingsIn(ctx, s.library, whole, brief.Dismissed))
		brief.NameStatements(s.flaggedIn(ctx, knowledge.EntrySubject(whole), nil))
		return brief, nil
	}
	brief.Refresh = section.Describe(brief.Refresh)
	if section == nil {
		brief.AIInstructions = knowledge.SectionInstructions(brief.Refresh, brief.Subject.Entry)
		return brief, nil
	}
	if !s.Workspace.IsPerson() {
		isRenewed := task.Status == knowledge.InProgress && task.ClaimedBy == brief.ClaimedBy
		_ = s.library.NoteClaim(task.ID, section, isRenewed) // without it, a repair is only nameless
	}
	subject, _ := s.library.Numbered(ctx, section) // the claim stands without the number of the version
	brief.Subject = api.Subject{Type: subject.Kind, Entry: subject, Body: subject.Content}
	brief.Subject.Content = ""
	brief.AIInstructions = knowledge.SectionInstructions(brief.Refresh, brief.Subject.Entry)
	s.library.Unlock() // a check can be slow
	findings := s.Pipeline.FindingsIn(ctx, s.library, section.Entry(), nil)
	brief.Stale = staleLines(findings)
	brief.NameStatements(s.flaggedIn(ctx, knowledge.FileSubject(section.File.Path, section.File.Text), section))
	if !s.Workspace.IsPerson() {
		shorten(&brief, section, findings)
	}
	return brief, nil
}

func staleLines(findings []drift.Finding) (lines []api.StaleLine) {
	for _, f := range findings[:min(len(findings), mostStaleLines)] {
		text := knowledge.Shorten(strings.TrimSpace(f.LineText), staleLineChars)
		lines = append(lines, api.StaleLine{Line: f.Line, Text: text, Message: f.Message, CommitSubject: f.CommitSubject})
	}
	return lines
}

// shorten cuts the body of a long section down to its stale lines, if those are what the task is about.
func shorten(brief *api.Brief, section *sections.Section, findings []drift.Finding) {
	isOfTheTask := func(f drift.Finding) bool { return f.IsAmong(brief.Findings) }
	if len(brief.FlaggedStatements) == 0 && !slices.ContainsFunc(findings, isOfTheTask) {
		return
	}
	var lines []int
	for _, f := range findings {
		lines = append(lines, f.Line)
	}
	for _, statement := range brief.FlaggedStatements {
		for line := statement.Line; line <= statement.EndLine; line++ {
			lines = append(lines, line)
		}
	}
	if brief.Subject.Body, brief.Subject.Part = section.Excerpt(lines); brief.Subject.Part {
		// A version's id would let the excerpt be written back as the whole.
		brief.Subject.VersionID = ""
		brief.AIInstructions += "\nsubject.body has only the stale lines and their neighbours, so edit it with str_replace. " +
			"If a report is about some other part, read the section by its id."
	}
}
