package check

import (
	"context"
	"os"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/repo/evidence"
)

// changeIn returns the change that a job is about, or nil. For the staged one, it has the job and the view look at the index.
func (j *job) changeIn(view *evidence.View) (*evidence.Change, error) {
	if j.isStaged {
		if j.parent != "" {
			view.StandOn(j.parent)
		}
		if err := j.lookAtIndex(view); err != nil {
			return nil, err
		}
		// Before the first commit, everything is the change.
		if j.parent == "" && view.Head() != "" {
			j.since = "HEAD"
		}
	}
	if j.since == "" {
		return nil, nil
	}
	change, err := view.Since(j.since)
	change.Edited = j.edited
	return &change, err
}

func (j *job) lookAtIndex(view *evidence.View) error {
	if err := view.LookAtIndex(); err != nil {
		return err
	}
	j.files = j.asStaged(view, j.files)
	j.linked = j.asStaged(view, j.linked)
	return nil
}

func (j *job) asStaged(view *evidence.View, files []instructions.File) []instructions.File {
	files = slices.Clone(files)
	for i, file := range files {
		if text, differs := view.StagedText(file.Path); differs {
			files[i].Text = text
			// Its sections were cut from the text on disk.
			delete(j.paired, file.Path)
		}
	}
	return files
}

// causedBy reports whether a change made a text stale: by what it did to the code, or by the lines that it wrote.
func causedBy(view *evidence.View, change evidence.Change, f drift.Finding) bool {
	if f.IsOfTheChange || f.Uncommitted || change.Commits[f.RemovedIn] {
		return true
	}
	if !f.Subject.IsFile() {
		return false
	}
	// Git has no text for a file in a submodule, such as one that supplies the rules.
	if _, root, isInner := view.Checkout().InnerAt(f.Subject.File.Dir()); isInner {
		return view.SubmoduleAt(change.Base, root) != view.SubmoduleAt("", root)
	}
	return !view.HadTextAt(f.Subject.File, change.Base, f.LineText)
}

// IsCheckedOut reports whether a revision is the commit that HEAD is at.
func (p Pipeline) IsCheckedOut(ctx context.Context, revision string) bool {
	head, _ := p.Folder.Checkout.Head(ctx) // then nothing is
	commit, err := p.Folder.Checkout.Git(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	return err == nil && strings.TrimSpace(commit) == head.Commit
}

// pathsForChange drops all of some paths if one is a source file, since a change to it can make any text stale.
func (p Pipeline) pathsForChange(ctx context.Context, paths []string) []string {
	for _, raw := range paths {
		path, err := p.Folder.Resolve(ctx, raw)
		info, statErr := os.Stat(p.Folder.Checkout.File(path))
		if err == nil && statErr == nil && !info.IsDir() && !instructions.IsDocument(path) {
			return nil
		}
	}
	return paths
}
