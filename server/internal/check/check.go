// Package check is the one pipeline from subjects to findings, and what can be done with a finding: flag, fix or dismiss.
package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/guard"
	"freshet/server/internal/check/review"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
)

// CheckParams chooses what to check: the instruction files and entries at or below Paths, or all of them.
type CheckParams struct { //nolint:revive // the generated TypeScript has no package name to tell it apart by
	Paths []string `json:"paths,omitzero"`
	// All adds the findings that are only possible.
	All bool `json:"all,omitzero"`
	// Since keeps only what the change since that revision made stale.
	Since string `json:"since,omitzero"`
	// Staged is Since HEAD, judged on git's index. Files leaves the stored entries out.
	Staged bool `json:"staged,omitzero"`
	Files  bool `json:"files,omitzero"`
	// Edited narrows the change that Since names. See evidence.Change.
	Edited map[knowledge.Path]string `json:"-"`
	// NoGuesses keeps a change's reviews to those that citations cause.
	NoGuesses bool `json:"-"`
}

// Checked is the outcome of a check.
type Checked struct {
	Findings         []drift.Finding `json:"findings"`
	FilesChecked     int             `json:"files_checked"`
	EntriesChecked   int             `json:"entries_checked"`
	PossibleNotShown int             `json:"possible_not_shown"`
	// DocumentsChecked counts the other files that the instruction files send their reader to.
	DocumentsChecked int `json:"documents_checked,omitzero"`
	// Unchecked says what could not be checked, and why.
	Unchecked []string `json:"unchecked"`
	// Review is set in a check of one change.
	Review []review.Item `json:"review,omitzero"`
	// DefaultBranch is the branch that an unmerged finding has not reached.
	DefaultBranch string `json:"default_branch,omitzero"`
	// GitFailed is set when git could not read the repository at all.
	GitFailed bool `json:"-"`
	// Library has the sections that were checked, as they then were.
	Library *sections.Library `json:"-"`
}

// HasSure reports whether any finding is sure.
func (c Checked) HasSure() bool {
	return slices.ContainsFunc(c.Findings, func(f drift.Finding) bool { return f.Confidence == drift.Sure })
}

// Pipeline checks texts against one checkout.
type Pipeline struct {
	Home   *home.Home
	Folder checkout.Folder
	Store  api.Workspace
}

// Library starts a reading of the checkout's sections, which waits for git however long that takes.
func (p Pipeline) Library() *sections.Library { return sections.Open(p.Home, p.Folder, p.Store) }

// Check finds drift in the instruction files and the entries. It needs no workspace, and changes nothing.
func (p Pipeline) Check(ctx context.Context, params CheckParams) (Checked, error) {
	if params.Staged && params.Since != "" {
		return Checked{}, knowledge.Errorf(knowledge.InvalidArgs, "Give --staged or --since, not both.")
	}
	// The history is read while the files are found and the manifests compared.
	p.Home.InBackground(func(ctx context.Context) { p.Prepare(ctx) })
	j := job{most: drift.ReadsAllEntries, since: params.Since, isStaged: params.Staged, withPossible: params.All, marksUnmerged: true}
	j.edited, j.noGuesses = params.Edited, params.NoGuesses
	if params.Staged || params.Since != "" {
		params.Paths = p.pathsForChange(ctx, params.Paths)
	} else {
		p.Home.InBackground(p.Home.Evidence(p.Folder.Checkout).PrepareCode)
	}
	found, err := instructions.Find(ctx, p.Folder, params.Paths, instructions.IsDocument)
	if err != nil {
		return Checked{}, err
	}
	j.listed = found.Listed
	// A turn's edits are all in this repository.
	if params.Edited == nil {
		if err := found.AddSubmodules(ctx); err != nil {
			return Checked{}, err
		}
	}
	j.wantsFile = func(file knowledge.Path) bool {
		_, known := instructions.Recognize(file)
		return known && found.Wants(file)
	}
	if len(params.Paths) == 0 {
		p.addGuards(&j)
	}
	library := p.Library()
	addFiles(ctx, &j, library, found.Finder)
	linked, problems := p.linkedDocuments(found)
	j.linked, j.unchecked = linked, append(j.unchecked, problems...)
	isAsked := func(entry knowledge.Entry) bool {
		return slices.ContainsFunc(found.Asked, func(asked knowledge.Path) bool {
			return asked.Covers(entry.NodePath) || (entry.Origin != nil && asked.Covers(entry.Origin.File))
		})
	}
	if !params.Files {
		if err := p.addEntries(ctx, &j, library, isAsked); err != nil {
			return Checked{}, err
		}
	}
	j.findRepeats(library)
	if err := j.finish(library, p.Folder.Checkout); err != nil {
		return Checked{}, err
	}
	checked, err := p.run(ctx, j)
	if err == nil && params.Staged {
		err = p.dropInherited(ctx, j, &checked)
	}
	checked.Library = library
	checked.placeInLinked(ctx, linked)
	return checked, err
}

