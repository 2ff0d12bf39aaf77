package lsp

import (
	"cmp"
	"context"
	"slices"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
)

// FixPreview is all that applyFixes would change.
type FixPreview struct {
	Texts []FixedText `json:"texts"`
	// Findings counts those that would be fixed, and Waiting those in entries that are left until their change is merged.
	Findings int `json:"findings"`
	Waiting  int `json:"waiting_for_merge"`
	// Left counts the sure findings that have no fix.
	Left int `json:"left"`
	// Token stands for exactly these changes.
	Token string `json:"token"`
}

// FixedText is a file, or an entry as its tab shows it, on either side of its fixes.
type FixedText struct {
	File       string `json:"file,omitzero"`
	EntryTitle string `json:"entry_title,omitzero"`
	Before     string `json:"before"`
	After      string `json:"after"`
}

// ApplyFixesParams has the token of the preview that the person agreed to.
type ApplyFixesParams struct {
	Reviewed string `json:"reviewed"`
}

// AppliedFixes is what applyFixes did, and the params with which undoFixes takes it back.
type AppliedFixes struct {
	Files   []FixedText `json:"files"`
	Entries []api.Span  `json:"entries"`
	// Tasks were open on the files' sections, and the fixes closed them.
	Tasks []string `json:"tasks"`
}

// fixPlan has the findings that can be fixed now, by file or entry.
type fixPlan struct {
	groups        [][]drift.Finding
	waiting, left int
}

func planFixes(ctx context.Context, caller *app.Session) (fixPlan, error) {
	outcome, err := caller.Pipeline.Run(ctx, check.Request{})
	if err != nil {
		return fixPlan{}, err
	}
	ready, waiting := outcome.Fixable(false)
	plan := fixPlan{waiting: waiting, left: len(outcome.Findings) - len(ready) - waiting}
	for _, saved := range bySubject(ready) {
		group, err := asInTab(ctx, caller, outcome.Library, saved)
		if err != nil {
			return fixPlan{}, err
		}
		if len(group) > 0 {
			plan.groups = append(plan.groups, group)
		}
	}
	return plan, nil
}

// bySubject relies on a check giving each text's findings together.
func bySubject(findings []drift.Finding) (groups [][]drift.Finding) {
	for i, f := range findings {
		if i == 0 || f.Subject.Name() != findings[i-1].Subject.Name() {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], f)
	}
	return groups
}

// asInTab replaces a saved file's findings with those of its tab, if that has unsaved text.
func asInTab(ctx context.Context, caller *app.Session, library *sections.Library, saved []drift.Finding) ([]drift.Finding, error) {
	subject := saved[0].Subject
	known := library.Files()[subject.File]
	if !subject.IsFile() || known == nil {
		return saved, nil
	}
	text, isOpen := caller.Buffers.Text(caller.Checkout.File(subject.File))
	if !isOpen || textfile.UnixLines(text) == textfile.UnixLines(subject.Text) {
		return saved, nil
	}
	draft := known.File
	draft.Text = text
	reviewed, err := caller.Pipeline.ReviewFile(ctx, draft)
	ready, _ := reviewed.Fixable(false)
	return ready, err
}

func (plan fixPlan) preview() FixPreview {
	preview := FixPreview{Texts: []FixedText{}, Waiting: plan.waiting, Left: plan.left}
	for _, group := range plan.groups {
		preview.Texts = append(preview.Texts, fixedText(group))
		preview.Findings += len(group)
	}
	preview.Token = knowledge.Digest(string(wire.Marshal(preview.Texts)))
	return preview
}

func fixedText(group []drift.Finding) FixedText {
	fix := check.PlanFixes(group)[0]
	return FixedText{File: fix.File, EntryTitle: group[0].EntryTitle, Before: fix.Before, After: fix.After}
}

//nolint:revive // shaped like a Session method
func previewFixes(caller *app.Session, ctx context.Context, _ api.NoParams) (FixPreview, error) {
	plan, err := planFixes(ctx, caller)
	return plan.preview(), err
}

