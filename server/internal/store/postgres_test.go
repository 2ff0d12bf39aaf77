package store

import (
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// namedDB is a database whose connections can be told from those of other tests.
func namedDB(t *testing.T) (db, observer *DB, name string) {
	PostgresOnly(t)
	location, name := NewDatabase(t), knowledge.NewID()
	return openAt(t, location+"&application_name="+name), openAt(t, location), name
}

func TestAFinishedReadLetsGoOfItsSnapshot(t *testing.T) {
	db, observer, name := namedDB(t)
	Equal(t, countEntries(t, db, "w"), 0)
	const inTransaction = "SELECT count(*) FROM pg_stat_activity WHERE application_name = ? AND state <> 'idle'"
	Equal(t, readValue[int](t, observer, inTransaction, name), 0)
}

func TestConnectionsThatDiedWhileIdleAreReplacedUnnoticed(t *testing.T) {
	db, observer, name := namedDB(t)
	endConnections := func() {
		const terminate = "SELECT bool_and(pg_terminate_backend(pid, 20000)) FROM pg_stat_activity WHERE application_name = ?"
		Equal(t, readValue[bool](t, observer, terminate, name), true)
	}
	endConnections()
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	Equal(t, countEntries(t, db, "w"), 1)
	endConnections()
	OK(t, db.Read(t.Context(), "w", func(tx *Tx) error {
		_, _, err := tx.Entry("a")
		return err
	}))

	attempts := 0
	Refused(t, db.Write(t.Context(), "w", func(tx *Tx) error {
		attempts++
		endConnections()
		return tx.AppendChange(knowledge.Change{})
	}), knowledge.Offline, "not answering")
	Equal(t, attempts, 1)
}

func TestAFailedStatementFailsTheWriteThoughItsErrorIsDropped(t *testing.T) {
	db, _, _ := namedDB(t)
	err := db.Write(t.Context(), "w", func(tx *Tx) error {
		OK(t, addEntry("a")(tx))
		_, _ = queryValue[int](tx, "SELECT 1 / ?", 0)
		return nil
	})
	Refused(t, err, knowledge.Internal, "aborted")
	Equal(t, countEntries(t, db, "w"), 0)
}

// rowsRead grows by the rows that a transaction reads, which tell a wrong plan more surely than time does.
func rowsRead(tx *Tx) int {
	const query = `SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
		WHERE relnamespace = CAST(current_schema() AS regnamespace)`
	return Must(queryValue[int](tx, query))
}

func TestFillingTablesKnownToBeEmptyReadsFewRows(t *testing.T) {
	db, _, _ := namedDB(t)
	Must(db.engine.(*postgres).writer.Exec(t.Context(), "VACUUM ANALYZE entries, versions, tasks, requests"))
	fill := func(tx *Tx, entries int) {
		for range entries {
			id := knowledge.NewID()
			OK(t, addEntry(id)(tx))
			OK(t, flagEntry(id)(tx))
			Equal(t, len(Must(tx.TaskSummaries([]string{id}))), 1)
			Equal(t, Must(tx.RememberedResult(id)), "")
			OK(t, tx.RememberResult(id, id, time.Now()))
		}
	}
	OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
		return tx.Batch(func() error {
			fill(tx, 1000)
			before := rowsRead(tx)
			fill(tx, 10)
			if read := rowsRead(tx) - before; read > 500 {
				t.Errorf("%d rows were read to write ten more entries", read)
			}
			return nil
		})
	}))
}

func TestAPageOfALargeWorkspaceAmongSmallOnesReadsFewRows(t *testing.T) {
	db, _, _ := namedDB(t)
	runUnlocked(t, db, `
		INSERT INTO workspaces (id, name, home_folder, created_at) SELECT n, '', '', 0 FROM generate_series(1, 100) n;
		INSERT INTO entries (workspace_id, id, kind, node_path, title_key, version, archived)
			SELECT CASE WHEN n > 800 THEN 'w' ELSE CAST(n % 100 + 1 AS text) END,
				md5(CAST(n AS text)), 'rule', '/' || n % 1000, '', 1, FALSE
			FROM generate_series(1, 10000) n;
		INSERT INTO versions SELECT workspace_id, id, 1, id, 'create', FALSE, '', '', '', '', '', 0, 0, NULL,
			id, '/', '[]', '[]', '', '', '', repeat('x', 300) FROM entries;
		ANALYZE entries, versions`)
	OK(t, db.Read(t.Context(), "w", func(tx *Tx) error {
		// PostgreSQL may change its plan after five runs.
		for range 8 {
			before := rowsRead(tx)
			Equal(t, len(Must(tx.Entries(EntryFilter{}, "", 20))), 20)
			if read := rowsRead(tx) - before; read > 200 {
				t.Fatalf("%d rows were read for a page of 20", read)
			}
		}
		return nil
	}))
}
