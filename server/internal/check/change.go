package check

import (
	"slices"

	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
)

// changeIn returns the change that a job is about, or nil. For the staged one, it has the job and the view look at the index.
func (j *job) changeIn(view *evidence.View) (*evidence.Change, error) {
	if j.isStaged {
		if err := j.lookAtIndex(view); err != nil {
			return nil, err
		}
		// Before the first commit, everything is the change.
		if view.Head() != "" {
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
	j.files = slices.Clone(j.files)
	for i, file := range j.files {
		if text, differs := view.StagedText(file.Path); differs {
			j.files[i].Text = text
			// Its sections were cut from the text on disk.
			delete(j.paired, file.Path)
		}
	}
	return nil
}

// causedBy reports whether a change made a text stale: by what it did to the code, or by the lines that it wrote.
func causedBy(view *evidence.View, change evidence.Change, f drift.Finding) bool {
	if f.IsOfTheChange || f.Uncommitted || change.Commits[f.RemovedIn] {
		return true
	}
	return f.Subject.IsFile() && !view.HadTextAt(f.Subject.File, change.Base, f.LineText)
}
