package session

import (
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

// Draft is an instruction file or an entry as it stands in an editor, saved or not. File is root-relative.
type Draft struct {
	File, Text string
	Entry      api.EntryResult
}

// Reviewed is what an editor shows in a draft.
type Reviewed struct {
	Checked
	Links []drift.Link
}

// Review checks a draft, for its sure findings and its links.
func (s *Session) Review(ctx context.Context, draft Draft) (Reviewed, error) {
	about := subjects{documents: []*drift.Document{drift.EntryDocument(draft.Entry.Entry)}, dismissed: draft.Entry.Dismissed}
	if draft.File != "" {
		config, err := formats.ReadConfig(s.Checkout)
		if err == nil {
			about.dismissed, err = s.dismissedInFiles()
		}
		if err != nil || config.Excludes(draft.File) {
			return Reviewed{}, err
		}
		source, _ := formats.Recognize(draft.File)
		about.documents[0] = drift.FileDocument(source, draft.Text)
	}
	var reviewed Reviewed
	s.consult(ctx, func(checker *drift.Checker, _ *evidence.View) { reviewed.Links = checker.Links(about.documents[0]) })
	var err error
	reviewed.Checked, err = s.check(ctx, CheckParams{}, about, newChecked())
	return reviewed, err
}

// Unjudged returns a caller whose results are not checked against the checkout, and still list what was dismissed.
func (s *Session) Unjudged() api.Caller { return unjudged{s} }

// CheckMoved finds the entries that name some root-relative paths which have just moved. The files
// that those entries were imported from are checked with them, so that a fix leaves the two agreeing.
func (s *Session) CheckMoved(ctx context.Context, oldPaths []string) (Checked, error) {
	var about subjects
	result := newChecked()
	err := s.addEntries(ctx, func(entry knowledge.Entry) bool {
		text := formats.Document(entry.Fields)
		return slices.ContainsFunc(oldPaths, func(old string) bool { return strings.Contains(text, path.Base(old)) })
	}, &about, &result)
	if err != nil || len(about.documents) == 0 {
		return result, err
	}
	origins := formats.Finder{Checkout: s.Checkout}
	for _, d := range about.documents {
		if d.Entry.Origin != nil {
			origins.AddFile(string(d.Entry.Origin.File))
		}
	}
	about.addFiles(origins.Files, &result)
	inFiles, err := s.dismissedInFiles()
	if err != nil {
		return result, err
	}
	about.entries, about.dismissed = nil, append(about.dismissed, inFiles...)
	result, err = s.check(ctx, CheckParams{}, about, result)
	result.Findings = slices.DeleteFunc(result.Findings, func(f drift.Finding) bool {
		return !slices.ContainsFunc(oldPaths, func(old string) bool { return f.OldPath != "" && knowledge.Path(old).Covers(knowledge.Path(f.OldPath)) })
	})
	return result, err
}
