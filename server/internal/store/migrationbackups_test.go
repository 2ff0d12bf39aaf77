package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// upgraded makes a database in an earlier format, with the live entries "kept" and "secret", and migrates it.
func upgraded(t *testing.T, format int) (db *DB, location string) {
	location = NewDatabase(t)
	old := Must(connect(location))
	Must(old.prepare(t.Context(), migrations(old.engine)[:format]))
	runUnlocked(t, old, "INSERT INTO workspaces (id, name, home_folder, created_at) VALUES ('w', '', '', 0)")
	OK(t, old.Write(t.Context(), "w", func(tx *Tx) error {
		fields := Must(knowledge.Fields{Kind: knowledge.Memory, Title: "quince", Content: "Text of quince", NodePath: "/quince"}.Clean())
		OK(t, tx.AppendVersions(nil, knowledge.Version{EntryID: "secret", Number: 1, Action: knowledge.Create, Fields: fields}))
		OK(t, tx.KeepResult("request", "secret says quince"))
		OK(t, tx.exec(`INSERT INTO tasks (workspace_id, id, entry_id, status, kind, reason, flagged_by, flagged_version, created_at,
				reports, findings, claimed_by, lease_ends_at, claim_token, holder_key, former_holders, base_version, last_report_read,
				note, closed_by, closed_at, closed_by_version)
			VALUES ('w', 'task', 'secret', 'pending', 'drift', 'quince', '{}', 1, 0, '[]', '[]', '', 0, '', '', '[]', 0, 0, '', '', 0, 0)`))
		if format >= formatWithOpenTasks {
			tx.openTaskDelta++
		}
		return addEntry("kept")(tx)
	}))
	OK(t, old.Close())
	return openAt(t, location), location
}

func purgeSecret(tx *Tx) error {
	entry, _, err := tx.Entry("secret")
	if err != nil {
		return err
	}
	deletion := knowledge.Version{EntryID: entry.ID, Number: 2, Action: knowledge.Delete, Fields: entry.Fields, Archived: true}
	if err := tx.AppendVersions(&entry, deletion); err != nil {
		return err
	}
	return tx.Purge(knowledge.Tombstone{EntryID: entry.ID})
}

// backedUp returns all that the backup of a format holds: the bytes of its files, or the rows of its tables.
func backedUp(t *testing.T, db *DB, location string, format int) string {
	var all bytes.Buffer
	if !OnPostgres() {
		for _, file := range Must(filepath.Glob(location + ".format-*")) {
			all.Write(Must(os.ReadFile(file)))
		}
		return all.String()
	}
	OK(t, db.Read(t.Context(), "", func(tx *Tx) error {
		const tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND starts_with(tablename, ?)"
		for _, table := range Must(queryColumn[string](tx, tables, fmt.Sprint("backup_", format))) {
			fmt.Fprintln(&all, Must(queryColumn[string](tx, "SELECT CAST(t AS text) FROM "+table+" t")))
		}
		return nil
	}))
	return all.String()
}

func TestAPurgeReachesTheBackupOfEachEarlierFormat(t *testing.T) {
	for format := 1; format < schemaVersion; format++ {
		db, location := upgraded(t, format)
		Equal(t, strings.Contains(backedUp(t, db, location, format), "quince"), true)
		OK(t, db.Write(t.Context(), "w", purgeSecret))
		Equal(t, strings.Contains(backedUp(t, db, location, format), "quince"), false)

		// The rest is still fit to go back to.
		if OnPostgres() {
			Equal(t, readValue[string](t, db, "SELECT entry_id FROM "+backupTable(format, "versions")), "kept")
			Equal(t, readValue[int](t, db, "SELECT total FROM "+backupTable(format, "nodes")), 1)
			continue
		}
		file := fmt.Sprintf("%s.format-%d.backup", location, format)
		backup := fileDB(file)
		Equal(t, readValue[int](t, backup, "PRAGMA user_version"), format)
		OK(t, backup.Close())
		backup = openAt(t, file)
		OK(t, backup.CheckIntegrity(t.Context()))
		Equal(t, countEntries(t, backup, "w"), 1)
		Equal(t, readValue[int](t, backup, "SELECT open_tasks FROM workspaces"), 0)
	}
}

func TestAPurgeThatCannotReachABackupIsNotMade(t *testing.T) {
	SQLiteOnly(t)
	db, location := upgraded(t, 4)
	backup := location + ".format-4.backup"
	OK(t, os.WriteFile(backup, []byte("This is no database any more, and it may still say quince."), 0o600))
	Refused(t, db.Write(t.Context(), "w", purgeSecret), knowledge.Conflict, "Nothing was purged", filepath.Base(backup))
	Equal(t, readValue[int](t, db, "SELECT count(*) FROM entries"), 2)
	OK(t, os.Remove(backup))
	OK(t, db.Write(t.Context(), "w", purgeSecret))
}

func TestAPurgeGoesOnWithoutTheBackupTablesThatWereDropped(t *testing.T) {
	PostgresOnly(t)
	db, location := upgraded(t, 4)
	runUnlocked(t, db, "DROP TABLE backup_4_versions, backup_4_tasks, backup_4_places")
	OK(t, db.Write(t.Context(), "w", purgeSecret))
	Equal(t, strings.Contains(backedUp(t, db, location, 4), "quince"), false)
}
