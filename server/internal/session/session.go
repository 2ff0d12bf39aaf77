// Package session wires together what one request needs: a folder, its workspace, the check and the importer.
package session

import (
	"context"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/check"
	"freshet/server/internal/checkout"
	"freshet/server/internal/delivery"
	"freshet/server/internal/home"
	"freshet/server/internal/importer"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/workspace"
)

// DefaultCheckTimeout suits a door whose process lives on, and can finish a slow check for the next request.
const DefaultCheckTimeout = 500 * time.Millisecond

// Session is one request by somebody at work in a folder. It is cheap, and is for one goroutine.
type Session struct {
	checkout.Folder
	Home      *home.Home
	Workspace *workspace.Caller
	Pipeline  check.Pipeline
	Importer  importer.Importer

	// CheckTimeout is how long the request may still wait, in all, for entries to be checked against the checkout.
	CheckTimeout time.Duration
	// CheckTimedOut is set once a result has gone out unchecked for that reason.
	CheckTimedOut bool
}

// Open starts a session in a folder. It needs no workspace.
func Open(ctx context.Context, h *home.Home, dir string, options workspace.Options) (*Session, error) {
	folder, err := checkout.OpenFolder(ctx, dir)
	if err != nil {
		return nil, err
	}
	store := workspace.Open(h, folder, options)
	return &Session{
		Folder: folder, Home: h, Workspace: store, CheckTimeout: DefaultCheckTimeout,
		Pipeline: check.Pipeline{Home: h, Folder: folder, Store: store},
		Importer: importer.Importer{Home: h, Folder: folder, Store: store},
	}, nil
}

// Do implements api.Caller. It adds what only a checkout knows: findings to a flag, and warnings to the entries of a result.
func (s *Session) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	if flag, ok := params.(*api.FlagParams); ok && op == api.RequestRefresh.Operation {
		s.Pipeline.AttachToFlag(ctx, flag)
	}
	if verdict, ok := params.(*api.ResolveParams); ok && verdict.Status == knowledge.Rejected {
		s.Pipeline.AttachToRejection(ctx, verdict)
	}
	result, err := s.Workspace.Do(ctx, op, params)
	if entries, ok := result.(api.Delivery); ok && err == nil {
		started := time.Now()
		if s.Pipeline.Warn(ctx, entries, s.CheckTimeout) {
			s.CheckTimedOut = true
		}
		s.CheckTimeout -= time.Since(started)
	}
	return result, err
}

// WorkspaceID returns the id of the session's workspace, or "" before the first write.
func (s *Session) WorkspaceID(ctx context.Context) (string, error) { return s.Workspace.ID(ctx) }

// Flag opens or joins a task. Its file may be given as any path is.
func (s *Session) Flag(ctx context.Context, p api.FlagParams) (_ api.Flagged, err error) {
	if p.File, err = s.ResolveFile(ctx, string(p.File)); err != nil {
		return api.Flagged{}, err
	}
	return api.RequestRefresh.Call(ctx, s, p)
}

// Context returns what an assistant is told before it works. With no paths it is about the session's folder.
func (s *Session) Context(ctx context.Context, p delivery.ContextParams) (delivery.Context, error) {
	if len(p.Paths) == 0 {
		p.Paths = []string{"."}
	}
	paths, err := s.ResolveAll(ctx, p.Paths)
	if err != nil {
		return delivery.Context{}, err
	}
	return delivery.For(ctx, s, paths, p.Intent)
}
