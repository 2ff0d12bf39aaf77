// Package workspace picks the workspace of a checkout, on this machine or on a team's server, and changes which that is.
package workspace

import (
	"context"

	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// Options say who is calling.
type Options struct {
	// Assistant and Process are set when an assistant acts for the person.
	Assistant, Process string
	// MayInit lets a first write make a workspace even outside git, as the editor does for its open folder.
	MayInit bool
	// Buffers is set for an editor.
	Buffers textfile.Buffers
	// Candidates is the folder's, for an editor that watches for new files.
	Candidates []knowledge.Path
	// ReadsWithoutStore has a workspace of another home read as an empty one, for an editor that says so itself. See CheckIsHere.
	ReadsWithoutStore bool
	// PrefersCopy is set for a hook, which reads this machine's copy of a team's workspace and asks the server only if there is none.
	PrefersCopy bool
}

// Caller runs operations in a checkout's workspace. Its results are the service's own: nothing is checked against the files.
type Caller struct {
	home    *home.Home
	folder  checkout.Folder
	options Options

	contact     contact
	needsServer bool
}

// Open returns the caller for a folder. It needs no workspace: each operation reads the pointers, and finds that out.
func Open(h *home.Home, folder checkout.Folder, options Options) *Caller {
	return &Caller{home: h, folder: folder, options: options}
}

// Do implements api.Caller.
func (c *Caller) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	joined, err := c.folder.Checkout.Team()
	switch {
	case err != nil:
		return nil, err
	case joined.URL != "":
		return c.callTeam(ctx, joined, op, params)
	}
	return local{c}.Do(ctx, op, params)
}

// ID returns the id of the workspace, or "" before the first write.
func (c *Caller) ID(ctx context.Context) (string, error) {
	if joined, err := c.folder.Checkout.Team(); joined.URL != "" || err != nil {
		return joined.WorkspaceID, err
	}
	return c.localID(ctx)
}

// Permit refuses an operation that the caller's role does not allow. A change to both a file and the store asks before it writes.
func (c *Caller) Permit(ctx context.Context, op *api.Operation) error {
	joined, err := c.folder.Checkout.Team()
	if err != nil || joined.URL == "" {
		return err
	}
	described, err := api.DescribeTeam.Call(ctx, c, api.NoParams{})
	if err != nil {
		return err
	}
	return described.Role.Need(op.Role, "do this")
}

// IsPerson reports whether a person is calling, and not their assistant.
func (c *Caller) IsPerson() bool { return c.options.Assistant == "" }

// Author returns who is calling, and where their checkout stands.
func (c *Caller) Author(ctx context.Context) knowledge.Author {
	return local{c}.actor(ctx, true).Author
}

// head is where the checkout stands, for a write to record. That git cannot say is no reason to refuse the write.
func (c *Caller) head(ctx context.Context) checkout.Head {
	head, _ := c.folder.Checkout.Head(ctx)
	return head
}
