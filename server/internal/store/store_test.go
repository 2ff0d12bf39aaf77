package store

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/search"
	. "freshet/server/internal/testkit"
)

func openAt(t *testing.T, file string) *DB {
	db := Must(Open(t.Context(), file))
	t.Cleanup(func() { OK(t, db.Close()) })
	OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "w"}))
	return db
}

func newDB(t *testing.T) *DB { return openAt(t, filepath.Join(t.TempDir(), "store.db")) }

func addEntry(id string) func(*Tx) error {
	return func(tx *Tx) error {
		fields := Must(knowledge.Fields{Kind: knowledge.Memory, Title: "Title", Content: "Text"}.Clean())
		return tx.AppendVersions(nil, knowledge.Version{EntryID: id, Number: 1, Action: knowledge.Create, Fields: fields})
	}
}

func countEntries(t *testing.T, db *DB, workspace string) (count int) {
	OK(t, db.Read(t.Context(), workspace, func(tx *Tx) error {
		count = len(Must(tx.Entries(EntryFilter{}, "", 0)))
		Equal(t, len(Must(tx.Search(search.Parse("text"), EntryFilter{}))), count)
		Equal(t, len(Must(tx.PlacesAt("/"))), count)
		return nil
	}))
	return count
}

// The driver ignores an option that it does not know, so each is read back.
func TestTheWriterIsDurable(t *testing.T) {
	OK(t, newDB(t).Write(t.Context(), "w", func(tx *Tx) error {
		for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "secure_delete": "1"} {
			Equal(t, Must(scalar[string](tx, "PRAGMA "+pragma)), want)
		}
		return nil
	}))
}

func TestAReadCannotWrite(t *testing.T) {
	db := newDB(t)
	Refused(t, db.Read(t.Context(), "w", addEntry("a")), knowledge.Internal, "readonly")
}

func TestAPathMayHoldURISyntax(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a #b %41 ı.db")
	OK(t, openAt(t, file).Write(t.Context(), "w", addEntry("a")))
	Equal(t, Must(os.Stat(file+"-wal")).Size() > 0, true)
}

func TestWorkspacesAreKeptApart(t *testing.T) {
	db := newDB(t)
	OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "other"}))
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	Equal(t, []int{countEntries(t, db, "w"), countEntries(t, db, "other")}, []int{1, 0})
	OK(t, db.Write(t.Context(), "other", addEntry("a")))
}

func TestTheSchemaAllowsOneOpenTaskAnEntry(t *testing.T) {
	db := newDB(t)
	flag := func(tx *Tx) error {
		return tx.SaveTask(knowledge.NewTask("a", knowledge.Report{Kind: knowledge.Drift}))
	}
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	OK(t, db.Write(t.Context(), "w", flag))
	Refused(t, db.Write(t.Context(), "w", flag), knowledge.Internal, "UNIQUE")
}

func TestAPanicWritesNothingAndFreesTheLock(t *testing.T) {
	db := newDB(t)
	func() {
		defer func() { Equal(t, recover(), "bug") }()
		_ = db.Write(t.Context(), "w", func(tx *Tx) error {
			OK(t, addEntry("a")(tx))
			panic("bug")
		})
	}()
	OK(t, db.Write(t.Context(), "w", addEntry("b")))
	Equal(t, countEntries(t, db, "w"), 1)
}

func TestAWriterWaitsCancellablyAndAReaderDoesNot(t *testing.T) {
	holder := newDB(t)
	waiter := openAt(t, holder.path)
	waited := make(chan error)
	OK(t, holder.Write(t.Context(), "w", func(*Tx) error {
		Equal(t, countEntries(t, waiter, "w"), 0)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		Equal(t, waiter.Write(ctx, "w", addEntry("a")), context.DeadlineExceeded)

		waiter.lockWait = 0
		Refused(t, waiter.Write(t.Context(), "w", addEntry("a")), knowledge.Busy, "Try again")
		waiter.lockWait = LockWait
		go func() { waited <- waiter.Write(t.Context(), "w", addEntry("a")) }()
		return nil
	}))
	OK(t, <-waited)
}

func TestAMigrationTakesABackupAndAnOlderBinaryThenKeepsOut(t *testing.T) {
	running := newDB(t)
	OK(t, running.Write(t.Context(), "w", addEntry("a")))
	newer := append(slices.Clone(migrations()), "CREATE TABLE later (x INTEGER)")
	OK(t, Must(fileDB(running.path).prepare(t.Context(), newer)).Close())

	Refused(t, running.Write(t.Context(), "w", addEntry("b")), knowledge.Internal, "newer Freshet")
	OK(t, running.Close())
	before := Must(os.ReadFile(running.path))
	_, err := Open(t.Context(), running.path)
	Refused(t, err, knowledge.Internal, "newer Freshet", "Update Freshet")
	Equal(t, Must(os.ReadFile(running.path)), before)

	backups := Must(filepath.Glob(running.path + ".*.backup"))
	Equal(t, countEntries(t, openAt(t, backups[0]), "w"), 1)
}

func TestADamagedFileIsLeftAsItIs(t *testing.T) {
	folder := NewFolder(t)
	folder.Write("store.db", "This is not a database, though it is long enough to be read as one.")
	_, err := Open(t.Context(), folder.Path("store.db"))
	Refused(t, err, knowledge.Internal, "is damaged", "backup")
	Contains(t, folder.Read("store.db"), "This is not a database")
}
