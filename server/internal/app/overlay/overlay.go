// Package overlay lays a checkout's sections over its workspace, so that every operation on entries also answers for them.
// What the store alone can answer passes through.
package overlay

import (
	"context"
	"errors"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Overlay is the api.Caller of somebody with a checkout. It is for one goroutine.
type Overlay struct {
	pipeline check.Pipeline
	store    *workspace.Caller
	wait     func(context.Context, func(context.Context)) bool
	// library is shared by reads, such as those of one tree. A write starts from the files as they then are.
	library *sections.Library
}

// New returns the overlay of a checkout. wait is how reads wait for git: see sections.Library.
func New(pipeline check.Pipeline, wait func(context.Context, func(context.Context)) bool) *Overlay {
	o := &Overlay{pipeline: pipeline, store: pipeline.Store, wait: wait}
	o.reread()
	return o
}

// reread forgets the files that have been read.
func (o *Overlay) reread() { o.library = o.pipeline.Library() }

// Files returns the instruction files that have been read since the last write.
func (o *Overlay) Files() map[knowledge.Path]*sections.File { return o.library.Files() }

type handler func(o *Overlay, ctx context.Context, params any) (any, error)

var handlers = map[*api.Operation]handler{}

// handle has the compiler check that a method takes and returns what its operation declares.
func handle[P, R any](op api.Op[P, R], run func(*Overlay, context.Context, P) (R, error)) {
	handlers[op.Operation] = func(o *Overlay, ctx context.Context, params any) (any, error) {
		result, err := run(o, ctx, *params.(*P))
		return &result, err
	}
}

func init() {
	handle(api.GetEntry, (*Overlay).getEntry)
	handle(api.ListEntries, (*Overlay).listEntries)
	handle(api.ListNodes, (*Overlay).listNodes)
	handle(api.Search, (*Overlay).search)
	handle(api.GatherContext, (*Overlay).gatherContext)
	handle(api.GetHistory, (*Overlay).getHistory)
	handle(api.ListChanges, (*Overlay).listChanges)
	handle(api.UpdateEntry, (*Overlay).updateEntry)
	handle(api.MoveEntries, (*Overlay).moveEntries)
	handle(api.DeleteEntries, (*Overlay).deleteEntries)
	handle(api.RestoreEntries, (*Overlay).restoreEntries)
	handle(api.UndoChanges, (*Overlay).undoChanges)
	handle(api.PurgeEntries, (*Overlay).purgeEntries)
	handle(api.GetRefresh, (*Overlay).getRefresh)
	handle(api.ListRefreshes, (*Overlay).listRefreshes)
	handle(api.FindSubject, (*Overlay).findSubject)
	handle(api.RequestRefresh, (*Overlay).requestRefresh)
	handle(api.ClaimRefresh, (*Overlay).claimRefresh)
	handle(api.ResolveRefresh, (*Overlay).resolveRefresh)
	handle(api.ReopenRefresh, (*Overlay).reopenRefresh)
}

// Do implements api.Caller. A result that hands out entries or sections also gets their warnings.
func (o *Overlay) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	if op.Writes {
		o.reread()
		defer o.reread()
	} else if op != api.GetHistory.Operation {
		o.library.Wait = o.wait
	}
	result, err := o.run(ctx, op, params)
	if delivered, ok := result.(api.Delivery); ok && err == nil {
		o.library.Wait = o.wait
		o.pipeline.Warn(ctx, o.library, delivered)
	}
	o.library.Wait = nil
	return result, err
}

func (o *Overlay) run(ctx context.Context, op *api.Operation, params any) (any, error) {
	run, isLaidOver := handlers[op]
	if !isLaidOver {
		return o.store.Do(ctx, op, params)
	}
	// A folder that is no checkout is not searched for files.
	if _, err := o.store.ID(ctx); err != nil {
		return nil, err
	}
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	result, err := run(o, ctx, params)
	// Every handler reads the files before it writes anything, so the old server can still be asked as it expects. It knows no lines.
	flag, _ := params.(*api.FlagParams)
	if errors.Is(err, sections.ErrOldServer) && (flag == nil || flag.Line == 0) {
		o.reread()
		return o.store.Do(ctx, op, params)
	}
	return result, err
}

// lock makes the calls that depend on what a section says take turns, and reads the files again once it is this one's.
func (o *Overlay) lock(ctx context.Context) (unlock func(), err error) {
	unlock, err = o.library.Journal().Lock(ctx)
	o.reread()
	return unlock, err
}
