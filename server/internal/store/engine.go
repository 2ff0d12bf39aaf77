package store

import (
	"context"
	"time"
)

// engine is all that differs between SQLite and PostgreSQL.
type engine interface {
	searchIndex
	// String says where the database is, with no password.
	String() string
	dialect() *dialect
	// begin takes a connection, which must be released.
	begin(context.Context, txMode) (connection, error)
	close() error

	// lockName names the lock that a write to a workspace takes.
	lockName(workspaceID string) string
	// lock takes it, and returns the schema's version and the feed's cursor as they then are.
	lock(*Tx) (version int, cursor int64, err error)
	// retryWhileBusy repeats an attempt that found the database locked, and makes none after the deadline.
	retryWhileBusy(ctx context.Context, deadline time.Time, attempt func() error) error
	// afterWrite does the upkeep that a committed write calls for. It may fail without harm.
	afterWrite(ctx context.Context, written *Tx)

	// exists reports whether there is a database for a reader to open.
	exists() bool
	// storedVersion is how many migrations the database has had.
	storedVersion(*Tx) (int, error)
	setStoredVersion(tx *Tx, version int) error
	// lockSchema keeps other processes from writing or migrating until the transaction ends.
	lockSchema(*Tx) error
	// backUpBeforeMigrating copies the data as it is at a version.
	backUpBeforeMigrating(tx *Tx, version int) error
	// purgeBackups removes some of a workspace's entries from each such copy.
	purgeBackups(tx *Tx, ids []string) error

	// explain turns the driver's failures into advice, and leaves other errors alone.
	explain(error) error
}

// dialect has the fragments that the engines spell differently. A shared query is built from these, with ? for each argument.
type dialect struct {
	// migrations is the folder of the engine's schema.
	migrations string
	// inList tests a value against a list. The list is one argument, so the statement is the same for any length.
	inList string
	// inTextList is inList for a few ids or paths.
	inTextList string
	// list makes the argument of inList or inTextList from a slice.
	list func(slice any) any
	// noIndex goes before a column whose index would lead the planner astray.
	noIndex string
	// joinInOrder is a join that should start from the table on its left.
	joinInOrder string
	// tasksByEntry is the table of tasks, for a query that should find them by their entries.
	tasksByEntry string
}

type txMode int

const (
	noTransaction txMode = iota
	readOnly
	readWrite
)

// connection runs the statements of one transaction.
type connection interface {
	// exec runs a statement that returns no rows. With no arguments it may be a script.
	exec(statement string, args []any) error
	// query calls read with a query's rows.
	query(query string, args []any, read func(rows) error) error
	// insertNumbered runs an INSERT, and returns the new row's number.
	insertNumbered(statement string, args []any) (int64, error)
	// batch is Tx.Batch.
	batch(work func() error) error
	commit() error
	// release undoes what was not committed, and gives the connection back.
	release()
}

// rows is what the two drivers' results have in common.
type rows interface {
	Next() bool
	Scan(targets ...any) error
}
