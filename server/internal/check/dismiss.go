package check

import (
	"context"
	"os"
	"path/filepath"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Dismissal is a finding that was called still true. TaskID is the rejected task that says so, if it is an entry's.
type Dismissal struct {
	ID     string `json:"id"`
	TaskID string `json:"refresh_id,omitzero"`
	// MustCommit is set if it went into the file that the repository commits.
	MustCommit bool `json:"must_commit,omitzero"`
}

// Dismiss remembers that a finding is wrong: for a file in the repository, or on this machine if the file is personal,
// and for an entry as a rejected task.
func (p Pipeline) Dismiss(ctx context.Context, f drift.Finding) (Dismissal, error) {
	done := Dismissal{ID: f.ID}
	if !f.Subject.IsFile() {
		task, err := api.DismissFindings.Call(ctx, p.Store, FlagFor([]drift.Finding{f}))
		done.TaskID = task.ID
		return done, err
	}
	isPersonal, err := p.isPersonal(ctx, f.Subject.File)
	if err != nil {
		return done, err
	}
	if !isPersonal {
		done.MustCommit = true
		return done, p.Folder.Checkout.Dismiss(ctx, checkout.Dismissal{File: f.File, Ref: f.Ref, Kind: string(f.Kind), ID: f.ID})
	}
	p.Folder.Checkout.KeepName()
	file := p.personalDismissals()
	if err := os.MkdirAll(filepath.Dir(file.Location), 0o700); err != nil {
		return done, err
	}
	// It has none of the file's words, so that a purge leaves none behind.
	return done, checkout.Dismissal{File: f.File, Kind: string(f.Kind), ID: f.ID}.AddTo(ctx, file)
}

// UndoDismissal has a finding reported again. An entry's task is never erased, so it is reopened.
func (p Pipeline) UndoDismissal(ctx context.Context, d Dismissal) (none api.NoParams, err error) {
	if d.TaskID != "" {
		_, err := api.ReopenRefresh.Call(ctx, p.Store, api.ReopenParams{RefreshID: d.TaskID})
		return none, err
	}
	file := p.personalDismissals()
	if d.MustCommit {
		if file, err = p.Folder.Checkout.ForWriting(knowledge.FromRoot(checkout.DismissalsFile)); err != nil {
			return none, err
		}
	}
	return none, checkout.RemoveDismissal(ctx, file, d.ID)
}

// isPersonal judges any file that can be checked, even one that was only named.
func (p Pipeline) isPersonal(ctx context.Context, file knowledge.Path) (bool, error) {
	find := instructions.All
	if !p.Folder.IsMarked {
		// A folder that is no checkout may be a whole home, which is too much to walk.
		find = func(_ context.Context, in checkout.Folder) (*instructions.Finder, error) {
			return instructions.Around(in.Checkout, []knowledge.Path{file})
		}
	}
	finder, err := find(ctx, p.Folder)
	if err != nil {
		return false, err
	}
	personal, err := finder.PersonalAmong(ctx, []knowledge.Path{file})
	return personal[file], err
}

// personalDismissals has the dismissals in the worktree's personal files. It is outside the cache, since nothing else has them.
func (p Pipeline) personalDismissals() textfile.File {
	return textfile.At(filepath.Join(p.Home.Dir(), "dismissed", p.Folder.Checkout.LastingName()+".jsonl"), textfile.Private)
}
