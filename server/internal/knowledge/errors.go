// Package knowledge is Freshet's model: entries, scopes, versions, refresh
// tasks and error codes. It does no I/O and knows nothing of storage or doors.
package knowledge

import (
	"errors"
	"fmt"
)

// Code classifies a failure for programs.
type Code string

// The error codes, which are the same through every door.
const (
	InvalidArgs      Code = "invalid_args"
	NotFound         Code = "not_found"
	Duplicate        Code = "duplicate"
	Conflict         Code = "conflict"
	Claimed          Code = "claimed"
	TooLarge         Code = "too_large"
	NoWorkspace      Code = "no_workspace"
	Busy             Code = "busy"
	PermissionDenied Code = "permission_denied"
	AuthRequired     Code = "auth_required"
	Offline          Code = "offline"
	Internal         Code = "internal"
)

// Values lists every error code.
func (Code) Values() []string {
	return Names(InvalidArgs, NotFound, Duplicate, Conflict, Claimed, TooLarge, NoWorkspace, Busy, PermissionDenied, AuthRequired, Offline,
		Internal)
}

// Error is a failure whose message tells the caller what to do next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError gives any error a code. Context added by wrapping stays in the message.
func AsError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{Code: known.Code, Message: err.Error()}
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	return AsError(err).Code
}

// PanicError is what a caller is told when its handler panicked.
func PanicError(recovered any) error {
	return Errorf(Internal, "Freshet hit a bug (%v). Check whether the change was made before you retry, and please report it.", recovered)
}
