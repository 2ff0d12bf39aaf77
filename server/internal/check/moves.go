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

// PlanMoves finds what some documents must change for renames that are about to be made.
func (p Pipeline) PlanMoves(ctx context.Context, documents []*drift.Document, moves []drift.Move) []drift.Finding {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	return drift.FollowMoves(view, documents, drift.Moves{List: moves, IsPlanned: true})
}

// FollowMoves finds where some documents still name some old paths, and leads from there through every rename that has been noted.
func (p Pipeline) FollowMoves(ctx context.Context, documents []*drift.Document, oldPaths []knowledge.Path) []drift.Finding {
	view := p.Home.Evidence(p.Folder.Checkout).View(ctx)
	defer view.Close()
	findings := drift.FollowMoves(view, documents, drift.Moves{List: p.readMoveLog().Moves})
	return slices.DeleteFunc(findings, func(f drift.Finding) bool {
		return !slices.ContainsFunc(oldPaths, func(old knowledge.Path) bool { return old.Covers(f.OldPath) })
	})
}

// FilesAsShown returns every instruction file, with the text of its tab if it has one.
func (p Pipeline) FilesAsShown(ctx context.Context) (documents []*drift.Document, err error) {
	var finder *instructions.Finder
	if p.Folder.IsMarked {
		finder, err = instructions.All(ctx, p.Folder)
	} else {
		// A folder that is no checkout may be a whole home, which is too much to walk.
		finder, err = instructions.Around(p.Folder.Checkout, []knowledge.Path{knowledge.Root})
	}
	if err != nil {
		return nil, err
	}
	for _, file := range finder.Files {
		if text, isOpen := p.Folder.Buffers.Text(p.Folder.Checkout.File(file.Path)); isOpen {
			file.Text = text
		}
		documents = append(documents, p.Document(file))
	}
	return documents, nil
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
