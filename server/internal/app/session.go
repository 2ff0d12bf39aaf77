// Package app wires together what one request needs: a folder, its workspace, its sections, the check and the importer.
package app

import (
	"context"
	"time"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/app/importer"
	"freshet/server/internal/app/overlay"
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
	Importer  importer.Importer

	// CheckTimeout is how long the request may still wait, in all, for entries to be checked against the checkout.
	CheckTimeout time.Duration
	// CheckTimedOut is set once a result has gone out unchecked for that reason.
	CheckTimedOut bool

	overlay *overlay.Overlay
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
		Importer: importer.Importer{Home: h, Folder: folder, Store: store},
	}
	s.overlay = overlay.New(s.Pipeline, s.wait)
	return s, nil
}

// Do implements api.Caller. It adds what only a checkout knows: its sections, and the warnings that its files and history give.
func (s *Session) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	// A write to a file may have a task to close or reopen afterwards, so it must not start on the word of a team's copy.
	if op.Writes && op != api.RequestRefresh.Operation {
		s.Workspace.NeedServer()
	}
	result, err := s.overlay.Do(ctx, op, params)
	if read, isRead := result.(*api.EntryResult); isRead && err == nil && op == api.GetEntry.Operation && !s.Workspace.IsPerson() {
		s.NoteDelivered([]string{read.ID})
	}
	return result, err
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
func (s *Session) Files() map[knowledge.Path]*sections.File { return s.overlay.Files() }

// Flag opens or joins a task. Its file may be given as any path is.
func (s *Session) Flag(ctx context.Context, p api.FlagParams) (_ api.Flagged, err error) {
	if p.File, err = s.ResolveFile(ctx, string(p.File)); err != nil {
		return api.Flagged{}, err
	}
	return api.RequestRefresh.Call(ctx, s, p)
}

// SectionAt returns the section that has a line of a file, or the import that stands for it.
func (s *Session) SectionAt(ctx context.Context, file string, line int) (knowledge.Entry, error) {
	path, err := s.ResolveFile(ctx, file)
	if err != nil {
		return knowledge.Entry{}, err
	}
	return s.overlay.SubjectAt(ctx, path, line)
}

// Check runs a check for an assistant.
func (s *Session) Check(ctx context.Context, paths []string, since string, all bool) (any, error) {
	return s.Pipeline.Check(ctx, check.CheckParams{Paths: paths, Since: since, All: all})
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
	given, err := delivery.For(ctx, s, paths, p.Intent)
	if !s.Workspace.IsPerson() {
		s.NoteDelivered(given.DeliveredIDs())
	}
	return given, err
}
