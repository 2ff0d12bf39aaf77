package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"freshet/server/internal/knowledge"
)

const (
	postgresReaders = 8
	postgresWriters = 4
	// After a write of this many changes, the planner's statistics are worth renewing at once.
	bulkChanges = 1000
)

// A server that dies without closing its connection must not keep a workspace locked. Every query has
// an index, and a plan that scans a table while it is small would be kept while an import fills it.
var sessionSettings = fmt.Sprintf(`SET lock_timeout = %d; SET idle_in_transaction_session_timeout = '30s';
	SET enable_seqscan = off; SET jit = off;
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`, LockWait.Milliseconds())

// postgres is the engine of a database that several servers may share.
type postgres struct {
	// address names the database in messages, without its password.
	address    string
	translated sync.Map
}

func postgresDB(url string) (*DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || !strings.HasPrefix(url, "postgres") {
		// The parser's own message may quote the password.
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "The database must be a file, or a URL like postgres://user:password@host:5432/name. Check its form and its options.")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 5 * time.Second
	}
	pool := func(size int) *sql.DB {
		pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, sessionSettings)
			return err
		}))
		pool.SetMaxOpenConns(size)
		pool.SetMaxIdleConns(size)
		return pool
	}
	engine := &postgres{address: fmt.Sprintf("%s:%d/%s", config.Host, config.Port, config.Database)}
	return &DB{engine: engine, lockWait: LockWait, writer: pool(postgresWriters), reader: pool(postgresReaders)}, nil
}

func (p *postgres) String() string                                  { return p.address }
func (*postgres) name() string                                      { return "postgres" }
func (*postgres) lockOf(workspaceID string) string                  { return workspaceID }
func (*postgres) driverContext(ctx context.Context) context.Context { return ctx }

func (*postgres) readOptions() *sql.TxOptions {
	return &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
}

var (
	// Besides the list, these are hints to SQLite's planner.
	postgresWords = strings.NewReplacer(inList, " = ANY(?)", "+e.", "e.", " CROSS JOIN ", " JOIN ", " INDEXED BY tasks_by_entry", "")
	placeholder   = regexp.MustCompile(`\?\d*`)
	// Text is compared by its bytes, as paths and ids are in SQLite and in Go.
	postgresTypes = strings.NewReplacer("INTEGER PRIMARY KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		"INTEGER", "BIGINT", "TEXT", `TEXT COLLATE "C"`, " WITHOUT ROWID", "")
)

func (p *postgres) adapt(query string, args []any) (string, []any) {
	for i, arg := range args {
		if items, ok := arg.(list); ok {
			args = slices.Clone(args)
			args[i] = items.slice
		}
	}
	if known, ok := p.translated.Load(query); ok {
		return known.(string), args
	}
	count := 0
	translated := placeholder.ReplaceAllStringFunc(postgresWords.Replace(query), func(mark string) string {
		if count++; mark == "?" {
			return "$" + strconv.Itoa(count)
		}
		return "$" + mark[1:]
	})
	p.translated.Store(query, translated)
	return translated, args
}

func (*postgres) insertNumbered(tx *Tx, statement string, args []any) (int64, error) {
	return scalar[int64](tx, statement+" RETURNING number", args...)
}

// lock holds the workspace's row until the commit, so the feed's numbers become visible in order on every server.
func (*postgres) lock(tx *Tx) (version int, cursor int64, err error) {
	row, _, err := first(collect(tx, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
		"SELECT version, coalesce((SELECT change_cursor FROM workspaces WHERE id = ? FOR NO KEY UPDATE), 0) FROM schema_version", tx.workspace))
	return int(row[0]), row[1], err
}

// retry tries once: PostgreSQL does its own waiting.
func (*postgres) retry(_ context.Context, _ time.Time, attempt func() error) error { return attempt() }

func (*postgres) tidy(ctx context.Context, db *DB, done *Tx) {
	if done.changeCursor-done.firstCursor >= bulkChanges {
		// Tasks are left out: a plan made for a table that is known to be empty would outlast its filling.
		_, _ = db.writer.ExecContext(ctx, "ANALYZE entries, versions, places, nodes, changes, entry_terms") // else autovacuum will
	}
}

func (*postgres) schemaVersion(tx *Tx, forChange bool) (int, error) {
	if forChange {
		// Every write reads this table, so its lock waits for those under way and holds off the rest.
		err := tx.exec(`SELECT pg_advisory_xact_lock(hashtext('freshet ' || current_schema()));
			CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL); LOCK TABLE schema_version`)
		if err != nil {
			return 0, err
		}
	} else if exists, err := scalar[bool](tx, "SELECT to_regclass('schema_version') IS NOT NULL"); !exists {
		return 0, err
	}
	return scalar[int](tx, "SELECT version FROM schema_version")
}

func (*postgres) setSchemaVersion(tx *Tx, version int) error {
	return tx.exec(fmt.Sprintf("DELETE FROM schema_version; INSERT INTO schema_version VALUES (%d)", version))
}

// backUpBeforeMigrating copies each table to one beside it, which takes no privilege that migrating does not.
func (*postgres) backUpBeforeMigrating(tx *Tx, version int) error {
	tables, err := column[string](tx, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND NOT starts_with(tablename, 'backup_')")
	for i := 0; i < len(tables) && err == nil; i++ {
		backup := pgx.Identifier{fmt.Sprintf("backup_%d_%s", version, tables[i])}.Sanitize()
		err = tx.exec(fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s AS TABLE %s", backup, pgx.Identifier{tables[i]}.Sanitize()))
	}
	return err
}

func (p *postgres) explain(err error) error {
	advise := func(code knowledge.Code, advice string) error {
		return knowledge.Errorf(code, "The database at %s %s (%v)", p.address, advice, err)
	}
	const unreachable = "is not answering. Check that PostgreSQL is running there."
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		if isConnectionLost(err) {
			return advise(knowledge.Offline, unreachable)
		}
		return err
	}
	switch class := failure.Code[:2]; {
	case failure.Code == "55P03":
		return errBusy
	case failure.Code == "22021":
		return knowledge.Errorf(knowledge.InvalidArgs, "Some text has a NUL byte or invalid UTF-8. Remove it.")
	case failure.Code == "53100":
		return advise(knowledge.Internal, "is on a full disk, and nothing was changed. Free some space and try again.")
	case failure.Code == "25006":
		return advise(knowledge.Internal, "is read-only, and nothing was changed. Connect to the primary.")
	case class == "28" || class == "3D" || class == "3F" || failure.Code == "42501":
		return advise(knowledge.Internal, "cannot be used. Check the URL, and that the database exists and its user owns it.")
	case class == "08" || class == "57" || failure.Code == "53300" || failure.Code == "25P03":
		return advise(knowledge.Offline, unreachable)
	}
	return advise(knowledge.Internal, "failed.")
}

func isConnectionLost(err error) bool {
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || pgconn.SafeToRetry(err) ||
		slices.ContainsFunc([]error{driver.ErrBadConn, pgconn.ErrConnClosed, sql.ErrConnDone, io.EOF, io.ErrUnexpectedEOF}, func(lost error) bool { return errors.Is(err, lost) })
}
