// Package replica is this machine's copy of a team's workspace: a cache that follows the server's feed, and answers when it cannot.
// Only the feed changes a copy. Flags that are raised offline wait in a queue beside it, and are laid over each answer.
package replica

import (
	"context"
	"errors"
	"slices"
	"time"

	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

// ErrNoAnswer says that there is no whole copy, or that the operation is one for the server alone.
var ErrNoAnswer = errors.New("this machine's copy cannot answer that")

// reads are the operations that a copy answers. An export, a plan for an import and the team's members need the server.
var reads = []*api.Operation{
	api.GetEntry.Operation, api.ListEntries.Operation, api.ListNodes.Operation, api.Search.Operation, api.GatherContext.Operation,
	api.GetHistory.Operation, api.ListChanges.Operation, api.GetRefresh.Operation, api.ListRefreshes.Operation,
	api.ListSourceFiles.Operation, api.GetFileRecords.Operation, api.GetHealth.Operation,
}

// Replica is one checkout's copy and queue. It holds nothing open, and any number of processes may use the same.
type Replica struct {
	home   *home.Home
	joined checkout.TeamPointer
	email  string
	server team.Client
	queue  queue
}

// Of returns the replica of a team that a checkout has joined.
func Of(h *home.Home, joined checkout.TeamPointer) (Replica, error) {
	kept, err := h.Credential(joined)
	if err != nil {
		return Replica{}, err
	}
	server := team.Client{Address: joined.URL, Token: kept.Token, Context: team.Context{WorkspaceID: joined.WorkspaceID}}
	waiting := queue{h.QueueDir(joined.WorkspaceID, kept.Email)}
	return Replica{home: h, joined: joined, email: kept.Email, server: server, queue: waiting}, nil
}

// Server returns a client for the server that is copied.
func (r Replica) Server() team.Client { return r.server }

// state is saved in the copy, in the same transaction as what it describes.
type state struct {
	Position api.CopyPosition `json:"position"`
	// AsOf is zero while the copy must not answer, as before it first reaches the feed's end.
	// Offline is set if the last try to follow it failed.
	api.Freshness
	// SilentAt is when a call last gave up on the server after a long wait. An update that succeeds clears it.
	SilentAt time.Time `json:"silent_at,omitzero"`
}

// open returns a nil database if there is no copy. One that cannot be read is erased, to be made again.
func (r Replica) open(ctx context.Context) (db *store.DB, saved state) {
	db, err := r.home.Copy(ctx, r.joined)
	if db != nil {
		err = db.ReadOne(ctx, r.joined.WorkspaceID, func(tx *store.Tx) error { return tx.ReadCopyState(&saved) })
	}
	if err != nil {
		r.eraseIfDamaged(ctx, err)
		return nil, state{}
	}
	return db, saved
}

func (r Replica) eraseIfDamaged(ctx context.Context, err error) {
	if ctx.Err() == nil && knowledge.CodeOf(err) == knowledge.Internal {
		r.Erase()
	}
}

// Erase removes the copy, and leaves the queue.
func (r Replica) Erase() { r.home.EraseCopy(r.joined.Credential) }

// Freshness says how old the copy is, and whether the server was out of reach when last tried. With no whole copy, AsOf is zero.
func (r Replica) Freshness(ctx context.Context) api.Freshness {
	_, saved := r.open(ctx)
	return saved.Freshness
}

// Queued counts the flags that wait for the server.
func (r Replica) Queued() int { return len(r.queue.list()) }

// Answer runs a read on the copy, or queues a flag, which must have a request id. It never uses the network.
func (r Replica) Answer(ctx context.Context, author knowledge.Author, op *api.Operation, params any) (any, api.Freshness, error) {
	isFlag := op == api.RequestRefresh.Operation
	if !isFlag && !slices.Contains(reads, op) {
		return nil, api.Freshness{}, ErrNoAnswer
	}
	db, saved := r.open(ctx)
	if saved.AsOf.IsZero() {
		return nil, api.Freshness{}, ErrNoAnswer
	}
	author.Person = r.email
	copied := service.New(db, r.joined.WorkspaceID, r.home.Now)
	result, err := copied.DoAfterFlags(ctx, r.queue.list(), knowledge.Actor{Author: author}, op, params)
	if knowledge.CodeOf(err) == knowledge.Internal {
		r.eraseIfDamaged(ctx, err)
		return nil, api.Freshness{}, ErrNoAnswer
	}
	if err == nil && isFlag {
		result.(*api.Flagged).Queued = true
		now := r.home.Now().UTC().Truncate(time.Millisecond)
		err = r.queue.add(api.QueuedFlag{RequestID: api.RequestID(ctx), Author: author, RaisedAt: now, Params: *params.(*api.FlagParams)})
	}
	return result, saved.Freshness, err
}
