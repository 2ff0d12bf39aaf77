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

func newUnit(tx *store.Tx, actor knowledge.Actor, clock func() time.Time) *unit {
	return &unit{tx: tx, actor: actor, now: clock().UTC().Truncate(time.Millisecond)}
}

// As returns a caller that acts as somebody.
func (s *Service) As(actor knowledge.Actor) Caller { return acting{s, actor} }

type acting struct {
	service *Service
	actor   knowledge.Actor
}

func (a acting) Do(ctx context.Context, op *Operation, params any) (any, error) {
	return a.service.Do(ctx, a.actor, op, params)
}

// Do runs an operation. params is a pointer to its Params, and the result a pointer to its Result.
func (s *Service) Do(ctx context.Context, actor knowledge.Actor, op *Operation, params any) (result any, err error) {
	if err := op.Permit(actor); err != nil {
		return nil, err
	}
	if err := Validate(params); err != nil {
		return nil, err
	}
	transact, requestID := s.db.Read, ""
	if op.Writes {
		transact, requestID = s.db.Write, RequestID(ctx)
	}
	err = transact(ctx, s.workspaceID, func(tx *store.Tx) (err error) {
		u := newUnit(tx, actor, s.clock)
		if requestID != "" && !op.returnsSecret {
			result, err = u.runOnce(requestID, op, params)
		} else if err = u.recheckToken(op); err == nil {
			result, err = op.run(u, params)
		}
		return err
	})
	return result, err
}

// Validate checks and cleans a pointer to an operation's Params, as far as that needs no lock and no store.
func Validate(params any) error {
	if checked, ok := params.(interface{ clean() error }); ok {
		return checked.clean()
	}
	return nil
}

type requestIDKey struct{}

// WithRequestID marks the writes made with ctx, so that repeating one returns its first result.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestIDKey{}, id)
}

// RequestID returns the mark of WithRequestID, or "".
func RequestID(ctx context.Context) string {
	id, _ := ctx.Value(requestIDKey{}).(string)
	return id
}

func (u *unit) runOnce(requestID string, op *Operation, params any) (any, error) {
	key := knowledge.Digest(u.actor.Person, op.Name, requestID)
	earlier := u.tx.RememberedResult(key)
	if err := u.recheckToken(op); err != nil {
		return nil, err
	}
	remembered, err := earlier()
	if err != nil {
		return nil, err
	}
	if remembered != "" {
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
