// Package store holds all of Freshet's SQL. It stores what it is given: the rules are in service and knowledge.
//
// Files named sqlite_* and postgres_* hold what is particular to an engine. The rest serve both.
package store

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"freshet/server/internal/knowledge"
)

// LockWait is how long a writer waits for another, such as a bulk import.
const LockWait = 45 * time.Second

var errBusy = knowledge.Errorf(knowledge.Busy,
	"Another process has been writing to this workspace for over %v, and nothing was changed. Try again when it has finished.", LockWait)

// DB is one database. Any number of processes may have it open.
type DB struct {
	engine   engine
	lockWait time.Duration
	// writeQueues has a channel for each lock. This process's writers wait there in order, holding no connection.
	writeQueues sync.Map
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

// IsDatabase reports whether a location holds a database of Freshet's, of any release. It makes and changes nothing.
func IsDatabase(ctx context.Context, location string) (isOurs bool, err error) {
	db, err := connect(location)
	if err != nil {
		return false, err
	}
	if db.engine.exists() {
		err = db.ReadOne(ctx, "", func(tx *Tx) error {
			version, err := tx.engine.storedVersion(tx)
			isOurs = version > 0
			return err
		})
	}
	return isOurs, errors.Join(err, db.Close())
}

func connect(location string) (*DB, error) {
	if IsURL(location) {
		return postgresDB(location)
	}
	return fileDB(location), nil
}

// prepare migrates the database, and closes it if that fails.
func (db *DB) prepare(ctx context.Context, steps []string) (*DB, error) {
	if err := db.migrate(ctx, steps); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) String() string { return db.engine.String() }

// Close releases the database. It may wait for work under way, so end its contexts first.
func (db *DB) Close() error { return db.engine.close() }

// Ping reports whether the database answers, in a format that this release reads.
func (db *DB) Ping(ctx context.Context) error {
	return db.ReadOne(ctx, "", func(tx *Tx) error {
		_, err := tx.checkedVersion(schemaVersion)
		return err
	})
}

// Read runs work on one consistent snapshot of a workspace. It never waits for a writer.
func (db *DB) Read(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	return db.run(ctx, readOnly, workspaceID, work)
}

// ReadOne is Read for work that is one query, and so needs no transaction.
func (db *DB) ReadOne(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	return db.run(ctx, noTransaction, workspaceID, work)
}

// Write runs work under the write lock. If it returns nil, all of it is on disk. Otherwise none is,
// unless the code is Offline or ctx has ended: then the connection may have been lost as the work was committed.
func (db *DB) Write(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	leaveQueue, err := db.waitToWrite(ctx, workspaceID)
	if err != nil {
		return err
	}
	defer leaveQueue()
	var written *Tx
	err = db.run(ctx, readWrite, workspaceID, func(tx *Tx) error {
		written = tx
		if err := tx.beginWriting(); err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		return tx.finishWriting()
	})
	if err != nil {
		return err
	}
	db.engine.afterWrite(ctx, written)
	return nil
}

func (db *DB) waitToWrite(ctx context.Context, workspaceID string) (leave func(), err error) {
	stored, _ := db.writeQueues.LoadOrStore(db.engine.lockName(workspaceID), semaphore.NewWeighted(1))
	queue := stored.(*semaphore.Weighted)
	waiting, stop := context.WithTimeout(ctx, db.lockWait)
	defer stop()
	if queue.Acquire(waiting, 1) != nil {
		return nil, cmp.Or(ctx.Err(), errBusy)
	}
	return func() { queue.Release(1) }, nil
}

// run waits for any lock that a transaction needs, and turns the driver's failures into advice.
func (db *DB) run(ctx context.Context, mode txMode, workspaceID string, work func(*Tx) error) error {
	deadline := time.Now().Add(db.lockWait)
	err := db.engine.retryWhileBusy(ctx, deadline, func() error { return db.transact(ctx, mode, workspaceID, work) })
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return db.engine.explain(err)
}

func (db *DB) transact(ctx context.Context, mode txMode, workspaceID string, work func(*Tx) error) error {
	conn, err := db.engine.begin(ctx, mode)
	if err != nil {
		return err
	}
	defer conn.release() // it also frees the lock in a panic
	tx := &Tx{ctx: ctx, engine: db.engine, dialect: db.engine.dialect(), conn: conn, workspace: workspaceID}
	if err := work(tx); err != nil {
		return err
	}
	return conn.commit()
}
