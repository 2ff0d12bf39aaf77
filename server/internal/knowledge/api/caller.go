package api

import (
	"context"
	"reflect"

	"freshet/server/internal/knowledge"
)

// Caller runs operations on somebody's behalf. params is a pointer to the operation's Params, and the result a
// pointer to its Result. The service, a team's client and a session are all callers.
type Caller interface {
	Do(ctx context.Context, op *Operation, params any) (any, error)
}

// Call runs the operation through a caller.
func (op Op[P, R]) Call(ctx context.Context, caller Caller, params P) (R, error) {
	result, err := caller.Do(ctx, op.Operation, &params)
	if err != nil {
		var none R
		return none, err
	}
	return *result.(*R), nil
}

// Validate checks and cleans a pointer to an operation's Params, as far as that needs no lock and no store.
func Validate(params any) error {
	if err := eachValue("", reflect.ValueOf(params), checkList); err != nil {
		return err
	}
	if checked, ok := params.(interface{ clean() error }); ok {
		if err := checked.clean(); err != nil {
			return err
		}
	}
	// Strings come last, since cleaning trims some, and has better advice for others.
	return eachValue("", reflect.ValueOf(params), checkString)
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

// Workspace is the Caller of a checkout's workspace, which is on this machine or on a team's server.
type Workspace interface {
	Caller
	// ID is "" before the first write.
	ID(ctx context.Context) (string, error)
	// Permit refuses an operation that the caller's role does not allow.
	Permit(ctx context.Context, op *Operation) error
	// Author is who is calling, and IsPerson whether that is not their assistant.
	Author(ctx context.Context) knowledge.Author
	IsPerson() bool
	Freshness() Freshness
}
