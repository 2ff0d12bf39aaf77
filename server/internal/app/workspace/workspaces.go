package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
)

// Workspace is a workspace in this home.
type Workspace struct {
	store.Workspace
	Entries  int    `json:"entries"`
	Database string `json:"database"`
	// Current is set for the caller's own workspace.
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

func (c *Caller) describe(ctx context.Context, id string) (Workspace, error) {
	current, _ := c.folder.Checkout.Pointer(ctx) // a damaged pointer names no workspace
	workspace := Workspace{Workspace: store.Workspace{ID: id}, Database: c.home.StoreFile(id), Current: id == current}
	db, err := c.home.Store(ctx, id)
	if err != nil {
		return workspace, err
	}
	if workspace.Workspace, err = c.home.DescribeStore(ctx, db, id); err != nil {
		return workspace, err
	}
	workspace.Entries, err = countEntries(ctx, service.New(db, id, c.home.Now).As(knowledge.Actor{}))
	return workspace, err
}

func countEntries(ctx context.Context, in api.Caller) (int, error) {
	roots, err := api.ListNodes.Call(ctx, in, api.ListNodesParams{})
	if len(roots.Nodes) == 0 {
		return 0, err
	}
	return roots.Nodes[0].Total, err
}

// Examine checks the store from end to end, or that the team answers.
// Before the first write there is none, and the id is empty.
func (c *Caller) Examine(ctx context.Context) (Workspace, error) {
	if joined, _ := c.folder.Checkout.Team(); joined.URL != "" {
		asker := Open(c.home, c.folder, c.options)
		asker.NeedServer()
		entries, err := countEntries(ctx, asker)
		described := store.Workspace{ID: joined.WorkspaceID, Name: joined.Name}
		return Workspace{Workspace: described, Entries: entries, Database: joined.URL, Current: true}, err
	}
	id, err := c.ID(ctx)
	if id == "" {
		return Workspace{}, err
	}
	db, err := c.home.Store(ctx, id)
	if err == nil {
		err = db.CheckIntegrity(ctx)
	}
	if err != nil {
		return Workspace{}, err
	}
	return c.describe(ctx, id)
}

// List lists the workspaces in this home, oldest first. One that cannot be opened is listed with the reason.
func (c *Caller) List(ctx context.Context) ([]Workspace, error) {
	ids, err := c.home.WorkspaceIDs()
	workspaces := []Workspace{}
	for _, id := range ids {
		workspace, err := c.describe(ctx, id)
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
func (c *Caller) Init(ctx context.Context, p InitParams) (Attached, error) {
	if err := c.refuseInTeam(); err != nil {
		return Attached{}, err
	}
	previous, err := c.folder.Checkout.Pointer(ctx)
	if err != nil && !p.New {
		return Attached{}, err
	}
	id := previous
	if id == "" || p.New {
		id = knowledge.NewID()
	} else if _, err := c.home.Store(ctx, id); knowledge.CodeOf(err) != knowledge.NoWorkspace {
		return c.attached(ctx, id, previous, false)
	}
	db, err := c.home.CreateStore(ctx, id, c.folder.Checkout)
	if err == nil {
		err = db.Close()
	}
	winner := id
	switch {
	case err != nil:
	case p.New:
		err = c.folder.Checkout.PointTo(id)
	case previous == "":
		winner, err = c.folder.Checkout.PointOnce(ctx, id)
		if winner != id {
			c.home.DiscardStore(id)
		}
	}
	if err != nil {
		return Attached{}, err
	}
	return c.attached(ctx, winner, previous, winner == id)
}

// Use points the checkout at a workspace in this home, named by its id or the start of it.
func (c *Caller) Use(ctx context.Context, prefix string) (Attached, error) {
	ids, err := c.home.WorkspaceIDs()
	if err := cmp.Or(err, c.refuseInTeam()); err != nil {
		return Attached{}, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return prefix == "" || !strings.HasPrefix(id, prefix) })
	switch {
	case len(ids) == 0:
		return Attached{}, knowledge.Errorf(knowledge.NotFound,
			"No workspace has the id %s. See `freshet workspace list`.", knowledge.Quote(prefix))
	case len(ids) > 1:
		return Attached{}, knowledge.Errorf(knowledge.InvalidArgs,
			"More than one workspace starts with %s. Give more of the id.", knowledge.Quote(prefix))
	}
	if _, err := c.home.Store(ctx, ids[0]); err != nil {
		return Attached{}, err
	}
	previous, _ := c.folder.Checkout.Pointer(ctx) // a damaged pointer is what this replaces
	if err := c.folder.Checkout.PointTo(ids[0]); err != nil {
		return Attached{}, err
	}
	return c.attached(ctx, ids[0], previous, false)
}

func (c *Caller) attached(ctx context.Context, id, previous string, created bool) (Attached, error) {
	c.folder.IsMarked = true
	if previous == id {
		previous = ""
	}
	workspace, err := c.describe(ctx, id)
	return Attached{Workspace: workspace, Root: c.folder.Checkout.Root, Created: created, Previous: previous}, err
}
