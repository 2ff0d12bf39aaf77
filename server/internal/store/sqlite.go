package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/mattn/go-sqlite3"

	"freshet/server/internal/knowledge"
)

// SQLite's own wait cannot be cancelled, so the writer's is short and retryWhileBusy repeats it.
// Immediate transactions take the lock up front: a deferred one fails when it upgrades.
const (
	writerOptions = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_busy_timeout=50&_foreign_keys=on&_secure_delete=on&" +
		commonOptions
	readerOptions = "mode=rw&_query_only=true&_busy_timeout=500&" + commonOptions
	// database/sql never shares a connection, so SQLite need not lock it.
	commonOptions = "_mutex=no&_stmt_cache_size=64"
)

var sqliteDialect = dialect{
	migrations:   "migrations/sqlite",
	inList:       " IN (SELECT value FROM json_each(?))",
	inTextList:   " IN (SELECT value FROM json_each(?))",
	list:         func(slice any) any { return toJSON(slice) },
	noIndex:      "+",
	joinInOrder:  " CROSS JOIN ",
	tasksByEntry: "tasks INDEXED BY tasks_by_entry",
}

// sqlite is the engine of one file.
type sqlite struct {
	path           string
	writer, reader *sql.DB
}

func fileDB(path string) *DB {
	return newDB(&sqlite{
		path:   path,
		writer: newSQLitePool(fileURI(path, writerOptions), 1),
		reader: newSQLitePool(fileURI(path, readerOptions), 4),
	})
}

// OpenInMemory returns an empty database that is never saved.
func OpenInMemory(ctx context.Context) (*DB, error) {
	pool := newSQLitePool(":memory:?_foreign_keys=on", 1)
	db := newDB(&sqlite{writer: pool, reader: pool})
	return db.prepare(ctx, migrations(db.engine))
}

func fileURI(path, options string) string {
	slashed := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: options}).String()
}

func newSQLitePool(dataSource string, size int) *sql.DB {
	pool, _ := sql.Open("sqlite3", dataSource) // fails only for a driver that is not registered
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool
}

func (s *sqlite) String() string       { return s.path }
func (*sqlite) dialect() *dialect      { return &sqliteDialect }
func (*sqlite) lockName(string) string { return "" }
func (s *sqlite) close() error         { return errors.Join(s.reader.Close(), s.writer.Close()) }

// lock has only to read: the transaction took the lock as it began.
func (s *sqlite) lock(tx *Tx) (version int, cursor int64, err error) {
	version, err = s.storedVersion(tx)
	if err != nil || version > schemaVersion {
		// A newer format may keep its cursor elsewhere.
		return version, 0, err
	}
	cursor, err = tx.ChangeCursor()
	return version, cursor, err
}

const busyPause = 6 * time.Millisecond

func (*sqlite) retryWhileBusy(ctx context.Context, deadline time.Time, attempt func() error) error {
	// The pauses are short and uneven, so that no process is always the loser.
	pauses := &backoff.ExponentialBackOff{InitialInterval: busyPause, MaxInterval: busyPause, Multiplier: 1, RandomizationFactor: 0.8}
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := attempt()
		if !isBusy(err) {
			return nil, backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(max(time.Until(deadline), busyPause)))
	return err
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrBusy || failure.Code == sqlite3.ErrLocked || failure.Code == sqlite3.ErrProtocol)
}

func (s *sqlite) afterWrite(ctx context.Context, written *Tx) {
	if written.isBulk() {
		s.mergeSearchIndex(ctx)
	}
	if written.purged {
		s.emptyLog(ctx)
	}
}

// emptyLog drops purged text from the write-ahead log. The purge itself is already committed,
// so if a reader outlasts the wait, the text goes when SQLite next reuses or removes the log.
func (s *sqlite) emptyLog(ctx context.Context) {
	_ = s.retryWhileBusy(ctx, time.Now().Add(5*time.Second), func() error {
		var blocked, frames, copied int
		err := s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &frames, &copied)
		if blocked != 0 {
			return sqlite3.Error{Code: sqlite3.ErrBusy}
		}
		return err
	})
}

func (s *sqlite) exists() bool {
	_, err := os.Stat(s.path)
	return err == nil
}

func (*sqlite) storedVersion(tx *Tx) (int, error) {
	return queryValue[int](tx, "PRAGMA user_version")
}

// lockSchema has nothing to add: a write locks the whole file.
func (*sqlite) lockSchema(*Tx) error { return nil }

func (*sqlite) setStoredVersion(tx *Tx, version int) error {
	return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", version))
}

// CheckIntegrity reads the whole of a SQLite file, and reports any damage.
func (db *DB) CheckIntegrity(ctx context.Context) error {
	// The search index checks itself with a statement that counts as a write, though it changes nothing.
	return db.Write(ctx, "", func(tx *Tx) error {
		verdict, err := queryValue[string](tx, "PRAGMA integrity_check(1)")
		if err == nil && verdict != "ok" {
			return sqlite3.Error{Code: sqlite3.ErrCorrupt}
		}
		return err
	})
}

func (s *sqlite) explain(err error) error {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return err
	}
	advise := func(advice string) error {
		return knowledge.Errorf(knowledge.Internal, "The store %s %s (SQLite: %v)", s.path, advice, failure)
	}
	switch {
	case isBusy(err):
		return errBusy
	case failure.Code == sqlite3.ErrFull:
		return advise("is on a full disk, and nothing was changed. Free some space and try again.")
	case failure.Code == sqlite3.ErrIoErr:
		return advise("could not be read or written. Check that its disk has room and is working, then try again.")
	case failure.Code == sqlite3.ErrReadonly || failure.Code == sqlite3.ErrCantOpen || failure.Code == sqlite3.ErrPerm:
		return advise("cannot be written, and nothing was changed. " +
			"Give yourself write access to it and its folder, or set FRESHET_HOME.")
	case failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB:
		return advise("is damaged, and was left as it is. " +
			"Put a backup in its place, or move it away, run `freshet workspace init` and import an export.")
	}
	return fmt.Errorf("the store %s failed: %w", s.path, err)
}
