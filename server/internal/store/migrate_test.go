package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// oldRows fit formats 2 and 3. Each entry but the plain one has a task, whose status is the entry's id.
const oldRows = `
	INSERT INTO workspaces (id, name, home_folder, created_at) VALUES ('w', '', '', 0), ('other', '', '', 0);
	INSERT INTO entries (workspace_id, id, kind, node_path, title_key, version, archived) VALUES
		('w', 'pending', 'rule', '/', '', 1, FALSE),
		('w', 'rejected', 'rule', '/', '', 1, FALSE),
		('other', 'plain', 'rule', '/', '', 1, FALSE);
	INSERT INTO versions
		SELECT workspace_id, id, 1, id, 'create', FALSE, '', '', '', '', '', 0, 0, NULL, id, '/', '[]', '[]', '', '', '', '' FROM entries;
	INSERT INTO tasks (workspace_id, id, entry_id, status, kind, reason, flagged_by, flagged_version, created_at, reports, findings,
			claimed_by, lease_ends_at, claim_token, holder_key, former_holders, base_version, last_report_read,
			note, closed_by, closed_at, closed_by_version)
		SELECT 'w', id, id, id, 'drift', '', '{}', 1, 0, '[]', '[]', '', 0, '', '', '[]', 0, 0, '', '', 0, 0
		FROM entries WHERE workspace_id = 'w';`

func TestTasksInEarlierFormatsAreCountedAndStillWarn(t *testing.T) {
	const summaries = "UPDATE workspaces SET open_tasks = 1 WHERE id = 'w'; UPDATE entries SET has_tasks = TRUE WHERE workspace_id = 'w'"
	for format, script := range map[int]string{2: oldRows, 3: oldRows + summaries} {
		location := NewDatabase(t)
		old := Must(connect(location))
		Must(old.prepare(t.Context(), migrations(old.engine)[:format]))
		runUnlocked(t, old, script)
		OK(t, old.Close())

		db := openAt(t, location)
		for workspace, want := range map[string][]int{"w": {2, 2, 1}, "other": {1, 0, 0}} {
			OK(t, db.Read(t.Context(), workspace, func(tx *Tx) error {
				ids := []string{"pending", "rejected", "plain"}
				entries := Must(tx.EntriesByID(ids, WithContent))
				Equal(t, []int{len(entries), len(Must(tx.TaskSummaries(ids))), Must(tx.CountOpenTasks())}, want)
				return nil
			}))
		}
		OK(t, db.Write(t.Context(), "w", addEntry("new")))
	}
}

func TestEachEngineHasEveryStep(t *testing.T) {
	Equal(t, len(migrations(&sqlite{})), schemaVersion)
	Equal(t, len(migrations(&postgres{})), schemaVersion)
}

func TestTheEnginesHaveTheSameColumns(t *testing.T) {
	PostgresOnly(t)
	columns := func(db *DB, query string) (names []string) {
		OK(t, db.ReadOne(t.Context(), "", func(tx *Tx) (err error) {
			names, err = queryColumn[string](tx, query)
			return err
		}))
		return names
	}
	// The search index and the schema's version are kept in each engine's own way.
	onSQLite := columns(openAt(t, filepath.Join(t.TempDir(), "reference.db")), `SELECT t.name || '.' || c.name
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'entry_terms%' ORDER BY 1`)
	onPostgres := columns(emptyDB(t), `SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = current_schema() AND table_name NOT IN ('entry_terms', 'term_totals', 'schema_version') ORDER BY 1`)
	Equal(t, len(onSQLite) > 0, true)
	Equal(t, onPostgres, onSQLite)
}

func TestAMigrationTakesABackupAndAnOlderBinaryThenKeepsOut(t *testing.T) {
	location := NewDatabase(t)
	running := openAt(t, location)
	OK(t, running.Write(t.Context(), "w", addEntry("a")))
	newer := append(migrations(running.engine), "DELETE FROM entries")
	OK(t, Must(Must(connect(location)).prepare(t.Context(), newer)).Close())

	Refused(t, running.Write(t.Context(), "w", addEntry("b")), knowledge.Internal, "newer Freshet")
	Refused(t, running.Ping(t.Context()), knowledge.Internal, "newer Freshet")
	_, err := Open(t.Context(), location)
	Refused(t, err, knowledge.Internal, "newer Freshet", "Update Freshet")
	if OnPostgres() {
		Equal(t, readValue[string](t, running, fmt.Sprintf("SELECT id FROM backup_%d_entries", schemaVersion)), "a")
		return
	}
	OK(t, running.Close())
	before := Must(os.ReadFile(location))
	_, err = Open(t.Context(), location)
	Refused(t, err, knowledge.Internal, "left untouched")
	Equal(t, Must(os.ReadFile(location)), before)
	Equal(t, countEntries(t, openAt(t, Must(filepath.Glob(location + ".*.backup"))[0]), "w"), 1)
}

func TestManyOpenANewDatabaseAtOnce(t *testing.T) {
	location, opened := NewDatabase(t), make(chan error)
	for range 8 {
		go func() {
			db, err := Open(t.Context(), location)
			if err == nil {
				err = errors.Join(db.Ping(t.Context()), db.Close())
			}
			opened <- err
		}()
	}
	for range 8 {
		OK(t, <-opened)
	}
}

func TestAskingForADatabaseMakesNone(t *testing.T) {
	location := NewDatabase(t)
	for range 2 {
		Equal(t, Must(IsDatabase(t.Context(), location)), false)
	}
	OK(t, Must(Open(t.Context(), location)).Close())
	Equal(t, Must(IsDatabase(t.Context(), location)), true)
}
