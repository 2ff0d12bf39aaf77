package check

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// FollowMoves finds where some documents still name some old paths, and leads from there through every rename that has been noted.
// In a file that has itself moved from one of them, it also finds the links that were left behind.
func (p Pipeline) FollowMoves(ctx context.Context, documents []*drift.Document, oldPaths []knowledge.Path) (findings []drift.Finding) {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	moves := drift.Moves{List: p.readMoveLog().Moves}
	isOld := func(path knowledge.Path) bool {
		return slices.ContainsFunc(oldPaths, func(old knowledge.Path) bool { return old.Covers(path) })
	}
	byNewPath := map[knowledge.Path]knowledge.Path{}
	for _, old := range oldPaths {
		if moved, ok := moves.Destination(view, old); ok {
			byNewPath[moved] = old
		}
	}
	var unmoved, moved []*drift.Document
	for _, d := range documents {
		if former := beforeMoving(d, byNewPath); former != nil {
			moved = append(moved, former)
		} else {
			unmoved = append(unmoved, d)
		}
	}
	findings = slices.DeleteFunc(drift.FollowMoves(view, unmoved, moves), func(f drift.Finding) bool { return !isOld(f.OldPath) })
	return append(findings, drift.FollowMoves(view, moved, moves)...)
}

// beforeMoving reads a file's paths from where it was, or returns nil if it has not moved.
func beforeMoving(d *drift.Document, byNewPath map[knowledge.Path]knowledge.Path) *drift.Document {
	if !d.Subject.IsFile() {
		return nil
	}
	for _, above := range d.Subject.File.Lineage() {
		if old, hasMoved := byNewPath[above]; hasMoved {
			former := drift.FileDocument(instructions.SourceOf(old.Join(d.Subject.File.Below(above))), d.Subject.Text)
			former.Subject = d.Subject
			return former
		}
	}
	return nil
}

// FilesAsShown returns every instruction file and the documents that they link to, each with the text of its tab if it has one.
func (p Pipeline) FilesAsShown(ctx context.Context) (documents []*drift.Document, err error) {
	files, err := p.filesAndLinked(ctx)
	for _, file := range files {
		if text, isOpen := p.Folder.Buffers.Text(p.Folder.Checkout.File(file.Path)); isOpen {
			file.Text = text
		}
		documents = append(documents, p.Document(file))
	}
	return documents, err
}

func (p Pipeline) filesAndLinked(ctx context.Context) ([]instructions.File, error) {
	if !p.Folder.IsMarked {
		// A folder that is no checkout may be a whole home, which is too much to walk.
		finder, err := instructions.Around(p.Folder.Checkout, []knowledge.Path{knowledge.Root})
		if err != nil {
			return nil, err
		}
		return finder.Files, nil
	}
	finder, err := instructions.All(ctx, p.Folder)
	if err != nil {
		return nil, err
	}
	listed, err := p.Folder.Checkout.Files(ctx)
	// A check names those that cannot be read.
	linked, _ := p.linkedDocuments(instructions.Found{Finder: finder, Listed: listed, Asked: []knowledge.Path{knowledge.Root}})
	return append(finder.Files, linked...), err
}

// EntriesThatMayName returns the stored entries that have the last name of one of some paths.
func (p Pipeline) EntriesThatMayName(ctx context.Context, paths []knowledge.Path) ([]knowledge.Entry, error) {
	mayNameOne := func(entry knowledge.Entry) bool {
		text := exchange.Render(entry.Fields)
		return slices.ContainsFunc(paths, func(path knowledge.Path) bool { return strings.Contains(text, path.Base()) })
	}
	var j job
	err := p.addEntries(ctx, &j, p.Library(), mayNameOne)
	return j.entries, err
}

// DefaultBranch names the branch that work is merged into, or returns "".
func (p Pipeline) DefaultBranch(ctx context.Context) string {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	return view.DefaultBranch().Name
}

// AwaitMerge notes some old paths for TakeMerged.
func (p Pipeline) AwaitMerge(ctx context.Context, oldPaths []knowledge.Path) error {
	return p.changeMoveLog(ctx, func(log *moveLog) { log.Awaited = append(log.Awaited, oldPaths...) })
}

// TakeMerged returns the awaited paths whose moves have reached the default branch, and awaits them no more.
func (p Pipeline) TakeMerged(ctx context.Context) (merged []knowledge.Path, err error) {
	log := p.readMoveLog()
	if len(log.Awaited) == 0 {
		return nil, nil
	}
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	isKnown := view.Try(func() {
		branch, moves := view.DefaultBranch(), drift.Moves{List: log.Moves}
		merged = slices.DeleteFunc(log.Awaited, func(old knowledge.Path) bool { return !isMerged(view, branch, moves, old) })
	})
	if !isKnown || len(merged) == 0 {
		return nil, nil
	}
	err = p.changeMoveLog(ctx, func(log *moveLog) {
		// Another window may have taken them meanwhile.
		merged = slices.DeleteFunc(merged, func(old knowledge.Path) bool { return !slices.Contains(log.Awaited, old) })
		log.Awaited = slices.DeleteFunc(log.Awaited, func(old knowledge.Path) bool { return slices.Contains(merged, old) })
	})
	return merged, err
}

func isMerged(view *evidence.View, branch evidence.DefaultBranch, moves drift.Moves, old knowledge.Path) bool {
	moved, hasMoved := moves.Destination(view, old)
	if !hasMoved {
		return false
	}
	if known, ok := view.Lookup(old); ok {
		return !view.Lacks(branch, view.RemovedIn(known), old)
	}
	// No commit had the old name, so it is the new one that has to arrive.
	arrived, _ := view.Lookup(moved)
	return arrived.InHead && !view.Lacks(branch, view.Head(), "")
}
