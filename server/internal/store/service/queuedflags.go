package service

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// DoAfterFlags is Do as if some flags had been raised first. It changes nothing, even for a write, since its transaction is rolled back.
func (s *Service) DoAfterFlags(
	ctx context.Context, flags []api.QueuedFlag, actor knowledge.Actor, op *api.Operation, params any,
) (any, error) {
	if len(flags) == 0 && !op.Writes {
		return s.Do(ctx, actor, op, params)
	}
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	raiseAll := func(tx *store.Tx) error {
		for _, flag := range flags {
			raiser := &unit{tx: tx, actor: knowledge.Actor{Author: flag.Author}, now: flag.RaisedAt}
			// One whose entry has been deleted since is refused before it writes anything, and warns of nothing.
			_, err := raiser.flagOnce(api.WithRequestID(ctx, flag.RequestID), flag.Params)
			if knowledge.CodeOf(err) == knowledge.Internal {
				return err
			}
		}
		return nil
	}
	var result any
	err := s.db.Try(ctx, s.workspaceID, raiseAll, func(tx *store.Tx) (err error) {
		result, err = newUnit(tx, actor, s.clock).run(ctx, op, params)
		return err
	})
	return result, err
}

// flagOnce raises a flag that has a request id, and so may have waited in a queue for any time.
// A task that it opens is named after it, so that the id which was given out offline holds on the server too.
func (u *unit) flagOnce(ctx context.Context, p api.FlagParams) (any, error) {
	a := u.attemptOf(ctx, api.RequestRefresh.Name, false)
	a.isLasting = true
	return u.once(a, &api.Flagged{}, func() (any, error) {
		id := knowledge.DerivedID(a.key)
		_, isTaken, err := u.tx.Task(id, u.now)
		if err != nil {
			return nil, err
		}
		if !isTaken {
			u.nextTaskID = id
		}
		flagged, err := u.requestRefresh(p)
		return &flagged, err
	})
}
