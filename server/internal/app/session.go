// Package app opens what one request needs, and runs each operation on the owner of its text: the store or the files.
package app

import (
	"context"
	"time"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
)

// DefaultCheckTimeout suits a door whose process lives on, and can finish a slow check for the next request.
const DefaultCheckTimeout = 400 * time.Millisecond

// Session is one request by somebody at work in a folder. It is cheap, and is for one goroutine.
type Session struct {
	checkout.Folder
	Home      *home.Home
	Workspace *workspace.Caller
	Pipeline  check.Pipeline

	// CheckTimeout is how long the request may still wait, in all, for entries to be checked against the checkout.
	CheckTimeout time.Duration
	// CheckTimedOut is set once a result has gone out unchecked for that reason.
	CheckTimedOut bool

	// library is shared by reads, such as those of one tree.
	library *sections.Library
}

// Open starts a session in a folder. It needs no workspace.
func Open(ctx context.Context, h *home.Home, dir string, options workspace.Options) (*Session, error) {
	folder, err := checkout.OpenFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	folder.Buffers, folder.Candidates = options.Buffers, options.Candidates
	store := workspace.Open(h, folder, options)
	s := &Session{
		Folder: folder, Home: h, Workspace: store, CheckTimeout: DefaultCheckTimeout,
		Pipeline: check.Pipeline{Home: h, Folder: folder, Store: store},
	}
	s.library = s.Pipeline.Library()
	return s, nil
}

// NoteDelivered records that an assistant has been given some texts, for `freshet status`.
func (s *Session) NoteDelivered(ids []string) {
	s.Home.Usage(s.Checkout).Record(s.Home.Now(), ids)
}

// wait runs work in the background, and reports whether it ended within what is left of CheckTimeout.
func (s *Session) wait(ctx context.Context, work func(context.Context)) bool {
	if s.CheckTimeout <= 0 {
		s.CheckTimedOut = true
		return false
	}
	started := time.Now()
	defer func() { s.CheckTimeout -= time.Since(started) }()
	select {
	case <-s.Home.InBackground(work):
		return true
	case <-ctx.Done():
	case <-time.After(s.CheckTimeout):
		s.CheckTimedOut = true
	}
	return false
}

// WorkspaceID returns the id of the session's workspace, or "" before the first write.
func (s *Session) WorkspaceID(ctx context.Context) (string, error) { return s.Workspace.ID(ctx) }

// Freshness says whether this machine's copy has had to answer for a team's server.
func (s *Session) Freshness() api.Freshness { return s.Workspace.Freshness() }

// Files returns the instruction files that the request has read.
func (s *Session) Files() map[knowledge.Path]*sections.File { return s.library.Files() }

// Check runs a check for an assistant, and with flag opens tasks for what it surely finds.
func (s *Session) Check(ctx context.Context, paths []string, since string, all, flag bool) (any, error) {
	params := check.CheckParams{Paths: paths, Since: since, All: all, NoGuesses: !all}
	return s.Pipeline.Run(ctx, check.Request{CheckParams: params, Flag: flag})
}
