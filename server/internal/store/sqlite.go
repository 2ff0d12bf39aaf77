package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"freshet/server/internal/knowledge"
)

// SQLite's own wait cannot be cancelled, so the writer's is short and retry repeats it.
// Immediate transactions take the lock up front: a deferred one fails when it upgrades.
const (
	writerOptions = "_journal_mode=WAL&_synchronous=FULL&_txlock=immediate&_busy_timeout=50&_foreign_keys=on&_secure_delete=on&" + commonOptions
	readerOptions = "mode=rw&_query_only=true&_busy_timeout=500&" + commonOptions
	// database/sql never shares a connection, so SQLite need not lock it.
	commonOptions = "_mutex=no&_stmt_cache_size=64"
)

// sqlite is the engine of one file.
type sqlite struct{ path string }

func fileDB(path string) *DB {
	return &DB{
		engine: sqlite{path}, lockWait: LockWait, statements: map[string]*sql.Stmt{},
		writer: newPool(fileURI(path, writerOptions), 1), reader: newPool(fileURI(path, readerOptions), 4),
	}
}

// OpenInMemory returns an empty database that is never saved.
func OpenInMemory(ctx context.Context) (*DB, error) {
	pool := newPool(":memory:?_foreign_keys=on", 1)
	return (&DB{engine: sqlite{}, lockWait: LockWait, writer: pool, reader: pool}).prepare(ctx, migrations(sqlite{}))
}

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

func (s sqlite) String() string            { return s.path }
func (sqlite) name() string                { return "sqlite" }
func (sqlite) lockOf(string) string        { return "" }
func (sqlite) readOptions() *sql.TxOptions { return nil }

// The driver would start a goroutine for every row to watch a context, so Tx checks it between statements.
func (sqlite) driverContext(context.Context) context.Context { return context.Background() }

func (sqlite) adapt(query string, args []any) (string, []any) {
	for i, arg := range args {
		if items, ok := arg.(list); ok {
			args = slices.Clone(args)
			args[i] = toJSON(items.slice)
		}
	}
	return query, args
}

// insertNumbered avoids RETURNING: it opens a savepoint, which would flush the search index at every row of an import.
func (sqlite) insertNumbered(tx *Tx, statement string, args []any) (int64, error) {
	result, err := tx.run(statement, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// lock has only to read: the transaction took the lock as it began.
func (sqlite) lock(tx *Tx) (version int, cursor int64, err error) {
	if version, err = scalar[int](tx, "PRAGMA user_version"); err == nil && version <= migrationCount() {
		cursor, err = tx.ChangeCursor()
	}
	return version, cursor, err
}

func (sqlite) retry(ctx context.Context, deadline time.Time, attempt func() error) error {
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

func (s sqlite) tidy(ctx context.Context, db *DB, done *Tx) {
	// The pool has one connection, so a statement can be kept only now that the transaction has let go of it.
	for query := range done.prepared {
		if db.statements[query] == nil {
			db.statements[query], _ = db.writer.PrepareContext(ctx, query)
		}
	}
	if done.purged {
		s.emptyLog(ctx, db)
	}
}

// emptyLog drops purged text from the write-ahead log. The purge itself is already committed,
// so if a reader outlasts the wait, the text goes when SQLite next reuses or removes the log.
func (s sqlite) emptyLog(ctx context.Context, db *DB) {
	_ = s.retry(ctx, time.Now().Add(5*time.Second), func() error {
		var blocked, frames, copied int
		err := db.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&blocked, &frames, &copied)
		if blocked != 0 {
			return sqlite3.Error{Code: sqlite3.ErrBusy}
		}
		return err
	})
}

func (sqlite) schemaVersion(tx *Tx, _ bool) (int, error) {
	return scalar[int](tx, "PRAGMA user_version")
}

func (sqlite) setSchemaVersion(tx *Tx, version int) error {
	return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", version))
}

func (s sqlite) backUpBeforeMigrating(tx *Tx, version int) error {
	target := fmt.Sprintf("%s.format-%d.backup", s.path, version)
	if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return copyFile(tx.ctx, s.path, target)
}

// BackUp copies a SQLite file, which may be in use, to a new one. It does not migrate it.
func BackUp(ctx context.Context, file, target string) error {
	source := fileDB(file)
	defer func() { _ = source.Close() }() // it was only read
	workspaces, err := source.Workspaces(ctx)
	if err == nil && len(workspaces) == 0 {
		err = knowledge.Errorf(knowledge.NotFound, "%s has no workspace, so it was not copied. Name the database that your server uses.", file)
	}
	if err != nil {
		return err
	}
	return source.engine.explain(copyFile(ctx, file, target))
}

// copyFile has a connection of its own, since VACUUM cannot run in a transaction.
func copyFile(ctx context.Context, file, target string) error {
	empty, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "The backup cannot be written (%v). Give a new file in a folder that you can write to.", err)
	}
	source := newPool(fileURI(file, "mode=ro&_busy_timeout=5000"), 1)
	_, err = source.ExecContext(ctx, "VACUUM INTO ?", target)
	if err = errors.Join(err, source.Close(), empty.Sync(), empty.Close()); err != nil {
		_ = os.Remove(target) // half a backup is worse than none
	}
	return err
}

// CheckIntegrity reads the whole of a SQLite file, and reports any damage.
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

func (s sqlite) explain(err error) error {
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
		return advise("cannot be written, and nothing was changed. Give yourself write access to it and its folder, or set FRESHET_HOME.")
	case failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB:
		return advise("is damaged, and was left as it is. Put a backup in its place, or move it away, run `freshet workspace init` and import an export.")
	}
	return fmt.Errorf("the store %s failed: %w", s.path, err)
}
