package check

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/checkout"
	"freshet/server/internal/drift"
	"freshet/server/internal/drift/claims"
	"freshet/server/internal/knowledge"
)

// FlagFor makes one entry's findings into a flag. Their messages name paths and hold no code.
func FlagFor(findings []drift.Finding) api.FlagParams {
	reason := strings.NewReplacer("`", "'", "~~~", "~").Replace(strings.Join(messagesOf(findings), " "))
	flag := api.FlagParams{
		SubjectID: findings[0].EntryID, Kind: knowledge.DuplicateEntry, Reason: knowledge.Shorten(reason, knowledge.MaxRemarkChars),
		Findings: idsOf(findings), FromCheck: true,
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

// FlagFindings opens a task for each entry that has findings.
func (p Pipeline) FlagFindings(ctx context.Context, findings []drift.Finding) ([]api.Flagged, error) {
	tasks := []api.Flagged{}
	for _, group := range bySubject(findings) {
		task, err := api.RequestRefresh.Call(ctx, p.Store, FlagFor(group))
		if err != nil {
			return tasks, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// Dismiss remembers that a finding is wrong: for a file in the repository, and for an entry as a rejected task.
func (p Pipeline) Dismiss(ctx context.Context, f drift.Finding) error {
	if f.Subject.IsFile() {
		return p.Folder.Checkout.Dismiss(ctx, checkout.Dismissal{File: f.File, Ref: f.Ref, Kind: string(f.Kind), ID: f.ID})
	}
	_, err := api.DismissFindings.Call(ctx, p.Store, FlagFor([]drift.Finding{f}))
	return err
}

// AttachToFlag adds to a flag the findings that its reason speaks of, so that rejecting the task settles them too.
func (p Pipeline) AttachToFlag(ctx context.Context, flag *api.FlagParams) {
	// If there is no such entry, the flag itself says so.
	if entry, err := api.FindSubject.Call(ctx, p.Store, *flag); err == nil {
		flag.Findings = append(flag.Findings, p.mentionedIn(ctx, entry.Entry, flag.Reason)...)
	}
}

// AttachToRejection does the same, late, for the reports that were made with no checkout to find anything in.
func (p Pipeline) AttachToRejection(ctx context.Context, verdict *api.ResolveParams) {
	// If there is no such task, the verdict itself says so.
	task, err := api.GetRefresh.Call(ctx, p.Store, api.GetRefreshParams{RefreshID: verdict.RefreshID})
	if err != nil || !task.Status.IsOpen() {
		return
	}
	var reasons []string
	for _, report := range task.Reports {
		if report.Commit == "" {
			reasons = append(reasons, report.Reason)
		}
	}
	if len(reasons) == 0 {
		return
	}
	if entry, err := api.GetEntry.Call(ctx, p.Store, api.GetEntryParams{ID: task.EntryID}); err == nil {
		verdict.Findings = append(verdict.Findings, p.mentionedIn(ctx, entry.Entry, strings.Join(reasons, "\n"))...)
	}
}

// mentionedIn returns the ids of an entry's sure findings that a reason names. It waits for the check, however long that takes.
func (p Pipeline) mentionedIn(ctx context.Context, entry knowledge.Entry, reason string) []string {
	checked, _ := p.checkEntries(ctx, []knowledge.Entry{entry}, nil) // it fails only when the request is over
	return idsOf(slices.DeleteFunc(checked.Findings, func(f drift.Finding) bool {
		return !claims.Names(reason, f.Ref) && !claims.Names(reason, f.OldPath.Rel())
	}))
}
