package check

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// Sure returns the sure findings.
func (c Checked) Sure() []drift.Finding {
	sure, _ := c.Flaggable(true)
	return sure
}

// Fixable picks the sure findings that have a fix, and counts those that wait. An entry is shared by every branch,
// so a change that only this one has leaves it alone unless now is set. A file is on the branch.
func (c Checked) Fixable(now bool) (ready []drift.Finding, waiting int) {
	return c.sure(drift.Finding.CanFix, func(f drift.Finding) bool { return f.Unmerged && !now && !f.Subject.IsFile() })
}

// Flaggable is Fixable for tasks, all of which are shared by every branch.
func (c Checked) Flaggable(now bool) (ready []drift.Finding, waiting int) {
	return c.sure(func(drift.Finding) bool { return true }, func(f drift.Finding) bool { return f.Unmerged && !now })
}

func (c Checked) sure(isWanted, mustWait func(drift.Finding) bool) (ready []drift.Finding, waiting int) {
	for _, f := range c.Findings {
		switch {
		case f.Confidence != drift.Sure || !isWanted(f):
		case mustWait(f):
			waiting++
		default:
			ready = append(ready, f)
		}
	}
	return ready, waiting
}

// groupBy splits findings, which a check gives in order, wherever their key changes.
func groupBy(findings []drift.Finding, key func(drift.Finding) string) (groups [][]drift.Finding) {
	for i, f := range findings {
		if i == 0 || key(f) != key(findings[i-1]) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], f)
	}
	return groups
}

// Fix is the sure fixes of one file or entry, worked out and not yet applied.
type Fix struct {
	File    string `json:"file,omitzero"`
	EntryID string `json:"entry_id,omitzero"`
	Diff    string `json:"diff"`

	// Before and After are the text, an entry's as its document. After is empty for an entry that is archived.
	Before, After string `json:"-"`

	subject knowledge.Subject
	// original is the section that takes the place of such an entry.
	original *knowledge.SectionRef
	findings []drift.Finding
}

// PlanFixes works out the edits for some findings, all of which CanFix.
func PlanFixes(findings []drift.Finding) []Fix {
	fixes := []Fix{}
	for _, group := range groupBy(findings, func(f drift.Finding) string { return f.Subject.Name() }) {
		subject := group[0].Subject
		before, after := subject.Text, drift.Fix(subject.Text, group)
		if entry := subject.Entry; entry != nil {
			before, after = exchange.Render(entry.Fields), exchange.Render(drift.FixEntry(entry.Fields, group))
		}
		fix := Fix{File: group[0].File, Before: before, After: after, subject: subject, findings: group}
		fix.Diff = textfile.Diff(subject.Name(), subject.Name(), before, after)
		if at := slices.IndexFunc(group, func(f drift.Finding) bool { return f.Fix == drift.ArchiveFix }); at >= 0 {
			// Its text is not lost, so a diff of it would only be noise.
			fix.original, fix.After = group[at].Original, ""
			fix.Diff = fmt.Sprintf("Archive %s %s, a copy of %s\n", subject.Name(), knowledge.Quote(subject.Entry.Title), fix.original)
		}
		if !subject.IsFile() {
			fix.EntryID = subject.Key()
		}
		fixes = append(fixes, fix)
	}
	return fixes
}

// ApplyFixes changes just those bytes of each file, and makes a version of each section and entry.
// Each must be as it was checked. Nothing is written unless the caller may write them all. It returns the tasks that this closed.
func (p Pipeline) ApplyFixes(ctx context.Context, fixes []Fix) (closed []string, err error) {
	library := p.Library()
	defer library.Unlock()
	inFiles := slices.DeleteFunc(slices.Clone(fixes), func(fix Fix) bool { return !fix.subject.IsFile() })
	change, err := planRewrites(ctx, library, inFiles)
	if err != nil {
		return nil, err
	}
	if len(inFiles) < len(fixes) {
		if err := p.Store.Permit(ctx, api.UpdateEntry.Operation); err != nil {
			return nil, err
		}
	}
	waiting := sync.OnceValues(func() (map[string]knowledge.Task, error) { return p.waitingTasks(ctx) })
	if closed, err = p.fixEntries(ctx, fixes, waiting); err != nil {
		return nil, err
	}
	err = change.Write(ctx)
	return append(closed, p.closeMendedTasks(ctx, inFiles, waiting)...), err
}

func planRewrites(ctx context.Context, library *sections.Library, fixes []Fix) (*sections.Change, error) {
	change := library.NewChange()
	if len(fixes) == 0 {
		return change, nil
	}
	if err := library.Lock(ctx); err != nil {
		return nil, err
	}
	// A file is cut into sections as whatever imports it has it read. That needs no store.
	_, _ = library.Around(ctx, filesOf(fixes))
	for _, fix := range fixes {
		if err := change.Rewrite(fix.subject.File, fix.Before, fix.After); err != nil {
			return nil, err
		}
	}
	return change, change.Check()
}

