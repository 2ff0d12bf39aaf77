// Package store holds all of Freshet's SQL. It stores what it is given: the rules are in service and knowledge.
package store

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"freshet/server/internal/knowledge"
)

// LockWait is how long a writer waits for another, such as a bulk import.
const LockWait = 45 * time.Second

// engine is all that differs between SQLite and PostgreSQL. Every other query is written once, as SQLite takes it.
type engine interface {
	searchIndex
	// String says where the database is, with no password.
	String() string
	// begin takes a connection. The link must be released.
	begin(context.Context, access) (link, error)
	close() error

	// lockOf names the lock that a write to a workspace takes.
	lockOf(workspaceID string) string
	// lock takes it, and returns the schema's version and the feed's cursor as they then are.
	lock(*Tx) (version int, cursor int64, err error)
	// retry repeats an attempt that could not start, and makes none after the deadline.
	retry(ctx context.Context, deadline time.Time, attempt func() error) error
	// tidy follows a committed write. It may fail without harm.
	tidy(ctx context.Context, done *Tx)

	// migration returns a step of the schema in the engine's own terms, given the part that engines share.
	migration(name, shared string) string
	// isUnmade reports that there is no database yet for a reader to open.
	isUnmade() bool
	// schemaVersion is how many migrations the database has had. With forChange, no other process can change that meanwhile.
	schemaVersion(tx *Tx, forChange bool) (int, error)
	setSchemaVersion(tx *Tx, version int) error
	// backUpBeforeMigrating copies the data as it is at a version.
	backUpBeforeMigrating(tx *Tx, version int) error

	// explain turns the driver's failures into advice, and leaves other errors alone.
	explain(error) error
}

// DB is one database. Any number of processes may have it open.
type DB struct {
	engine   engine
	lockWait time.Duration
	// turns has a channel for each lock. This process's writers queue there in order, holding no connection.
	turns sync.Map
}

func newDB(e engine) *DB { return &DB{engine: e, lockWait: LockWait} }

// IsURL reports whether a database's location is a URL, and not a file.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// Open opens a SQLite file or a postgres:// URL, creating or migrating the schema as needed.
func Open(ctx context.Context, location string) (*DB, error) {
	db, err := connect(location)
	if err != nil {
		return nil, err
	}
	return db.prepare(ctx, migrations(db.engine))
}

func connect(location string) (*DB, error) {
	if IsURL(location) {
		return postgresDB(location)
	}
	return fileDB(location), nil
}

func (db *DB) prepare(ctx context.Context, steps []string) (*DB, error) {
	if err := db.migrate(ctx, steps); err != nil {
		return nil, errors.Join(db.engine.explain(err), db.Close())
	}
	return db, nil
}

func (db *DB) String() string { return db.engine.String() }

// Close releases the database. It may wait for work under way, so end its contexts first.
func (db *DB) Close() error { return db.engine.close() }

func (db *DB) attempt(ctx context.Context, work func() error) error {
	err := db.engine.retry(ctx, time.Now().Add(db.lockWait), work)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return db.engine.explain(err)
}

// Read runs work on one consistent snapshot of a workspace. It never waits for a writer.
func (db *DB) Read(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	return db.attempt(ctx, func() error { return db.transact(ctx, reading, workspaceID, work) })
}

// Peek is Read for work that is one query, and so needs no transaction.
func (db *DB) Peek(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	return db.attempt(ctx, func() error { return db.transact(ctx, peeking, workspaceID, work) })
}

// Write runs work under the write lock. If it returns nil, all of it is on disk. Otherwise none is,
// unless the code is Offline or ctx has ended: then the connection may have been lost as the work was committed.
func (db *DB) Write(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	endTurn, err := db.awaitTurn(ctx, workspaceID)
	if err != nil {
		return err
	}
	defer endTurn()
	var done *Tx
	err = db.attempt(ctx, func() error {
		return db.transact(ctx, writing, workspaceID, func(tx *Tx) error {
			if err := tx.beginWriting(); err != nil {
				return err
			}
			if err := work(tx); err != nil {
				return err
			}
			done = tx
			return tx.finishWriting()
		})
	})
	if err == nil {
		db.engine.tidy(ctx, done)
	}
	return err
}

func (db *DB) awaitTurn(ctx context.Context, workspaceID string) (end func(), err error) {
	queue, _ := db.turns.LoadOrStore(db.engine.lockOf(workspaceID), make(chan struct{}, 1))
	turn := queue.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(db.lockWait):
		return nil, errBusy
	}
}

var errBusy = knowledge.Errorf(knowledge.Busy,
	"Another process has been writing to this workspace for over %v, and nothing was changed. Try again when it has finished.", LockWait)

// Ping reports whether the database answers, in a format that this release reads.
func (db *DB) Ping(ctx context.Context) error {
	return db.Peek(ctx, "", func(tx *Tx) error {
		_, err := tx.knownVersion(migrationCount(), false)
		return err
	})
}