//nolint:revive // shaped like a Session method
func applyFixes(caller *app.Session, ctx context.Context, p ApplyFixesParams) (AppliedFixes, error) {
	plan, err := planFixes(ctx, caller)
	if err != nil {
		return AppliedFixes{}, err
	}
	if plan.preview().Token != p.Reviewed {
		return AppliedFixes{}, knowledge.Errorf(knowledge.Conflict,
			"Something has changed since the preview, so nothing was fixed. Try again.")
	}
	return plan.apply(ctx, caller)
}

// fixFinding makes one fix. The person has chosen it, so an entry's does not wait for the merge.
//
//nolint:revive // shaped like a Session method
func fixFinding(caller *app.Session, ctx context.Context, p FindingParams) (AppliedFixes, error) {
	checked, err := caller.Pipeline.Check(ctx, p.CheckParams)
	if err != nil {
		return AppliedFixes{}, err
	}
	// A line may have the same finding twice.
	isAnother := func(f drift.Finding) bool { return f.ID != p.ID || !f.CanFix() }
	saved := slices.DeleteFunc(checked.Findings, isAnother)
	if len(saved) == 0 {
		return AppliedFixes{}, knowledge.Errorf(knowledge.NotFound, "That finding is no longer there, or has no fix.")
	}
	shown, err := asInTab(ctx, caller, checked.Library, saved)
	if err != nil {
		return AppliedFixes{}, err
	}
	shown = slices.DeleteFunc(shown, isAnother)
	if len(shown) == 0 {
		return AppliedFixes{}, knowledge.Errorf(knowledge.Conflict, "That line has unsaved text, and was left alone. Save its file first.")
	}
	return fixPlan{groups: [][]drift.Finding{shown}}.apply(ctx, caller)
}

func (plan fixPlan) apply(ctx context.Context, caller *app.Session) (AppliedFixes, error) {
	applied := AppliedFixes{Files: []FixedText{}, Entries: []api.Span{}, Tasks: []string{}}
	closed, err := caller.Pipeline.ApplyFixes(ctx, check.PlanFixes(slices.Concat(plan.groups...)))
	if err != nil {
		return applied, err
	}
	for _, group := range plan.groups {
		if entry := group[0].Subject.Entry; entry != nil {
			applied.Entries = append(applied.Entries, api.Span{ID: entry.ID, Before: entry.Version, After: entry.Version + 1})
			// Undoing an entry's version reopens its task.
			closed = slices.DeleteFunc(closed, func(id string) bool { return id == entry.OpenTaskID() })
		} else {
			applied.Files = append(applied.Files, fixedText(group))
		}
	}
	applied.Tasks = append(applied.Tasks, closed...)
	return applied, nil
}

// undoFixes is refused whole if a file or an entry has changed since it was fixed.
//
//nolint:revive // shaped like a Session method
func undoFixes(caller *app.Session, ctx context.Context, applied AppliedFixes) (api.NoParams, error) {
	library := caller.Pipeline.Library()
	defer library.Unlock()
	change, err := planUnfixing(ctx, library, applied.Files)
	if err != nil {
		return api.NoParams{}, err
	}
	if len(applied.Entries) > 0 {
		if _, err := api.UndoChanges.Call(ctx, caller.Workspace, api.Spans{Spans: applied.Entries}); err != nil {
			return api.NoParams{}, err
		}
	}
	if err := change.Write(ctx); err != nil {
		return api.NoParams{}, err
	}
	for _, id := range applied.Tasks {
		if _, err := api.ReopenRefresh.Call(ctx, caller, api.ReopenParams{RefreshID: id}); err != nil {
			return api.NoParams{}, err
		}
	}
	return api.NoParams{}, nil
}

func planUnfixing(ctx context.Context, library *sections.Library, texts []FixedText) (*sections.Change, error) {
	change := library.NewChange()
	for _, text := range texts {
		path, err := knowledge.CleanPath(text.File)
		if err := cmp.Or(err, library.Lock(ctx)); err != nil {
			return nil, err
		}
		err = change.Rewrite(path, text.After, text.Before)
		if knowledge.CodeOf(err) == knowledge.Conflict {
			return nil, knowledge.Errorf(knowledge.Conflict, "%s has changed since it was fixed, so nothing was undone.", text.File)
		}
		if err != nil {
			return nil, err
		}
	}
	return change, nil
}
