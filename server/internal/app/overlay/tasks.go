package overlay

import (
	"context"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// task returns a task as the store has it, and the section that it is about here, if there is one.
func (o *Overlay) task(ctx context.Context, refreshID string) (knowledge.Refresh, *sections.Section, error) {
	task, err := api.GetRefresh.Call(ctx, o.store, api.GetRefreshParams{RefreshID: refreshID})
	if err != nil {
		return task, nil, err
	}
	section, err := o.library.SectionOf(ctx, task.Task)
	return task, section, err
}

// lockTask is task for a write. If the task is about a file, it holds the lock of the worktree's sections.
func (o *Overlay) lockTask(ctx context.Context, refreshID string) (knowledge.Refresh, *sections.Section, func(), error) {
	task, section, err := o.task(ctx, refreshID)
	if err != nil || (section == nil && !task.IsOnSection()) {
		return task, nil, func() {}, err
	}
	unlock, err := o.lock(ctx)
	if err != nil {
		return task, nil, func() {}, err
	}
	task, section, err = o.task(ctx, refreshID)
	return task, section, unlock, err
}

// seen is nil for a task on an entry that follows no section, which is then worked as if there were no checkout.
func seen(task knowledge.Refresh, section *sections.Section) *api.Seen {
	if section == nil && !task.IsOnSection() {
		return nil
	}
	return section.Seen()
}

func (o *Overlay) getRefresh(ctx context.Context, p api.GetRefreshParams) (knowledge.Refresh, error) {
	task, section, err := o.task(ctx, p.RefreshID)
	return section.Describe(task), err
}

func (o *Overlay) listRefreshes(ctx context.Context, p api.ListRefreshesParams) (api.RefreshList, error) {
	list, err := api.ListRefreshes.Call(ctx, o.store, p)
	if err != nil {
		return list, err
	}
	for i, task := range list.Refreshes {
		if task.Section == nil {
			continue
		}
		section, err := o.library.SectionOf(ctx, task.Task)
		if err != nil {
			return list, err
		}
		list.Refreshes[i] = section.Describe(task)
	}
	return list, nil
}

func (o *Overlay) claimRefresh(ctx context.Context, p api.ClaimParams) (api.Brief, error) {
	task, section, unlock, err := o.lockTask(ctx, p.RefreshID)
	defer unlock()
	if err != nil {
		return api.Brief{}, err
	}
	p.Seen = seen(task, section)
	brief, err := api.ClaimRefresh.Call(ctx, o.store, p)
	if err != nil || p.Seen == nil {
		return brief, err
	}
	brief.Refresh = section.Describe(brief.Refresh)
	if section != nil {
		subject := section.Delivered()
		if task.IsOnSection() {
			subject, _ = o.whole(ctx, target{live: section}) // the claim stands without the number of the version
		}
		brief.Subject = api.Subject{Type: subject.Kind, Entry: subject, Body: subject.Content}
		brief.Subject.Content = ""
	}
	brief.AIInstructions = knowledge.SectionInstructions(brief.Refresh, brief.Subject.Entry)
	return brief, nil
}

func (o *Overlay) resolveRefresh(ctx context.Context, p api.ResolveParams) (api.Resolved, error) {
	task, section, unlock, err := o.lockTask(ctx, p.RefreshID)
	defer unlock()
	if err != nil {
		return api.Resolved{}, err
	}
	p.Seen = seen(task, section)
	if p.Status == knowledge.Rejected && task.Status.IsOpen() {
		p.Findings = append(p.Findings, o.findingsOfRemoteReports(ctx, task, section)...)
	}
	resolved, err := api.ResolveRefresh.Call(ctx, o.store, p)
	resolved.Refresh = section.Describe(resolved.Refresh)
	return resolved, err
}

// findingsOfRemoteReports finds, late, what a flag would have attached if it had been made with a checkout.
func (o *Overlay) findingsOfRemoteReports(ctx context.Context, task knowledge.Refresh, section *sections.Section) []string {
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
		return o.pipeline.MentionedIn(ctx, o.library, section.Entry(), strings.Join(reasons, "\n"))
	}
	// If there is no such entry, the verdict needs no findings.
	entry, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: task.SubjectID})
	if err != nil {
		return nil
	}
	return o.pipeline.MentionedIn(ctx, o.library, entry.Entry, strings.Join(reasons, "\n"))
}

func (o *Overlay) reopenRefresh(ctx context.Context, p api.ReopenParams) (knowledge.Refresh, error) {
	reopened, err := api.ReopenRefresh.Call(ctx, o.store, p)
	if err != nil {
		return reopened, err
	}
	section, _ := o.library.SectionOf(ctx, reopened.Task) // the task is open whether or not its section can be read
	return section.Describe(reopened), nil
}
