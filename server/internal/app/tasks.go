package app

import (
	"context"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// lockTask returns a task for a write, and what this checkout has of its section. For that it locks the library.
func (s *Session) lockTask(ctx context.Context, refreshID string) (knowledge.Refresh, *sections.Section, *api.Seen, error) {
	task, err := api.GetRefresh.Call(ctx, s.Workspace, api.GetRefreshParams{RefreshID: refreshID})
	if err != nil || !task.IsOnSection() {
		return task, nil, nil, err
	}
	if err := s.library.Lock(ctx); err != nil {
		return task, nil, nil, err
	}
	task, section, err := s.library.Task(ctx, refreshID)
	return task, section, section.Seen(), err
}

func (s *Session) getRefresh(ctx context.Context, p api.GetRefreshParams) (knowledge.Refresh, error) {
	task, section, err := s.library.Task(ctx, p.RefreshID)
	return section.Describe(task), err
}

func (s *Session) listRefreshes(ctx context.Context, p api.ListRefreshesParams) (api.RefreshList, error) {
	list, err := api.ListRefreshes.Call(ctx, s.Workspace, p)
	if err != nil {
		return list, err
	}
	for i, task := range list.Refreshes {
		section, err := s.library.SectionOf(ctx, task.Task)
		if err != nil {
			return list, err
		}
		list.Refreshes[i] = section.Describe(task)
	}
	return list, nil
}

func (s *Session) resolveRefresh(ctx context.Context, p api.ResolveParams) (api.Resolved, error) {
	task, section, seen, err := s.lockTask(ctx, p.RefreshID)
	if err != nil {
		return api.Resolved{}, err
	}
	p.Seen = seen
	if p.Status == knowledge.Rejected && task.Status.IsOpen() {
		p.Findings = append(p.Findings, s.findingsOfRemoteReports(ctx, task, section)...)
	}
	resolved, err := api.ResolveRefresh.Call(ctx, s.Workspace, p)
	resolved.Refresh = section.Describe(resolved.Refresh)
	if err != nil || !task.IsOnSection() {
		return resolved, err
	}
	if p.Status == knowledge.Applied && task.Status == knowledge.InProgress && !s.Workspace.IsPerson() {
		_ = s.library.CreditRepair(context.WithoutCancel(ctx), task.ID, section) // the task is closed either way
	}
	s.library.ForgetClaim(task.ID)
	return resolved, nil
}

// findingsOfRemoteReports finds, late, what a flag would have attached if it had been made with a checkout.
func (s *Session) findingsOfRemoteReports(ctx context.Context, task knowledge.Refresh, section *sections.Section) []string {
	var reasons []string
	for _, report := range task.Reports {
		if report.Commit == "" {
			reasons = append(reasons, report.Reason)
		}
	}
	if len(reasons) == 0 {
		return nil
	}
	if section != nil {
		return s.Pipeline.MentionedIn(ctx, s.library, section.Entry(), strings.Join(reasons, "\n"))
	}
	// If there is no such entry, the verdict needs no findings.
	entry, err := api.GetEntry.Call(ctx, s.Workspace, api.GetEntryParams{ID: task.SubjectID})
	if err != nil {
		return nil
	}
	return s.Pipeline.MentionedIn(ctx, s.library, entry.Entry, strings.Join(reasons, "\n"))
}

func (s *Session) reopenRefresh(ctx context.Context, p api.ReopenParams) (knowledge.Refresh, error) {
	reopened, err := api.ReopenRefresh.Call(ctx, s.Workspace, p)
	if err != nil {
		return reopened, err
	}
	section, _ := s.library.SectionOf(ctx, reopened.Task) // the task is open whether or not its section can be read
	return section.Describe(reopened), nil
}
