package session

import (
	"context"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// Actionable picks the sure findings that can be acted on, and counts those that wait. An entry is shared
// by every branch, so a change that only this one has leaves it alone unless now is set. A file is on the branch.
func (c Checked) Actionable(now bool, wanted func(drift.Finding) bool) (ready []drift.Finding, waiting int) {
	for _, f := range c.Findings {
		switch {
		case f.Confidence != drift.Sure || !wanted(f):
		case f.EntryID != "" && f.Unmerged && !now:
			waiting++
		default:
			ready = append(ready, f)
		}
	}
	return ready, waiting
}

// bySubject splits findings, which a check gives in order, into those of each file and entry.
func bySubject(findings []drift.Finding) (groups [][]drift.Finding) {
	for i, f := range findings {
		if i == 0 || f.File != findings[i-1].File || f.EntryID != findings[i-1].EntryID {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], f)
	}
	return groups
}

// FlagFor makes one entry's findings into a flag. Their messages name paths and hold no code.
func FlagFor(findings []drift.Finding) api.FlagParams {
	reason := strings.NewReplacer("`", "'", "~~~", "~").Replace(strings.Join(messagesOf(findings), " "))
	flag := api.FlagParams{SubjectID: findings[0].EntryID, Kind: knowledge.DuplicateEntry, Reason: knowledge.Shorten(reason, knowledge.MaxRemarkChars)}
	for _, f := range findings {
		if flag.Findings = append(flag.Findings, f.ID); f.Kind != drift.Duplicate {
			flag.Kind = knowledge.Drift
		}
	}
	return flag
}

// FlagFindings opens a task for each entry that has findings.
func (s *Session) FlagFindings(ctx context.Context, findings []drift.Finding) ([]api.Flagged, error) {
	tasks := []api.Flagged{}
	for _, group := range bySubject(findings) {
		task, err := api.RequestRefresh.Call(ctx, s, FlagFor(group))
		if err != nil {
			return tasks, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

// Dismiss remembers that a finding is wrong: for a file in the repository, and for an entry as a rejected task.
func (s *Session) Dismiss(ctx context.Context, f drift.Finding) error {
	if f.EntryID == "" {
		return formats.AddDismissals(s.Checkout, formats.Dismissal{File: f.File, Ref: f.Ref, Kind: string(f.Kind), ID: f.ID})
	}
	_, err := api.DismissFindings.Call(ctx, s, FlagFor([]drift.Finding{f}))
	return err
}

// Fix is the sure renames of one file or entry, worked out and not yet applied.
type Fix struct {
	File    string `json:"file,omitzero"`
	EntryID string `json:"entry_id,omitzero"`
	Diff    string `json:"diff"`

	findings []drift.Finding
	before   formats.Text
	entry    knowledge.Entry
}

// PlanFixes works out the edits for some of the check's findings, all of which CanFix.
func (c Checked) PlanFixes(findings []drift.Finding) []Fix {
	fixes := []Fix{}
	for _, group := range bySubject(findings) {
		fix := Fix{File: group[0].File, EntryID: group[0].EntryID, findings: group, before: c.files[group[0].File], entry: c.entries[group[0].EntryID]}
		if fix.File != "" {
			fix.Diff = formats.Diff(fix.File, fix.File, fix.before.Content, drift.Fix(fix.before.Content, group))
		} else {
			label := "entry " + fix.EntryID
			fix.Diff = formats.Diff(label, label, formats.Document(fix.entry.Fields), formats.Document(drift.FixEntry(fix.entry.Fields, group)))
		}
		fixes = append(fixes, fix)
	}
	return fixes
}

// ApplyFix makes a versioned edit to an entry, or changes just those bytes of a file. Either must be as it was checked.
func (s *Session) ApplyFix(ctx context.Context, fix Fix) error {
	if fix.File != "" {
		return s.rewrite(fix.File, fix.before, drift.Fix(fix.before.Content, fix.findings))
	}
	update := api.UpdateParams{
		ID: fix.EntryID, Patch: drift.FixEntry(fix.entry.Fields, fix.findings).AsPatch(), AllowDuplicate: true,
		Guard: api.Guard{ExpectedVersionID: fix.entry.VersionID},
	}
	if taskID := fix.entry.OpenTaskID(); taskID != "" {
		task, err := api.GetRefresh.Call(ctx, s, api.GetRefreshParams{RefreshID: taskID})
		if err != nil {
			return err
		}
		// A waiting task that says no more than these findings do is mended with them.
		if task.Status == knowledge.Pending && len(task.Reports) == 1 && task.Reason == FlagFor(fix.findings).Reason {
			update.RefreshID = taskID
		}
	}
	_, err := api.UpdateEntry.Call(ctx, unjudged{s}, update)
	return err
}

// rewrite replaces a file's text, in its own encoding, unless it has changed since it was read.
func (s *Session) rewrite(file string, read formats.Text, content string) error {
	if now, err := formats.ReadText(s.Checkout.File(file)); err != nil || now.Content != read.Content {
		return knowledge.Errorf(knowledge.Conflict, "%s has changed since it was read, and was left alone. Try again.", strings.TrimPrefix(file, "/"))
	}
	data, err := read.Encode(content)
	if err != nil {
		return err
	}
	return s.Checkout.Replace(file, data)
}
