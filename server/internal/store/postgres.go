package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"freshet/server/internal/knowledge"
)

const postgresWriters = 4

// postgresReaders is few on a small machine, where PostgreSQL may share the cores. Reads then wait for a
// connection and not for a core, where they would slow each step of the one write that the others wait for.
func postgresReaders() int32 { return int32(min(max(4, 2*runtime.GOMAXPROCS(0)), 8)) }

// Every query has an index, and a plan that scans a table while it is small would be kept while an import fills it.
// Plans are not forced to be generic: such a plan takes every workspace for one of average size.
const commonSettings = `SET enable_seqscan = off; SET jit = off; SET max_parallel_workers_per_gather = 0;`

// A server that dies without closing its connection must not keep a workspace locked.
var lockSettings = fmt.Sprintf(`SET lock_timeout = %d; SET idle_in_transaction_session_timeout = '30s';`, LockWait.Milliseconds())

var (
	readerSettings = commonSettings + lockSettings + `SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`
	// A writer must see what was committed while it waited for the lock. The search index's
	// pending list is kept short: every search reads it whole, and the write that fills it must empty it.
	writerSettings = commonSettings + lockSettings + `SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED;
		SET gin_pending_list_limit = '64kB';
		SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`
)

// postgres is the engine of a database that several servers may share.
type postgres struct {
	// address names the database in messages, without its password.
	address        string
	writer, reader *postgresPool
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
	return newDB(&postgres{
		address: fmt.Sprintf("%s:%d/%s", config.Host, config.Port, config.Database),
		writer:  newPostgresPool(config, writerSettings, postgresWriters), reader: newPostgresPool(config, readerSettings, postgresReaders()),
	}), nil
}

func (p *postgres) String() string                 { return p.address }
func (*postgres) lockOf(workspaceID string) string { return workspaceID }
func (*postgres) isUnmade() bool                   { return false }

func (p *postgres) close() error {
	p.reader.Close()
	p.writer.Close()
	return nil
}

// lock holds the workspace's row until the commit, so the feed's numbers become visible in order on every server.
func (*postgres) lock(tx *Tx) (version int, cursor int64, err error) {
	row, _, err := first(collect(tx, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
		"SELECT version, coalesce((SELECT change_cursor FROM workspaces WHERE id = ? FOR NO KEY UPDATE), 0) FROM schema_version", tx.workspace))
	return int(row[0]), row[1], err
}

// retry leaves the waiting for locks to PostgreSQL. It tries again only on finding that its connections died while idle, as in a restart.
func (p *postgres) retry(_ context.Context, _ time.Time, attempt func() error) error {
	err := attempt()
	if !errors.Is(err, errDiedIdle) {
		return err
	}
	p.reader.Reset()
	p.writer.Reset()
	return attempt()
}

// tidy does after a bulk write what autovacuum would do a minute later, so that reads are quick at once.
func (p *postgres) tidy(ctx context.Context, done *Tx) {
	if !done.isBulk() {
		return
	}
	if conn, err := p.writer.Acquire(ctx); err == nil {
		defer endAndRelease(conn, "ROLLBACK")
		// Tasks are left out: a plan made for a table that is known to be empty would outlast its filling.
		_, _ = conn.Value().Exec(ctx, "VACUUM (ANALYZE, SKIP_LOCKED) entries, versions, places, nodes, changes, entry_terms")
	}
}

func (*postgres) migration(name, shared string) string {
	return postgresTypes.Replace(shared + ownMigration("postgres", name))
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
	if isUnreachable(err) {
		return advise(knowledge.Offline, "is not answering. Check that PostgreSQL is running there.")
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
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
	}
	return advise(knowledge.Internal, "failed.")
}

func isUnreachable(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		class := failure.Code[:2]
		return class == "08" || class == "57" || failure.Code == "53300" || failure.Code == "25P03"
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	_, broken := errors.AsType[*net.OpError](err)
	return refused || broken || pgconn.SafeToRetry(err) ||
		slices.ContainsFunc([]error{pgconn.ErrConnClosed, io.EOF, io.ErrUnexpectedEOF}, func(lost error) bool { return errors.Is(err, lost) })
}
