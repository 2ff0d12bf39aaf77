package check

import (
	"context"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge/api"
)

// Reviewed is what an editor shows in a draft: a text as it stands in a tab, saved or not.
type Reviewed struct {
	Checked
	Links []drift.Link
}

// ReviewFile checks the draft of an instruction file.
func (p Pipeline) ReviewFile(ctx context.Context, file instructions.File) (Reviewed, error) {
	config, err := p.Folder.Checkout.Config()
	if err != nil || config.Excludes(file.Path) {
		return Reviewed{}, err
	}
	library := p.Library()
	j := job{files: []instructions.File{file}}
	// A file can be checked with no store, which only adds its rejected tasks.
	_, _ = library.Use(ctx, j.files)
	return p.review(ctx, j, library, p.Document(file))
}

// ReviewEntry checks the draft of an entry.
func (p Pipeline) ReviewEntry(ctx context.Context, draft api.EntryResult) (Reviewed, error) {
	library := p.Library()
	j := job{dismissed: draft.Dismissed}
	if err := j.add(ctx, library, draft.Entry); err != nil {
		return Reviewed{}, err
	}
	return p.review(ctx, j, library, drift.EntryDocument(draft.Entry))
}

func (p Pipeline) review(ctx context.Context, j job, library *sections.Library, d *drift.Document) (Reviewed, error) {
	j.most, j.marksUnmerged = drift.ReadsHistory, true
	if err := j.finish(library, p.Folder.Checkout); err != nil {
		return Reviewed{}, err
	}
	checked, err := p.run(ctx, j)
	checked.Library = library
	return Reviewed{Checked: checked, Links: drift.Links(d, p.Folder.Checkout)}, err
}
