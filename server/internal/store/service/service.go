// Package service applies Freshet's rules. Each operation is one transaction on
// plain JSON-able structs. It never touches a checkout, so it can run on any machine.
package service

import (
	"context"
	"reflect"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// Service serves one workspace.
type Service struct {
	db          *store.DB
	workspaceID string
	clock       func() time.Time
}

// New returns the service of a workspace in db.
func New(db *store.DB, workspaceID string, clock func() time.Time) *Service {
	return &Service{db: db, workspaceID: workspaceID, clock: clock}
}

// unit is a unit of work: one operation in its transaction. The clock is read once, after the lock is taken.
type unit struct {
	tx    *store.Tx
	actor knowledge.Actor
	now   time.Time
	// isUndoable is set once the operation has changed more than tombstones.
	isUndoable bool
	// nextTaskID, if set, is the id for a task that a flag opens.
	nextTaskID string
}

func newUnit(tx *store.Tx, actor knowledge.Actor, clock func() time.Time) *unit {
	return &unit{tx: tx, actor: actor, now: clock().UTC().Truncate(time.Millisecond)}
}

// audience is who gets the workspace's entries.
func (u *unit) audience() knowledge.Audience {
	if u.actor.TokenID != "" {
		return knowledge.Team
	}
	return knowledge.Machine
}

// As returns a caller that acts as somebody.
func (s *Service) As(actor knowledge.Actor) api.Caller { return actorCaller{s, actor} }

type actorCaller struct {
	service *Service
	actor   knowledge.Actor
}

func (a actorCaller) Do(ctx context.Context, op *api.Operation, params any) (any, error) {
	return a.service.Do(ctx, a.actor, op, params)
}

// Do runs an operation. params is a pointer to its Params, and the result a pointer to its Result.
func (s *Service) Do(ctx context.Context, actor knowledge.Actor, op *api.Operation, params any) (result any, err error) {
	if err := op.Permit(actor); err != nil {
		return nil, err
	}
	if err := api.Validate(params); err != nil {
		return nil, err
	}
	transact := s.db.Read
	if op.Writes {
		transact = s.db.Write
	}
	err = transact(ctx, s.workspaceID, func(tx *store.Tx) (err error) {
		result, err = newUnit(tx, actor, s.clock).run(ctx, op, params)
		return err
	})
	return result, err
}

func (u *unit) run(ctx context.Context, op *api.Operation, params any) (any, error) {
	if !op.Writes {
		return handlers[op].run(u, params)
	}
	if err := u.recheckToken(op); err != nil {
		return nil, err
	}
	if op == api.RequestRefresh.Operation && api.RequestID(ctx) != "" {
		return u.flagOnce(ctx, *params.(*api.FlagParams))
	}
	blank := reflect.New(op.Result).Interface()
	return u.once(u.attemptOf(ctx, op.Name, op.ReturnsSecret), blank, func() (any, error) { return handlers[op].run(u, params) })
}
