// Package check is the one pipeline from subjects to findings, and what can be done with a finding: flag, fix or dismiss.
package check

import (
	"context"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/checkout"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/home"
	"freshet/server/internal/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/workspace"
)

// CheckParams chooses what to check: the instruction files and entries at or below Paths, or all of them.
type CheckParams struct { //nolint:revive // the generated TypeScript has no package name to tell it apart by
	Paths []string `json:"paths,omitzero"`
	// All adds the findings that are only possible.
	All bool `json:"all,omitzero"`
	// Since keeps only what the change since that revision made stale.
	Since string `json:"since,omitzero"`
}

// Checked is the outcome of a check.
type Checked struct {
	Findings         []drift.Finding `json:"findings"`
	FilesChecked     int             `json:"files_checked"`
	EntriesChecked   int             `json:"entries_checked"`
	PossibleNotShown int             `json:"possible_not_shown"`
	// Unchecked says what could not be checked, and why.
	Unchecked []string `json:"unchecked"`
	// DefaultBranch is the branch that an unmerged finding has not reached.
	DefaultBranch string `json:"default_branch,omitzero"`
	// GitFailed is set when git could not read the repository at all.
	GitFailed bool `json:"-"`
}

// HasSure reports whether any finding is sure.
func (c Checked) HasSure() bool {
	return slices.ContainsFunc(c.Findings, func(f drift.Finding) bool { return f.Confidence == drift.Sure })
}

// Pipeline checks texts against one checkout.
type Pipeline struct {
	Home   *home.Home
	Folder checkout.Folder
	Store  *workspace.Caller
}

// job is what one run of the pipeline is about, and how far it is to go.
type job struct {
	documents []*drift.Document
	// allEntries is what an entry may duplicate.
	allEntries []knowledge.Entry
	dismissed  []string
	// listed is the checkout's files, if they have been listed.
	listed []knowledge.Path
	// unchecked says which subjects could not be read.
	unchecked []string
	// wantsFile, if set, picks the files that would have been checked were they on disk.
	wantsFile func(knowledge.Path) bool

	most          drift.Cost
	since         string
	withPossible  bool
	marksUnmerged bool
}

// Check finds drift in the instruction files and the entries. It needs no workspace, and changes nothing.
func (p Pipeline) Check(ctx context.Context, params CheckParams) (Checked, error) {
	// The history is read while the files are found and the manifests compared.
	p.Home.InBackground(func(ctx context.Context) { p.Prepare(ctx) })
	j := job{most: drift.ReadsAllEntries, since: params.Since, withPossible: params.All, marksUnmerged: true}
	if params.All {
		j.most = drift.SearchesCode
	}
	found, err := instructions.Find(ctx, p.Folder, params.Paths, isDocument)
	if err != nil {
		return Checked{}, err
	}
	j.listed = found.Listed
	j.wantsFile = func(file knowledge.Path) bool {
		_, known := instructions.Recognize(file)
		isCovered := slices.ContainsFunc(found.Asked, func(asked knowledge.Path) bool { return asked.Covers(file) })
		return known && isCovered && !found.Config.Excludes(file)
	}
	if err := p.addFiles(&j, found.Finder); err != nil {
		return Checked{}, err
	}
	isAsked := func(entry knowledge.Entry) bool {
		return slices.ContainsFunc(found.Asked, func(asked knowledge.Path) bool {
			return asked.Covers(entry.NodePath) || (entry.Origin != nil && asked.Covers(entry.Origin.File))
		})
	}
	if err := p.addEntries(ctx, &j, isAsked); err != nil {
		return Checked{}, err
	}
	return p.run(ctx, j)
}

// Prepare reads the repository's history into the cache, and returns what it could not read.
func (p Pipeline) Prepare(ctx context.Context) (gaps []string) {
	return p.Home.Evidence(p.Folder.Checkout).Prepare(ctx)
}

// isDocument reports whether a file that is named can be checked. Naming a source file asks about the entries placed on it.
func isDocument(file knowledge.Path) bool {
	_, known := instructions.Recognize(file)
	return known || slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".txt"}, strings.ToLower(path.Ext(file.Base())))
}

func (p Pipeline) addFiles(j *job, finder *instructions.Finder) error {
	for _, problem := range finder.Problems {
		if problem.Code != "" {
			j.unchecked = append(j.unchecked, problem.File+": "+problem.Message)
		}
	}
	read := func(file instructions.File) *drift.Document { return drift.FileDocument(file.Source, file.Text) }
	j.documents = append(j.documents, inParallel(finder.Files, read)...)
	dismissed, err := p.Folder.Checkout.Dismissed()
	j.dismissed = append(j.dismissed, dismissed...)
	return err
}

