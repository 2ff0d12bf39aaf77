package session

import (
	"context"
	"errors"
	"time"

	"freshet/server/internal/api"
	"freshet/server/internal/checkout"
	"freshet/server/internal/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
)

// Session is somebody at work in a folder. It is cheap, and doors open one for each call.
type Session struct {
	home *Home
	// Dir is the caller's folder, and Checkout what holds it: Dir itself when nothing does.
	Dir      string
	Checkout checkout.Checkout
	found    bool

	// Assistant and Process are set when an assistant acts for the person.
	Assistant, Process string
	// MayInit lets a first write make a workspace even outside git, as the editor does for its open folder.
	MayInit bool
	// Patience is how long a result waits for its entries to be checked against the checkout.
	Patience time.Duration
	// RanOutOfPatience is set once a result has gone out unchecked for that reason.
	RanOutOfPatience bool
}

// Open starts a session in a folder. It needs no workspace: the first operation finds that out.
func (h *Home) Open(ctx context.Context, dir string) (*Session, error) {
	dir, err := checkout.RealDir(dir)
	if err != nil {
		return nil, err
	}
	s := &Session{home: h, Dir: dir, Patience: defaultPatience}
	if s.Checkout, s.found = checkout.Find(ctx, dir); !s.found {
		s.Checkout = checkout.Checkout{Root: dir}
	}
	return s, nil
}

// DataDir is the folder of the session's home.
func (s *Session) DataDir() string { return s.home.dir }

// Resolve turns a path to look up into a root-relative one. The empty path stays empty.
func (s *Session) Resolve(ctx context.Context, path string) (knowledge.Path, error) {
	if path == "" {
		return "", nil
	}
	return s.Checkout.Resolve(ctx, s.Dir, path)
}

// ResolveFile is Resolve for an instruction file, which entries know by its real name and not by a link to it.
func (s *Session) ResolveFile(ctx context.Context, path string) (knowledge.Path, error) {
	resolved, err := s.Resolve(ctx, path)
	if target, inside := s.Checkout.Follow(string(resolved)); inside && resolved != "" {
		return knowledge.Path(target), nil
	}
	return resolved, err
}

// ResolveAll is Resolve for a list.
func (s *Session) ResolveAll(ctx context.Context, paths []string) (resolved []knowledge.Path, err error) {
	// The service refuses a longer list, so there is no call to resolve the rest.
	resolved = knowledge.AsPaths(paths)
	for i := 0; i < min(len(paths), knowledge.MaxScopeItems) && err == nil; i++ {
		resolved[i], err = s.Resolve(ctx, paths[i])
	}
	return resolved, err
}

// WorkspaceID returns the id of the session's workspace, or "" before the first write.
func (s *Session) WorkspaceID() (string, error) {
	if joined, err := s.Checkout.Team(); joined.URL != "" || err != nil {
		return joined.WorkspaceID, err
	}
	return s.localID()
}

func (s *Session) localID() (string, error) {
	if !s.found && !s.MayInit {
		return "", knowledge.Errorf(knowledge.NoWorkspace,
			"%s is not in a git repository and has no workspace. Work in your repository's folder (over MCP, pass it as cwd), or run `freshet workspace init` here.", s.Dir)
	}
	return s.Checkout.Pointer()
}

// Do implements api.Caller. Entries in the result carry what the checkout knows against them.
func (s *Session) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	result, err := unjudged{s}.Do(ctx, op, params)
	if entries, ok := result.(api.Delivery); ok && err == nil {
		s.addWarnings(ctx, entries)
	}
	return result, err
}

// unjudged calls the service and no more, for a caller that does its own checking.
type unjudged struct{ *Session }

func (s unjudged) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	joined, err := s.Checkout.Team()
	switch {
	case err != nil:
		return nil, err
	case joined.URL != "":
		return s.callTeam(ctx, joined, op, params, false)
	}
	return local(s).Do(ctx, op, params)
}

// local calls the service of the workspace on this machine, even if the checkout is in a team.
type local struct{ *Session }

func (s local) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	id, err := s.localID()
	if err != nil {
		return nil, err
	}
	actor := s.actor(ctx, op.Writes)
	if id == "" && op.Writes {
		var result any
		if result, id, err = s.firstWrite(ctx, actor, op, params); result != nil || err != nil {
			return result, err
		}
	}
	var target *service.Service
	if id == "" {
		target, err = s.home.emptyService(ctx)
	} else {
		target, err = s.home.serviceOf(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	return target.Do(ctx, actor, op, params)
}

// firstWrite runs a write in a new database, and only then points the checkout at it, so a
// refused write leaves no workspace behind. If another process wins the pointer, it returns
// that workspace's id and no result, and the write is to be made there.
func (s *Session) firstWrite(ctx context.Context, actor knowledge.Actor, op *api.Operation, params any) (result any, winner string, err error) {
	id := knowledge.NewID()
	db, err := s.home.createStore(ctx, id, s.Checkout)
	if err == nil {
		result, err = service.New(db, id, s.home.clock).Do(ctx, actor, op, params)
		err = errors.Join(err, db.Close())
	}
	if err == nil {
		winner, err = s.Checkout.PointOnce(id)
	}
	if winner != id {
		s.home.discardStore(id)
		return nil, winner, err
	}
	return result, winner, nil
}

// actor asks git who and where the caller is only for a write, which records it.
func (s *Session) actor(ctx context.Context, writes bool) knowledge.Actor {
	actor := knowledge.Actor{Author: knowledge.Author{Assistant: s.Assistant}, Process: s.Process}
	if writes {
		head := s.Checkout.Head(ctx)
		actor.Person, actor.Branch, actor.Commit = s.home.person(ctx, s.Checkout), head.Branch, head.Commit
	}
	return actor
}

// ContextParams says "I am about to do Intent, in Paths". With no paths it means the session's folder.
type ContextParams struct {
	Paths  []string `json:"paths,omitzero"`
	Intent string   `json:"intent,omitzero"`
}

// Gather returns all that bears on some work, up to limit entries.
func (s *Session) Gather(ctx context.Context, p ContextParams, limit int) (api.Gathered, error) {
	if len(p.Paths) == 0 {
		p.Paths = []string{"."}
	}
	paths, err := s.ResolveAll(ctx, p.Paths)
	if err != nil {
		return api.Gathered{}, err
	}
	return api.GatherContext.Call(ctx, s, api.GatherParams{Paths: knowledge.AsPaths(knowledge.Names(paths...)), Intent: p.Intent, Limit: limit})
}

// Context returns what an assistant is told before it works.
func (s *Session) Context(ctx context.Context, p ContextParams) (delivery.Context, error) {
	gathered, err := s.Gather(ctx, p, delivery.MostEntries)
	return delivery.Fit(gathered, delivery.Budget), err
}
