package testkit

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"

	"freshet/server/internal/knowledge"
)

// postgresURL is set when `npm test` runs the suites a second time, on a server that it has started.
func postgresURL() string { return os.Getenv("FRESHET_TEST_POSTGRES") }

// NewDatabase returns the location of an empty database: a SQLite file, or a schema in PostgreSQL.
func NewDatabase(t testing.TB) string {
	if postgresURL() == "" {
		return filepath.Join(t.TempDir(), "store.db")
	}
	run := func(statement string) {
		conn := Must(pgx.Connect(context.Background(), postgresURL()))
		_, err := conn.Exec(context.Background(), statement)
		OK(t, err)
		OK(t, conn.Close(context.Background()))
	}
	schema := "test_" + knowledge.NewID()
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	return postgresURL() + "&search_path=" + schema
}

// OnPostgres reports whether this run is the one on PostgreSQL.
func OnPostgres() bool { return postgresURL() != "" }

// SQLiteOnly skips a test of SQLite's files in the run on PostgreSQL.
func SQLiteOnly(t testing.TB) {
	if OnPostgres() {
		t.Skip("this is about SQLite")
	}
}

// PostgresOnly skips a test of PostgreSQL's ways in the run on SQLite.
func PostgresOnly(t testing.TB) {
	if !OnPostgres() {
		t.Skip("this is about PostgreSQL")
	}
}
