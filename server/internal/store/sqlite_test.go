package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/search"
)

func TestWritesAfterAnImportLeaveItsPartOfTheSearchIndexAlone(t *testing.T) {
	SQLiteOnly(t)
	db := emptyDB(t)
	OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "other"}))
	OK(t, db.Write(t.Context(), "other", addEntry("a")))
	// This gives the index a segment for the import's to be merged with, as a larger import would by itself.
	OK(t, db.Write(t.Context(), "w", addEntry("earlier")))
	OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
		for i := range bulkChanges {
			OK(t, addEntry(fmt.Sprint(i))(tx))
			OK(t, tx.AppendChange(knowledge.Change{}))
		}
		return nil
	}))
	const largest = `SELECT level || ' ' || start_block || ' ' || end_block FROM entry_terms_segdir
		ORDER BY leaves_end_block - start_block DESC LIMIT 1`
	imported := readValue[string](t, db, largest)
	const edits = 40
	for i := range edits {
		OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
			entry, _, _ := tx.Entry(fmt.Sprint(i))
			edited := entry.Fields
			edited.Content = "Mended"
			return tx.AppendVersions(&entry, knowledge.Version{EntryID: entry.ID, Number: 2, Fields: edited})
		}))
	}
	Equal(t, readValue[string](t, db, largest), imported)
	OK(t, db.CheckIntegrity(t.Context()))
	OK(t, db.Read(t.Context(), "w", func(tx *Tx) error {
		found := func(word string) int { return len(Must(tx.Search(search.Parse(word), EntryFilter{}))) }
		Equal(t, []int{found("text"), found("mended")}, []int{1 + bulkChanges - edits, edits})
		return nil
	}))
	Equal(t, countEntries(t, db, "other"), 1)
}

func TestAPathMayHoldURISyntax(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a #b %41 ı.db")
	OK(t, openAt(t, file).Write(t.Context(), "w", addEntry("a")))
	Equal(t, Must(os.Stat(file+"-wal")).Size() > 0, true)
}

func TestADamagedFileIsLeftAsItIs(t *testing.T) {
	folder := NewFolder(t)
	folder.Write("store.db", "This is not a database, though it is long enough to be read as one.")
	_, err := Open(t.Context(), folder.Path("store.db"))
	Refused(t, err, knowledge.Internal, "is damaged", "backup")
	Contains(t, folder.Read("store.db"), "This is not a database")
}

func TestAFullDiskChangesNothingAndTheStoreWorksOnceThereIsRoom(t *testing.T) {
	SQLiteOnly(t)
	db := emptyDB(t)
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	fill := func(tx *Tx) error {
		for i := range 200 {
			if err := addEntry(fmt.Sprint(i))(tx); err != nil {
				return err
			}
		}
		return nil
	}
	// SQLite answers this limit as it does a disk with no room.
	runUnlocked(t, db, "PRAGMA max_page_count = 1")
	Refused(t, db.Write(t.Context(), "w", fill), knowledge.Internal, "full disk", "Free some space")
	Equal(t, countEntries(t, db, "w"), 1)
	runUnlocked(t, db, "PRAGMA max_page_count = 100000")
	OK(t, db.Write(t.Context(), "w", fill))
	OK(t, db.CheckIntegrity(t.Context()))
}

func TestTaskSummariesAreFoundByEntryAndNotAmongAllTasks(t *testing.T) {
	SQLiteOnly(t)
	OK(t, emptyDB(t).Read(t.Context(), "w", func(tx *Tx) error {
		step := func(detail *string) []any { return []any{new(int), new(int), new(int), detail} }
		plan := Must(queryRows(tx, step, "EXPLAIN QUERY PLAN "+taskSummariesQuery(tx.dialect), "w", "[]"))
		Contains(t, plan[0], "SEARCH tasks", "entry_id=?")
		return nil
	}))
}