func (p Pipeline) addEntries(ctx context.Context, j *job, isAsked func(knowledge.Entry) bool) error {
	if id, err := p.Store.ID(ctx); id == "" && (err == nil || !p.Folder.IsMarked) {
		return nil
	}
	list, err := api.ListEntries.Call(ctx, p.Store, api.ListEntriesParams{})
	if code := knowledge.CodeOf(err); code == knowledge.NoWorkspace || code == knowledge.Offline || code == knowledge.AuthRequired {
		j.unchecked = append(j.unchecked, "The entries were not checked. "+err.Error())
		return nil
	}
	chosen := slices.DeleteFunc(slices.Clone(list.Entries), func(entry knowledge.Entry) bool { return !isAsked(entry) })
	j.documents = append(j.documents, inParallel(chosen, drift.EntryDocument)...)
	j.allEntries = list.Entries
	j.dismissed = append(j.dismissed, list.Dismissed...)
	return err
}

// run is the pipeline. Every finding that a door shows comes through it.
func (p Pipeline) run(ctx context.Context, j job) (Checked, error) {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	view.Listed = j.listed
	if j.wantsFile != nil {
		view.NoteLeftOut(j.wantsFile)
	}
	isWanted, err := madeStaleSince(view, j.since)
	if err != nil {
		return Checked{}, err
	}
	pass := drift.Pass{
		Context: ctx, Documents: j.documents, View: view, Now: p.Home.Now(), AllEntries: j.allEntries,
		Origins:      instructions.NewOrigins(&p.Home.Files, p.Folder.Checkout, p.Store),
		FirstWritten: func(entry knowledge.Entry, text string) (string, error) { return p.firstWritten(ctx, entry, text) },
	}
	result := Checked{Findings: []drift.Finding{}}
	for _, f := range pass.Run(j.most) {
		switch {
		case slices.Contains(j.dismissed, f.ID) || !isWanted(f):
		case j.withPossible || f.Confidence == drift.Sure:
			result.Findings = append(result.Findings, f)
		default:
			result.PossibleNotShown++
		}
	}
	if j.marksUnmerged {
		result.DefaultBranch = markUnmerged(view, result.Findings)
	}
	for _, d := range j.documents {
		if d.Subject.IsFile() {
			result.FilesChecked++
		} else {
			result.EntriesChecked++
		}
	}
	result.Unchecked = append(append([]string{}, j.unchecked...), view.Gaps...)
	result.GitFailed = view.GitFailed
	return result, ctx.Err()
}

func (p Pipeline) firstWritten(ctx context.Context, entry knowledge.Entry, text string) (commit string, err error) {
	for number := 1; number <= entry.Version; number++ {
		history, err := api.GetHistory.Call(ctx, p.Store, api.HistoryParams{ID: entry.ID, Version: &number})
		if err != nil {
			return "", err
		}
		if strings.Contains(history.Versions[0].Content, text) {
			return history.Versions[0].Commit, nil
		}
	}
	return "", nil
}

// madeStaleSince keeps the findings that a change caused: by what it did to the code, or by the lines that it wrote.
func madeStaleSince(view *evidence.View, revision string) (func(drift.Finding) bool, error) {
	if revision == "" {
		return func(drift.Finding) bool { return true }, nil
	}
	base, commits, err := view.Since(revision)
	return func(f drift.Finding) bool {
		return f.Uncommitted || commits[f.RemovedIn] || (f.Subject.IsFile() && !view.HadTextAt(f.Subject.File, base, f.LineText))
	}, err
}

// markUnmerged marks the findings whose evidence has not reached the default branch, and returns that branch's name.
func markUnmerged(view *evidence.View, findings []drift.Finding) string {
	if !slices.ContainsFunc(findings, drift.Finding.HasChange) {
		return ""
	}
	var branch evidence.DefaultBranch
	isKnown := view.Try(func() { branch = view.DefaultBranch() })
	for i, f := range findings {
		// A change that cannot be shown to be merged leaves the entries, which every branch shares, alone.
		findings[i].Unmerged = f.HasChange() && (!isKnown || view.Lacks(branch, f.RemovedIn, f.OldPath))
	}
	return branch.Name
}
