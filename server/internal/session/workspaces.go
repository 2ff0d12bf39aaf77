package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/store"
)

// Workspace is a workspace in this home.
type Workspace struct {
	store.Workspace
	Entries  int    `json:"entries"`
	Database string `json:"database"`
	// Current is set for the session's own workspace.
	Current bool `json:"current"`
	// Problem says why a workspace could not be opened.
	Problem string `json:"problem,omitzero"`
}

// Attached is the workspace that a checkout now points at.
type Attached struct {
	Workspace
	Root    string `json:"root"`
	Created bool   `json:"created"`
	// Previous is the workspace that it pointed at before, which is kept.
	Previous string `json:"previous,omitzero"`
}

func (h *Home) describeStore(ctx context.Context, db *store.DB, id string) (described store.Workspace, err error) {
	err = db.Read(ctx, id, func(tx *store.Tx) (err error) {
		var found bool
		if described, found, err = tx.Workspace(); err == nil && !found {
			return h.notHere(id)
		}
		return err
	})
	return described, err
}

func (s *Session) describe(ctx context.Context, id string) (Workspace, error) {
	current, _ := s.Checkout.Pointer() // a damaged pointer names no workspace
	workspace := Workspace{Workspace: store.Workspace{ID: id}, Database: s.home.storeFile(id), Current: id == current}
	db, err := s.home.storeOf(ctx, id)
	if err != nil {
		return workspace, err
	}
	if workspace.Workspace, err = s.home.describeStore(ctx, db, id); err != nil {
		return workspace, err
	}
	workspace.Entries, err = countEntries(ctx, service.New(db, id, s.home.clock).As(knowledge.Actor{}))
	return workspace, err
}

func countEntries(ctx context.Context, in api.Caller) (int, error) {
	roots, err := api.ListNodes.Call(ctx, in, api.ListNodesParams{})
	if len(roots.Nodes) == 0 {
		return 0, err
	}
	return roots.Nodes[0].Total, err
}

// Examine checks the session's store from end to end, or that its team answers. Before the first write there is none, and the id is empty.
func (s *Session) Examine(ctx context.Context) (Workspace, error) {
	if joined, _ := s.Checkout.Team(); joined.URL != "" {
		entries, err := countEntries(ctx, s)
		return Workspace{Workspace: store.Workspace{ID: joined.WorkspaceID, Name: joined.Name}, Entries: entries, Database: joined.URL, Current: true}, err
	}
	id, err := s.WorkspaceID()
	if id == "" {
		return Workspace{}, err
	}
	db, err := s.home.storeOf(ctx, id)
	if err == nil {
		err = db.CheckIntegrity(ctx)
	}
	if err != nil {
		return Workspace{}, err
	}
	return s.describe(ctx, id)
}

func (h *Home) workspaceIDs() ([]string, error) {
	files, err := os.ReadDir(filepath.Dir(h.storeFile("")))
	if err != nil && !os.IsNotExist(err) {
		return nil, h.unusable(err)
	}
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".db"); ok && knowledge.IsID(id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Workspaces lists the workspaces in this home, oldest first. One that cannot be opened is listed with the reason.
func (s *Session) Workspaces(ctx context.Context) ([]Workspace, error) {
	ids, err := s.home.workspaceIDs()
	workspaces := []Workspace{}
	for _, id := range ids {
		workspace, err := s.describe(ctx, id)
		if err != nil {
			workspace.ID, workspace.Problem = id, err.Error()
		}
		workspaces = append(workspaces, workspace)
	}
	slices.SortStableFunc(workspaces, func(a, b Workspace) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return workspaces, err
}

// InitParams makes sure that a checkout has a workspace in this home. New parts it from the one that it has.
type InitParams struct {
	New bool `json:"new,omitzero"`
}

// Init gives the checkout a workspace. A pointer to another home's workspace keeps its id, so it stays valid there.
func (s *Session) Init(ctx context.Context, p InitParams) (Attached, error) {
	if err := s.refuseInTeam(); err != nil {
		return Attached{}, err
	}
	previous, err := s.Checkout.Pointer()
	if err != nil && !p.New {
		return Attached{}, err
	}
	id := previous
	if id == "" || p.New {
		id = knowledge.NewID()
	} else if _, err := s.home.storeOf(ctx, id); knowledge.CodeOf(err) != knowledge.NoWorkspace {
		return s.attached(ctx, id, previous, false)
	}
	db, err := s.home.createStore(ctx, id, s.Checkout)
	if err == nil {
		err = db.Close()
	}
	winner := id
	switch {
	case err != nil:
	case p.New:
		err = s.Checkout.PointTo(id)
	case previous == "":
		if winner, err = s.Checkout.PointOnce(id); winner != id {
			s.home.discardStore(id)
		}
	}
	if err != nil {
		return Attached{}, err
	}
	return s.attached(ctx, winner, previous, winner == id)
}

// Use points the checkout at a workspace in this home, named by its id or the start of it.
func (s *Session) Use(ctx context.Context, prefix string) (Attached, error) {
	ids, err := s.home.workspaceIDs()
	if err := cmp.Or(err, s.refuseInTeam()); err != nil {
		return Attached{}, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch {
	case len(ids) == 0:
		return Attached{}, knowledge.Errorf(knowledge.NotFound, "No workspace has the id %s. See `freshet workspace list`.", knowledge.Quote(prefix))
	case len(ids) > 1:
		return Attached{}, knowledge.Errorf(knowledge.InvalidArgs, "More than one workspace starts with %s. Give more of the id.", knowledge.Quote(prefix))
	}
	if _, err := s.home.storeOf(ctx, ids[0]); err != nil {
		return Attached{}, err
	}
	previous, _ := s.Checkout.Pointer() // a damaged pointer is what this replaces
	if err := s.Checkout.PointTo(ids[0]); err != nil {
		return Attached{}, err
	}
	return s.attached(ctx, ids[0], previous, false)
}

func (s *Session) attached(ctx context.Context, id, previous string, created bool) (Attached, error) {
	s.found = true
	if previous == id {
		previous = ""
	}
	workspace, err := s.describe(ctx, id)
	return Attached{Workspace: workspace, Root: s.Checkout.Root, Created: created, Previous: previous}, err
}

// LogFile is the write-ahead log of a workspace in this home, which every write to it touches.
func (h *Home) LogFile(id string) string { return h.storeFile(id) + "-wal" }