func filesOf(fixes []Fix) (paths []knowledge.Path) {
	for _, fix := range fixes {
		paths = append(paths, fix.subject.File)
	}
	return paths
}

// waitingTasks loads the tasks that a fix may close, by id, when they are first needed.
type waitingTasks func() (map[string]knowledge.Task, error)

func (p Pipeline) waitingTasks(ctx context.Context) (map[string]knowledge.Task, error) {
	list, err := api.ListRefreshes.Call(ctx, p.Store, api.ListRefreshesParams{Statuses: []knowledge.Status{knowledge.Pending}})
	tasks := map[string]knowledge.Task{}
	for _, task := range list.Refreshes {
		tasks[task.ID] = task.Task
	}
	return tasks, err
}

func (p Pipeline) fixEntries(ctx context.Context, fixes []Fix, waiting waitingTasks) (closed []string, _ error) {
	var updates []api.UpdateParams
	var copies api.Handovers
	for _, fix := range fixes {
		if fix.subject.IsFile() {
			continue
		}
		entry := fix.subject.Entry
		if fix.original != nil {
			copies.Entries = append(copies.Entries, api.Handover{ID: entry.ID, VersionID: entry.VersionID, Section: *fix.original})
			continue
		}
		update := api.UpdateParams{
			ID: entry.ID, Patch: drift.FixEntry(entry.Fields, fix.findings).AsPatch(), AllowDuplicate: true,
			Precondition: api.Precondition{ExpectedVersionID: entry.VersionID},
		}
		if taskID := entry.OpenTaskID(); taskID != "" {
			tasks, err := waiting()
			if err != nil {
				return nil, err
			}
			if isMendedBy(tasks[taskID], idsOf(fix.findings)) {
				update.RefreshID, closed = taskID, append(closed, taskID)
			}
		}
		updates = append(updates, update)
	}
	if len(copies.Entries) > 0 {
		if _, err := api.HandToSections.Call(api.WithRequestID(ctx, ""), p.Store, copies); err != nil {
			return nil, err
		}
	}
	return closed, api.UpdateAll(ctx, p.Store, updates)
}

// closeMendedTasks reports no failure: the files are fixed anyway, and a task that stays open shows as edited since it was flagged.
func (p Pipeline) closeMendedTasks(ctx context.Context, fixed []Fix, waiting waitingTasks) (closed []string) {
	if len(fixed) == 0 {
		return nil
	}
	library := p.Library()
	_, _ = library.Around(ctx, filesOf(fixed)) // this asks the store about them all at once
	var verdicts []api.ResolveParams
	for _, fix := range fixed {
		file, _ := library.File(ctx, fix.subject.File, fix.subject.File)
		if file == nil {
			continue
		}
		var ids []string
		for _, f := range fix.findings {
			ids = append(append(ids, f.ID), f.Aliases...)
		}
		for _, section := range file.Sections {
			taskID := section.OpenTaskID()
			if taskID == "" {
				continue
			}
			if tasks, _ := waiting(); isMendedBy(tasks[taskID], ids) {
				verdicts = append(verdicts, api.ResolveParams{RefreshID: taskID, Status: knowledge.Applied, Seen: section.Seen()})
			}
		}
	}
	if api.ResolveAll(ctx, p.Store, verdicts) != nil {
		// One that is refused must not keep the others open.
		verdicts = slices.DeleteFunc(verdicts, func(verdict api.ResolveParams) bool {
			_, err := api.ResolveRefresh.Call(ctx, p.Store, verdict)
			return err != nil
		})
	}
	for _, verdict := range verdicts {
		closed = append(closed, verdict.RefreshID)
	}
	return closed
}

// isMendedBy reports whether a waiting task says no more than some findings do.
func isMendedBy(task knowledge.Task, fixed []string) bool {
	saysMore := slices.ContainsFunc(task.Reports, func(report knowledge.Report) bool { return !report.FromCheck })
	isAboutMore := slices.ContainsFunc(task.Findings, func(id string) bool { return !slices.Contains(fixed, id) })
	return task.Status == knowledge.Pending && len(task.Findings) > 0 && !saysMore && !isAboutMore
}

// verdictsLostTo counts the statements with a verdict that some fixes reword, which makes them new ones.
func (p Pipeline) verdictsLostTo(ctx context.Context, fixes []Fix) (lost int) {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	record := audit.Open(ctx, view, p.Home.VerdictsFile(p.Folder.Checkout))
	for _, fix := range fixes {
		replacements := drift.Replacements(fix.findings)
		for _, s := range audit.StatementsOf(fix.subject) {
			isInIt := func(r drift.Replacement) bool { return s.Covers(r.Start) }
			if fix.original == nil && record.HasVerdict(s) && slices.ContainsFunc(replacements, isInIt) {
				lost++
			}
		}
	}
	return lost
}
