package check

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/exchange"
	"freshet/server/internal/instructions"
	"freshet/server/internal/knowledge"
)

// Reviewed is what an editor shows in a draft: a text as it stands in a tab, saved or not.
type Reviewed struct {
	Checked
	Links []drift.Link
}

// ReviewFile checks the draft of an instruction file.
func (p Pipeline) ReviewFile(ctx context.Context, file knowledge.Path, text string) (Reviewed, error) {
	config, err := p.Folder.Checkout.Config()
	if err != nil || config.Excludes(file) {
		return Reviewed{}, err
	}
	dismissed, err := p.Folder.Checkout.Dismissed()
	if err != nil {
		return Reviewed{}, err
	}
	return p.review(ctx, drift.FileDocument(instructions.SourceOf(file), text), dismissed)
}

// ReviewEntry checks the draft of an entry.
func (p Pipeline) ReviewEntry(ctx context.Context, draft api.EntryResult) (Reviewed, error) {
	return p.review(ctx, drift.EntryDocument(draft.Entry), draft.Dismissed)
}

func (p Pipeline) review(ctx context.Context, d *drift.Document, dismissed []string) (Reviewed, error) {
	checked, err := p.run(ctx, job{documents: []*drift.Document{d}, dismissed: dismissed, most: drift.ReadsHistory, marksUnmerged: true})
	return Reviewed{Checked: checked, Links: drift.Links(d, p.Folder.Checkout)}, err
}

// CheckMoved finds the entries that name some paths which have just moved. The files that
// those entries were imported from are checked with them, so that a fix leaves the two agreeing.
func (p Pipeline) CheckMoved(ctx context.Context, oldPaths []knowledge.Path) (Checked, error) {
	j := job{most: drift.ReadsHistory, marksUnmerged: true}
	mayNameOne := func(entry knowledge.Entry) bool {
		text := exchange.Render(entry.Fields)
		return slices.ContainsFunc(oldPaths, func(old knowledge.Path) bool { return strings.Contains(text, old.Base()) })
	}
	if err := p.addEntries(ctx, &j, mayNameOne); err != nil || len(j.documents) == 0 {
		return Checked{}, err
	}
	origins := &instructions.Finder{Checkout: p.Folder.Checkout}
	for _, d := range j.documents {
		if file := d.Subject.SourceFile(); file != "" {
			origins.AddFile(file)
		}
	}
	if err := p.addFiles(&j, origins); err != nil {
		return Checked{}, err
	}
	checked, err := p.run(ctx, j)
	checked.Findings = slices.DeleteFunc(checked.Findings, func(f drift.Finding) bool {
		return !slices.ContainsFunc(oldPaths, func(old knowledge.Path) bool { return f.OldPath != "" && old.Covers(f.OldPath) })
	})
	return checked, err
}
