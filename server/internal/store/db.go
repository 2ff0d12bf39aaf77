// Package store holds all of Freshet's SQL. It stores what it is given: the rules are in service and knowledge.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"freshet/server/internal/knowledge"
)

// LockWait is how long a writer waits for another, such as a bulk import.
const LockWait = 45 * time.Second

// SQLite's own wait cannot be cancelled, so the writer's is short and retryWhileBusy repeats it.
// Immediate transactions take the lock up front: a deferred one fails when it upgrades.
const (
	writerOptions = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_busy_timeout=50&_foreign_keys=on&_secure_delete=on&_stmt_cache_size=64"
	readerOptions = "mode=rw&_query_only=true&_busy_timeout=500&_stmt_cache_size=64"
)

// DB is one database. Any number of processes may have it open.
type DB struct {
	path           string
	writer, reader *sql.DB
	lockWait       time.Duration
}

// Open opens the SQLite file at path, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*DB, error) {
	return fileDB(path).prepare(ctx, migrations())
}

func fileDB(path string) *DB {
	return &DB{path: path, lockWait: LockWait, writer: newPool(fileURI(path, writerOptions), 1), reader: newPool(fileURI(path, readerOptions), 4)}
}

// OpenInMemory returns an empty database that is never saved.
func OpenInMemory(ctx context.Context) (*DB, error) {
	pool := newPool(":memory:?_foreign_keys=on", 1)
	return (&DB{lockWait: LockWait, writer: pool, reader: pool}).prepare(ctx, migrations())
}

func (db *DB) prepare(ctx context.Context, steps []string) (*DB, error) {
	if err := db.migrate(ctx, steps); err != nil {
		return nil, errors.Join(db.explain(err), db.Close())
	}
	return db, nil
}

// Close releases the database.
func (db *DB) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

func fileURI(path, options string) string {
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: options}).String()
}

func newPool(dataSource string, size int) *sql.DB {
	pool, _ := sql.Open("sqlite3", dataSource) // fails only for a driver that is not registered
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

// Read runs work on one consistent snapshot of a workspace. It never waits for a writer.
func (db *DB) Read(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	return db.explain(db.retryWhileBusy(ctx, func() error {
		return transact(ctx, db.reader, workspaceID, work)
	}))
}

// Write runs work under the write lock. If it returns nil, all of it is on disk; otherwise none is.
func (db *DB) Write(ctx context.Context, workspaceID string, work func(*Tx) error) error {
	var purged bool
	err := db.retryWhileBusy(ctx, func() error {
		return transact(ctx, db.writer, workspaceID, func(tx *Tx) error {
			if err := tx.beginWriting(); err != nil {
				return err
			}
			if err := work(tx); err != nil {
				return err
			}
			purged = tx.purged
			return tx.finishWriting()
		})
	})
	if err == nil && purged {
		db.emptyLog(ctx)
	}
	return db.explain(err)
}

// CheckIntegrity reads the whole file, and reports any damage.
func (db *DB) CheckIntegrity(ctx context.Context) error {
	// The search index checks itself with a statement that counts as a write, though it changes nothing.
	return db.Write(ctx, "", func(tx *Tx) error {
		verdict, err := scalar[string](tx, "PRAGMA integrity_check(1)")
		if err == nil && verdict != "ok" {
			return sqlite3.Error{Code: sqlite3.ErrCorrupt}
		}
		return err
	})
}

// emptyLog drops purged text from the write-ahead log. The purge itself is already committed,
// so if a reader outlasts the wait, the text goes when SQLite next reuses or removes the log.
func (db *DB) emptyLog(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_ = db.retryWhileBusy(ctx, func() error {
		var blocked, frames, copied int
		err := db.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &frames, &copied)
		if blocked != 0 {
			return sqlite3.Error{Code: sqlite3.ErrBusy}
		}
		return err
	})
}

func (db *DB) retryWhileBusy(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(db.lockWait)
	for {
		err := attempt()
		if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond + rand.N(10*time.Millisecond)):
		}
	}
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrBusy || failure.Code == sqlite3.ErrLocked || failure.Code == sqlite3.ErrProtocol)
}

// explain turns SQLite's failures into advice.
func (db *DB) explain(err error) error {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return err
	}
	advise := func(advice string) error {
		return knowledge.Errorf(knowledge.Internal, "The store %s %s (SQLite: %v)", db.path, advice, failure)
	}
	switch {
	case isBusy(err):
		return knowledge.Errorf(knowledge.Busy, "Another process has been writing to this workspace for over %v, and nothing was changed. Try again when it has finished.", db.lockWait)
	case failure.Code == sqlite3.ErrFull:
		return advise("is on a full disk, and nothing was changed. Free some space and try again.")
	case failure.Code == sqlite3.ErrIoErr:
		return advise("could not be read or written. Check that its disk has room and is working, then try again.")
	case failure.Code == sqlite3.ErrReadonly || failure.Code == sqlite3.ErrCantOpen || failure.Code == sqlite3.ErrPerm:
		return advise("cannot be written, and nothing was changed. Give yourself write access to it and its folder, or set FRESHET_HOME.")
	case failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB:
		return advise("is damaged, and was left as it is. Put a backup in its place, or move it away, run `freshet workspace init` and import an export.")
	}
	return fmt.Errorf("the store %s failed: %w", db.path, err)
}