// Prepare reads the repository's history into the cache, and returns what it could not read.
func (p Pipeline) Prepare(ctx context.Context) (gaps []string) {
	return p.Home.Evidence(p.Folder.Checkout).Prepare(ctx)
}

// Document returns a file as the checkers read it.
func (p Pipeline) Document(file instructions.File) *drift.Document {
	return drift.CachedDocument(p.Home.CacheOf(p.Folder.Checkout), file)
}

func addFiles(ctx context.Context, j *job, library *sections.Library, finder *instructions.Finder) {
	for _, problem := range finder.Problems {
		if problem.Code != "" {
			j.unchecked = append(j.unchecked, problem.File+": "+problem.Message)
		}
	}
	j.files = append(j.files, finder.Files...)
	// Files can be checked with no store. If it is out of reach, that is said of the entries.
	_, _ = library.Use(ctx, finder.Files)
}

func (p Pipeline) addGuards(j *job) {
	set, problems := guard.Load(p.Folder.Checkout)
	for _, problem := range problems {
		j.unchecked = append(j.unchecked, problem.Error())
	}
	settings, _ := p.Folder.Checkout.Config() // Load has said why not
	j.guards, j.settings = set.Guards, settings.Text
}

func (p Pipeline) addEntries(ctx context.Context, j *job, library *sections.Library, isAsked func(knowledge.Entry) bool) error {
	if id, err := p.Store.ID(ctx); id == "" && (err == nil || !p.Folder.IsMarked) {
		return nil
	}
	list, err := api.ListEntries.Call(ctx, p.Store, api.ListEntriesParams{})
	if code := knowledge.CodeOf(err); code == knowledge.NoWorkspace || code == knowledge.Offline || code == knowledge.AuthRequired {
		j.unchecked = append(j.unchecked, "The entries were not checked. "+err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	if copied := p.Store.Freshness(); copied.Offline {
		j.unchecked = append(j.unchecked, "The team's server is not answering, so changes to entries since "+
			copied.AsOf.Format(time.RFC3339)+" were not checked.")
	}
	for _, entry := range slices.DeleteFunc(slices.Clone(list.Entries), func(entry knowledge.Entry) bool { return !isAsked(entry) }) {
		if err := j.add(ctx, library, entry); err != nil {
			return err
		}
	}
	j.allEntries = list.Entries
	j.dismissed = append(j.dismissed, list.Dismissed...)
	return nil
}

// run is the pipeline. Every finding that a door shows comes through it.
func (p Pipeline) run(ctx context.Context, j job) (Checked, error) {
	personal, err := checkout.DismissedIn(p.personalDismissals())
	if err != nil {
		j.unchecked = append(j.unchecked, err.Error())
	}
	j.dismissed = slices.Concat(j.dismissed, personal)
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	view.Listed = j.listed
	if j.wantsFile != nil {
		view.NoteLeftOut(j.wantsFile)
	}
	result := Checked{Findings: []drift.Finding{}, FilesChecked: len(j.files), EntriesChecked: len(j.entries)}
	result.DocumentsChecked = len(j.linked)
	submodules := j.takeSubmodules(p.Folder.Checkout)
	change, err := j.changeIn(view)
	if err != nil {
		return Checked{}, err
	}
	pass := drift.Pass{
		Context: ctx, View: view, Now: p.Home.Now(), AllEntries: j.allEntries, Originals: j.originals,
		IsForRead: j.isForRead, OnlyCountsPossible: !j.withPossible && change == nil,
		Change: change, Guards: j.guards, SettingsText: j.settings,
		FirstWritten: func(entry knowledge.Entry, text string) (string, error) { return p.firstWritten(ctx, entry, text) },
	}
	if !j.isForRead {
		pass.Moves = p.readMoveLog().Moves
	}
	if change != nil {
		submodules = slices.DeleteFunc(submodules, func(s *submodule) bool { return j.edited != nil || !s.isMoved(ctx, view, *change, j) })
	}
	shown, hidden := j.sift(p.find(pass, j), func(f drift.Finding) bool { return change == nil || causedBy(view, *change, f) })
	result.Findings, result.PossibleNotShown = append(result.Findings, shown...), len(hidden)
	if change != nil {
		result.Review = p.toReview(ctx, view, *change, j, result.Findings, hidden)
	}
	if j.marksUnmerged {
		result.DefaultBranch = markUnmerged(view, result.Findings)
	}
	result.Unchecked = append(append([]string{}, j.unchecked...), view.Gaps...)
	for _, s := range submodules {
		findings, unchecked := p.findIn(ctx, s, j)
		shown, hidden := j.sift(findings, func(drift.Finding) bool { return true })
		result.Findings, result.Unchecked = append(result.Findings, shown...), append(result.Unchecked, unchecked...)
		result.PossibleNotShown += len(hidden)
	}
	result.GitFailed = view.GitFailed
	return result, ctx.Err()
}

// find runs the checkers. A read comes before every edit of an assistant's, so its files are checked only when something has changed.
func (p Pipeline) find(pass drift.Pass, j job) (findings []drift.Finding) {
	if j.isForRead && len(j.files) > 0 {
		findings = drift.CheckFiles(p.Home.CacheOf(p.Folder.Checkout), pass, j.files)
		j.files = nil
	}
	pass.Documents = j.documents(p.Document)
	return append(findings, pass.Run(j.most)...)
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

// markUnmerged marks the findings whose evidence has not reached the default branch, and returns that branch's name.
func markUnmerged(view *evidence.View, findings []drift.Finding) string {
	if !slices.ContainsFunc(findings, func(f drift.Finding) bool { return f.HasChange() || f.Fix != "" }) {
		return ""
	}
	var branch evidence.DefaultBranch
	isKnown := view.Try(func() { branch = view.DefaultBranch() })
	for i, f := range findings {
		// A change that cannot be shown to be merged leaves the entries, which every branch shares, alone.
		findings[i].Unmerged = f.HasChange() && (!isKnown || view.Lacks(branch, f.RemovedIn, f.OldPath))
		// Only the default branch can say that a section will be there for everybody.
		if f.Fix == drift.ArchiveFix {
			findings[i].Unmerged = !isKnown || isOff(view, branch)
		}
	}
	return branch.Name
}

func isOff(view *evidence.View, branch evidence.DefaultBranch) bool {
	return branch.Name != "" && view.Branch() != branch.Name
}

// IsOffDefaultBranch reports whether the repository has a branch that work is merged into, and is on another.
func (p Pipeline) IsOffDefaultBranch(ctx context.Context) (name string, _ bool) {
	if !p.Folder.Checkout.HasGit() {
		return "", false
	}
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	branch := view.DefaultBranch()
	return branch.Name, isOff(view, branch)
}
