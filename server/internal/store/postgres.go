package store

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"freshet/server/internal/knowledge"
)

var postgresDialect = dialect{
	migrations: "migrations/postgres",
	inList:     " = ANY(?)",
	// The subquery hides the list's length from the planner, which would otherwise plan the query anew at each call.
	inTextList:   " = ANY(CAST((SELECT CAST(? AS text[])) AS text[]))",
	list:         func(slice any) any { return slice },
	noIndex:      "",
	joinInOrder:  " JOIN ",
	tasksByEntry: "tasks",
}

const postgresWriters = 4

// postgresReaders is few on a small machine, where PostgreSQL may share the cores. Reads then wait for a
// connection and not for a core, where they would slow each step of the one write that the others wait for.
func postgresReaders() int32 { return int32(min(max(4, 2*runtime.GOMAXPROCS(0)), 8)) }

// Every query has an index, and a plan that scans a table while it is small would be kept while an import fills it.
// Plans are not forced to be generic: such a plan takes every workspace for one of average size.
const plannerSettings = `SET enable_seqscan = off; SET jit = off; SET max_parallel_workers_per_gather = 0;`

// A server that dies without closing its connection must not keep a workspace locked.
var lockSettings = fmt.Sprintf(`SET lock_timeout = %d; SET idle_in_transaction_session_timeout = '30s';`, LockWait.Milliseconds())

const readerSettings = `SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`

// A writer must see what was committed while it waited for the lock. The search index's
// pending list is kept short: every search reads it whole, and the write that fills it must empty it.
const writerSettings = `SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED;
	SET gin_pending_list_limit = '64kB';
	SELECT set_config('synchronous_commit', 'on', FALSE) WHERE current_setting('synchronous_commit') = 'off'`

// postgres is the engine of a database that several servers may share.
type postgres struct {
	// address names the database in messages, without its password.
	address string
	// The pools are apart so that writers who wait for a lock cannot keep readers from a connection.
	writer, reader *pgxpool.Pool
}

func postgresDB(url string) (*DB, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || !strings.HasPrefix(url, "postgres") {
		// The parser's own message may quote the password.
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"The database must be a file, or a URL like postgres://user:password@host:5432/name. Check its form and its options.")
	}
	server := config.ConnConfig
	if server.ConnectTimeout == 0 {
		server.ConnectTimeout = 5 * time.Second
	}
	writer, err := newPostgresPool(config, writerSettings, postgresWriters)
	if err != nil {
		return nil, err
	}
	reader, err := newPostgresPool(config, readerSettings, postgresReaders())
	if err != nil {
		writer.Close()
		return nil, err
	}
	address := fmt.Sprintf("%s:%d/%s", server.Host, server.Port, server.Database)
	return newDB(&postgres{address: address, writer: writer, reader: reader}), nil
}

func newPostgresPool(shared *pgxpool.Config, settings string, size int32) (*pgxpool.Pool, error) {
	config := shared.Copy()
	config.MaxConns = size
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, plannerSettings+lockSettings+settings)
		return err
	}
	// A connection that died while idle, as in a restart or a failover, is replaced before it can fail a request.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return true }
	return pgxpool.NewWithConfig(context.Background(), config)
}

func (p *postgres) String() string                   { return p.address }
func (*postgres) dialect() *dialect                  { return &postgresDialect }
func (*postgres) lockName(workspaceID string) string { return workspaceID }
func (*postgres) exists() bool                       { return true }

func (p *postgres) close() error {
	p.reader.Close()
	p.writer.Close()
	return nil
}

// lock holds the workspace's row until the commit, so the feed's numbers become visible in order on every server.
func (*postgres) lock(tx *Tx) (version int, cursor int64, err error) {
	type state struct {
		version int
		cursor  int64
	}
	const query = `SELECT version, coalesce((SELECT change_cursor FROM workspaces WHERE id = ? FOR NO KEY UPDATE), 0) FROM schema_version`
	columns := func(s *state) []any { return []any{&s.version, &s.cursor} }
	locked, _, err := first(queryRows(tx, columns, query, tx.workspace))
	return locked.version, locked.cursor, err
}

// retryWhileBusy makes one attempt, since PostgreSQL waits for its locks itself.
func (*postgres) retryWhileBusy(_ context.Context, _ time.Time, attempt func() error) error {
	return attempt()
}

// afterWrite does after a bulk write what autovacuum would do a minute later, so that reads are quick at once.
func (p *postgres) afterWrite(ctx context.Context, written *Tx) {
	if written.isBulk() {
		// Tasks are left out: a plan made for a table that is known to be empty would outlast its filling.
		_, _ = p.writer.Exec(ctx, "VACUUM (ANALYZE, SKIP_LOCKED) entries, versions, places, nodes, changes, entry_terms")
	}
}

func (*postgres) storedVersion(tx *Tx) (int, error) {
	exists, err := queryValue[bool](tx, "SELECT to_regclass('schema_version') IS NOT NULL")
	if err != nil || !exists {
		return 0, err
	}
	return queryValue[int](tx, "SELECT version FROM schema_version")
}

func (*postgres) setStoredVersion(tx *Tx, version int) error {
	return tx.exec(fmt.Sprintf("DELETE FROM schema_version; INSERT INTO schema_version VALUES (%d)", version))
}

// lockSchema locks a table that every write reads, so it waits for those under way and holds off the rest.
func (*postgres) lockSchema(tx *Tx) error {
	return tx.exec(`SELECT pg_advisory_xact_lock(hashtext('freshet ' || current_schema()));
		CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL);
		LOCK TABLE schema_version`)
}
