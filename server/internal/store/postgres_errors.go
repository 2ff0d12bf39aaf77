package store

import (
	"errors"
	"io"
	"net"

	"github.com/jackc/pgx/v5/pgconn"

	"freshet/server/internal/knowledge"
)

// These are PostgreSQL's error codes.
const (
	pgBadCharacter          = "22021"
	pgReadOnly              = "25006"
	pgIdleTimeout           = "25P03"
	pgInsufficientPrivilege = "42501"
	pgDiskFull              = "53100"
	pgTooManyConnections    = "53300"
	pgLockNotAvailable      = "55P03"
)

// These are classes of codes, which are their first two characters.
const (
	pgConnectionClass    = "08"
	pgAuthorizationClass = "28"
	pgNoDatabaseClass    = "3D"
	pgNoSchemaClass      = "3F"
	pgInterventionClass  = "57"
)

func (p *postgres) explain(err error) error {
	advise := func(code knowledge.Code, advice string) error {
		return knowledge.Errorf(code, "The database at %s %s (%v)", p.address, advice, err)
	}
	if isUnreachable(err) {
		return advise(knowledge.Offline, "is not answering. Check that PostgreSQL is running there.")
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	class := failure.Code[:2]
	switch {
	case failure.Code == pgLockNotAvailable:
		return errBusy
	case failure.Code == pgBadCharacter:
		return knowledge.Errorf(knowledge.InvalidArgs, "Some text has a NUL byte or invalid UTF-8. Remove it.")
	case failure.Code == pgDiskFull:
		return advise(knowledge.Internal, "is on a full disk, and nothing was changed. Free some space and try again.")
	case failure.Code == pgReadOnly:
		return advise(knowledge.Internal, "is read-only, and nothing was changed. Connect to the primary.")
	case class == pgAuthorizationClass, class == pgNoDatabaseClass, class == pgNoSchemaClass, failure.Code == pgInsufficientPrivilege:
		return advise(knowledge.Internal, "cannot be used. Check the URL, and that the database exists and its user owns it.")
	}
	return advise(knowledge.Internal, "failed.")
}

func isUnreachable(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		class := failure.Code[:2]
		return class == pgConnectionClass || class == pgInterventionClass ||
			failure.Code == pgTooManyConnections || failure.Code == pgIdleTimeout
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	closed := errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	return refused || broken || closed || pgconn.SafeToRetry(err)
}
