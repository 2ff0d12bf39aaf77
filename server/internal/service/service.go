// Package service applies Freshet's rules. Each operation is one transaction on
// plain JSON-able structs. It never touches a checkout, so it can run on any machine.
package service

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	"freshet/server/internal/knowledge"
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

// unit is one operation under way. The clock is read once, after the lock is taken.
type unit struct {
	tx    *store.Tx
	actor knowledge.Actor
	now   time.Time
}

// Do runs an operation. params is a pointer to its Params, and the result a pointer to its Result.
func (s *Service) Do(ctx context.Context, actor knowledge.Actor, op *Operation, params any) (result any, err error) {
	if checked, ok := params.(cleaner); ok {
		if err := checked.clean(); err != nil {
			return nil, err
		}
	}
	transact, requestID := s.db.Read, ""
	if op.Writes {
		transact = s.db.Write
		requestID, _ = ctx.Value(requestIDKey{}).(string)
	}
	err = transact(ctx, s.workspaceID, func(tx *store.Tx) (err error) {
		u := &unit{tx: tx, actor: actor, now: s.clock().UTC().Truncate(time.Millisecond)}
		if requestID != "" {
			result, err = u.runOnce(requestID, op, params)
		} else {
			result, err = op.run(u, params)
		}
		return err
	})
	return result, err
}

// cleaner is a Params that validates itself. That happens before any lock is taken.
type cleaner interface{ clean() error }

type requestIDKey struct{}

// WithRequestID marks the writes made with ctx, so that repeating one returns its first result.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestIDKey{}, id)
}

func (u *unit) runOnce(requestID string, op *Operation, params any) (any, error) {
	key := knowledge.Digest(u.actor.Person, op.Name, requestID)
	remembered, found, err := u.tx.RememberedResult(key)
	if err != nil {
		return nil, err
	}
	if found {
		result := reflect.New(op.Result).Interface()
		return result, json.Unmarshal([]byte(remembered), result)
	}
	result, err := op.run(u, params)
	if err != nil {
		return nil, err
	}
	return result, u.tx.RememberResult(key, result, u.now)
}

func (u *unit) announce(change knowledge.Change) error {
	change.Person, change.Assistant, change.CreatedAt = u.actor.Person, u.actor.Assistant, u.now
	return u.tx.AppendChange(change)
}
