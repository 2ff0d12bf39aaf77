package workspace

import (
	"context"
	"errors"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
)

// local calls the service of the workspace on this machine, even if the checkout is in a team.
type local struct{ *Caller }

func (c *Caller) localID(ctx context.Context) (string, error) {
	if !c.folder.IsMarked && !c.options.MayInit {
		return "", knowledge.Errorf(knowledge.NoWorkspace,
			"%s is not in a git repository and has no workspace. Work in your repository's folder (over MCP, pass it as cwd), "+
				"or run `freshet workspace init` here.", c.folder.Dir)
	}
	return c.folder.Checkout.Pointer(ctx)
}

func (c local) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	id, err := c.localID(ctx)
	if err != nil {
		return nil, err
	}
	actor := c.actor(ctx, op.Writes)
	if id == "" && op.Writes {
		var result any
		result, id, err = c.firstWrite(ctx, actor, op, params)
		if result != nil || err != nil {
			return result, err
		}
	}
	target, err := c.serviceOf(ctx, id)
	if knowledge.CodeOf(err) == knowledge.NoWorkspace && c.options.ReadsWithoutStore && !op.Writes {
		target, err = c.serviceOf(ctx, "")
	}
	if err != nil {
		return nil, err
	}
	return target.Do(ctx, actor, op, params)
}

// CheckIsHere returns an error if the checkout's workspace was made under another home.
func (c *Caller) CheckIsHere(ctx context.Context) error {
	if joined, _ := c.folder.Checkout.Team(); joined.URL != "" {
		return nil
	}
	id, _ := c.localID(ctx) // a damaged pointer names no workspace
	if _, err := c.serviceOf(ctx, id); knowledge.CodeOf(err) == knowledge.NoWorkspace {
		return err
	}
	return nil
}

// firstWrite runs a write in a new database, and only then points the checkout at it, so a
// refused write leaves no workspace behind. If another process wins the pointer, it returns
// that workspace's id and no result, and the write is to be made there.
func (c local) firstWrite(ctx context.Context, actor knowledge.Actor, op *api.Operation, params any) (any, string, error) {
	id := knowledge.NewID()
	var winner string
	defer func() {
		if winner != id {
			c.home.DiscardStore(id)
		}
	}()
	db, err := c.home.CreateStore(ctx, id, c.folder.Checkout)
	if err != nil {
		return nil, "", err
	}
	result, err := service.New(db, id, c.home.Now).Do(ctx, actor, op, params)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, "", err
	}
	winner, err = c.folder.Checkout.PointOnce(ctx, id)
	if winner != id {
		return nil, winner, err
	}
	return result, winner, nil
}

// actor asks git who and where the caller is only for a write, which records it.
func (c local) actor(ctx context.Context, writes bool) knowledge.Actor {
	actor := knowledge.Actor{Author: knowledge.Author{Assistant: c.options.Assistant}, Process: c.options.Process}
	if writes {
		head := c.head(ctx)
		actor.Person = c.home.Person(ctx, c.folder.Checkout)
		actor.Branch, actor.Commit = head.Branch, head.Commit
	}
	return actor
}

// serviceOf returns the service of a workspace on this machine, or with no id that of an empty one.
func (c *Caller) serviceOf(ctx context.Context, id string) (_ *service.Service, err error) {
	var db *store.DB
	if id == "" {
		db, err = c.home.EmptyStore(ctx)
	} else {
		db, err = c.home.Store(ctx, id)
	}
	return service.New(db, id, c.home.Now), err
}
