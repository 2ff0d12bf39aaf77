package session

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// CheckParams chooses what to check: the instruction files and entries at or below Paths, or all of them.
type CheckParams struct {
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

	// files and entries are the texts as they were checked, which a fix must start from.
	files   map[string]formats.Text
	entries map[string]knowledge.Entry
}

func newChecked() Checked {
	return Checked{Findings: []drift.Finding{}, Unchecked: []string{}, files: map[string]formats.Text{}, entries: map[string]knowledge.Entry{}}
}

// HasSure reports whether any finding is sure.
func (c Checked) HasSure() bool {
	return slices.ContainsFunc(c.Findings, func(f drift.Finding) bool { return f.Confidence == drift.Sure })
}

// subjects is what a check is about.
type subjects struct {
	documents []*drift.Document
	entries   []knowledge.Entry
	dismissed []string
	// listed is the checkout's files, if they have been listed.
	listed []string
}

func (about *subjects) addFiles(files []formats.File, result *Checked) {
	read := func(file formats.File) *drift.Document { return drift.FileDocument(file.Source, file.Text.Content) }
	about.documents, result.FilesChecked = append(about.documents, inParallel(files, read)...), len(files)
	for _, file := range files {
		result.files[file.Path[1:]] = file.Text
	}
}

// Check finds drift in the instruction files and the entries. It needs no workspace, and changes nothing.
func (s *Session) Check(ctx context.Context, p CheckParams) (Checked, error) {
	result := newChecked()
	// The history is read while the files are found and the manifests compared.
	s.home.scans.Go(func() { s.Prepare(ctx) })
	var about subjects
	paths, err := s.addFiles(ctx, p.Paths, &about, &result)
	if err == nil {
		err = s.addEntries(ctx, func(entry knowledge.Entry) bool {
			return slices.ContainsFunc(paths, func(p string) bool {
				return knowledge.Path(p).Covers(entry.NodePath) || (entry.Origin != nil && knowledge.Path(p).Covers(entry.Origin.File))
			})
		}, &about, &result)
	}
	if err != nil {
		return result, err
	}
	return s.check(ctx, p, about, result)
}

// Prepare reads the repository's history into the cache, and returns what it could not read.
func (s *Session) Prepare(ctx context.Context) (gaps []string) {
	return s.repository().Prepare(ctx)
}

func (s *Session) addFiles(ctx context.Context, paths []string, about *subjects, result *Checked) ([]string, error) {
	var err error
	if about.listed, err = s.Checkout.Files(ctx); err != nil {
		return nil, err
	}
	// Any document can be checked by name. Naming a source file asks about the entries placed on it.
	finder, resolved, err := s.findInstructionFiles(ctx, paths, about.listed, func(file string) bool {
		_, known := formats.Recognize(file)
		return known || slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".txt"}, strings.ToLower(path.Ext(file)))
	})
	if err != nil {
		return nil, err
	}
	for _, problem := range finder.Problems {
		if problem.Code != "" {
			result.Unchecked = append(result.Unchecked, problem.File+": "+problem.Message)
		}
	}
	about.addFiles(finder.Files, result)
	about.dismissed, err = s.dismissedInFiles()
	return resolved, err
}

func (s *Session) dismissedInFiles() (ids []string, err error) {
	dismissals, err := formats.ReadDismissals(s.Checkout)
	for _, dismissal := range dismissals {
		ids = append(ids, dismissal.ID)
	}
	return ids, err
}

func (s *Session) addEntries(ctx context.Context, isAsked func(knowledge.Entry) bool, about *subjects, result *Checked) error {
	if id, err := s.WorkspaceID(); id == "" && (err == nil || !s.found) {
		return nil
	}
	list, err := api.ListEntries.Call(ctx, unjudged{s}, api.ListEntriesParams{})
	if code := knowledge.CodeOf(err); code == knowledge.NoWorkspace || code == knowledge.Offline || code == knowledge.AuthRequired {
		result.Unchecked = append(result.Unchecked, "The entries were not checked. "+err.Error())
		return nil
	}
	about.entries, about.dismissed = list.Entries, append(about.dismissed, list.Dismissed...)
	chosen := slices.DeleteFunc(slices.Clone(list.Entries), func(entry knowledge.Entry) bool { return !isAsked(entry) })
	about.documents = append(about.documents, inParallel(chosen, drift.EntryDocument)...)
	for _, entry := range chosen {
		result.entries[entry.ID] = entry
	}
	result.EntriesChecked = len(chosen)
	return err
}

func (s *Session) check(ctx context.Context, p CheckParams, about subjects, result Checked) (_ Checked, err error) {
	duplicates := drift.Duplicates(about.entries)
	gaps := s.consult(ctx, func(checker *drift.Checker, view *evidence.View) {
		view.Listed = about.listed
		isWanted := func(*drift.Document, drift.Finding) bool { return true }
		if p.Since != "" {
			if isWanted, err = madeStaleSince(view, p.Since); err != nil {
				return
			}
		}
		var symbols map[*drift.Document][]drift.Finding
		if p.All {
			symbols = checker.Symbols(about.documents, s.firstSaid(ctx))
		}
		for i, findings := range checker.Check(about.documents) {
			d := about.documents[i]
			findings = append(findings, symbols[d]...)
			if duplicate, ok := duplicates[d.Entry.ID]; ok {
				findings = append(findings, duplicate)
			}
			for _, f := range drift.InOrder(without(findings, about.dismissed)) {
				switch {
				case !isWanted(d, f):
				case p.All || f.Confidence == drift.Sure:
					result.Findings = append(result.Findings, f)
				default:
					result.PossibleNotShown++
				}
			}
		}
		result.DefaultBranch = markUnmerged(view, result.Findings)
	})
	result.Unchecked = append(result.Unchecked, gaps...)
	return result, cmp.Or(err, ctx.Err())
}

func (s *Session) firstSaid(ctx context.Context) drift.FirstSaid {
	return func(entry knowledge.Entry, text string) string {
		for number := 1; number <= entry.Version; number++ {
			history, err := api.GetHistory.Call(ctx, unjudged{s}, api.HistoryParams{ID: entry.ID, Version: &number})
			if err == nil && strings.Contains(history.Versions[0].Content, text) {
				return history.Versions[0].Commit
			}
		}
		return ""
	}
}

// madeStaleSince keeps the findings that a change caused: by what it did to the code, or by the lines that it wrote.
func madeStaleSince(view *evidence.View, revision string) (func(*drift.Document, drift.Finding) bool, error) {
	base, commits, err := view.Since(revision)
	return func(d *drift.Document, f drift.Finding) bool {
		return f.Uncommitted || commits[f.RemovedIn] || (d.File != "" && !view.SaidAt(d.File, base, f.LineText))
	}, err
}

// markUnmerged marks the findings whose evidence has not reached the default branch, and returns that branch's name.
func markUnmerged(view *evidence.View, findings []drift.Finding) string {
	if !slices.ContainsFunc(findings, drift.Finding.HasChange) {
		return ""
	}
	branch := view.DefaultBranch()
	for i, f := range findings {
		findings[i].Unmerged = f.HasChange() && view.Lacks(branch, f.RemovedIn, f.OldPath)
	}
	return branch.Name
}
