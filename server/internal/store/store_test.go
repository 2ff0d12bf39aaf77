package store

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/text/search"
)

func openAt(t *testing.T, file string) *DB {
	db := Must(Open(t.Context(), file))
	t.Cleanup(func() { OK(t, db.Close()) })
	OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "w"}))
	return db
}

func emptyDB(t *testing.T) *DB { return openAt(t, NewDatabase(t)) }

func addEntry(id string) func(*Tx) error {
	return func(tx *Tx) error {
		fields := Must(knowledge.Fields{Kind: knowledge.Memory, Title: "Title", Content: "Text"}.Clean())
		return tx.AppendVersions(nil, knowledge.Version{EntryID: id, Number: 1, Action: knowledge.Create, Fields: fields})
	}
}

func flagEntry(id string) func(*Tx) error {
	return func(tx *Tx) error { return tx.SaveTask(knowledge.NewTask(id, knowledge.Report{Kind: knowledge.Drift})) }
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

// runUnlocked runs a script on the connection that the next write will take.
func runUnlocked(t *testing.T, db *DB, script string) {
	OK(t, db.transact(t.Context(), readWrite, "", func(tx *Tx) error { return tx.exec(script) }))
}

func readValue[T any](t *testing.T, db *DB, query string, args ...any) (value T) {
	OK(t, db.ReadOne(t.Context(), "", func(tx *Tx) (err error) {
		value, err = queryValue[T](tx, query, args...)
		return err
	}))
	return value
}

// The driver ignores an option that it does not know, so each is read back.
func TestTheWriterIsDurable(t *testing.T) {
	OK(t, emptyDB(t).Write(t.Context(), "w", func(tx *Tx) error {
		show := "PRAGMA "
		settings := map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1", "secure_delete": "1"}
		if OnPostgres() {
			show = "SHOW "
			settings = map[string]string{"synchronous_commit": "on", "lock_timeout": "45s", "idle_in_transaction_session_timeout": "30s"}
		}
		for name, want := range settings {
			Equal(t, Must(queryValue[string](tx, show+name)), want)
		}
		return nil
	}))
}

func TestAReadCannotWrite(t *testing.T) {
	db := emptyDB(t)
	Refused(t, db.Read(t.Context(), "w", addEntry("a")), knowledge.Internal, "nothing was changed")
}

func TestAReadHasOneSnapshotAndTheNextHasANewOne(t *testing.T) {
	db := emptyDB(t)
	for count := range 10 {
		OK(t, db.Read(t.Context(), "w", func(tx *Tx) error {
			Equal(t, len(Must(tx.PlacesAt("/"))), count)
			OK(t, db.Write(t.Context(), "w", addEntry(fmt.Sprint(count))))
			Equal(t, len(Must(tx.PlacesAt("/"))), count)
			return nil
		}))
		if count%2 == 0 {
			Equal(t, readValue[int](t, db, "SELECT count(*) FROM entries"), count+1)
		}
	}
}

func TestAWriteSeesTheTaskThatItGaveAnEntry(t *testing.T) {
	db := emptyDB(t)
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
		Equal(t, len(Must(tx.EntriesByID([]string{"a"}, WithContent))), 1)
		OK(t, flagEntry("a")(tx))
		_, found, err := tx.OpenTaskOf("a", time.Now())
		Equal(t, []any{found, len(Must(tx.TaskSummaries([]string{"a"}))), Must(tx.CountOpenTasks())}, []any{true, 1, 1})
		return err
	}))
}

func TestWorkspacesAreKeptApart(t *testing.T) {
	db := emptyDB(t)
	OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "other"}))
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	Equal(t, []int{countEntries(t, db, "w"), countEntries(t, db, "other")}, []int{1, 0})
	OK(t, db.Write(t.Context(), "other", addEntry("a")))
}

func TestTheSchemaAllowsOneOpenTaskAnEntry(t *testing.T) {
	db := emptyDB(t)
	flag := flagEntry("a")
	OK(t, db.Write(t.Context(), "w", addEntry("a")))
	OK(t, db.Write(t.Context(), "w", flag))
	Contains(t, strings.ToLower(db.Write(t.Context(), "w", flag).Error()), "unique constraint")
}

func TestAPanicWritesNothingAndFreesTheLock(t *testing.T) {
	db := emptyDB(t)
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

// refusalCounter counts the attempts that SQLite refuses because another writer has the lock.
type refusalCounter struct {
	engine
	refusals atomic.Int32
}

func (c *refusalCounter) retryWhileBusy(ctx context.Context, deadline time.Time, attempt func() error) error {
	return c.engine.retryWhileBusy(ctx, deadline, func() error {
		err := attempt()
		if isBusy(err) {
			c.refusals.Add(1)
		}
		return err
	})
}

// writeBehind starts a write as another process would, and returns once it is waiting for the holder's lock.
func writeBehind(ctx context.Context, t *testing.T, holder *Tx, waiter *DB, work func(*Tx) error) <-chan error {
	counter := &refusalCounter{engine: waiter.engine}
	isWaiting := func() bool {
		if OnPostgres() {
			return Must(queryValue[bool](holder, "SELECT count(*) > 0 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"))
		}
		return counter.refusals.Load() > 0
	}
	ended := make(chan error, 1)
	go func() { ended <- newDB(counter).Write(ctx, "w", work) }()
	for !isWaiting() {
		select {
		case err := <-ended:
			t.Fatalf("the write did not wait for the lock, and returned %v", err)
		case <-time.After(time.Millisecond):
		}
	}
	return ended
}

func TestAWriterWaitsCancellablyAndAReaderDoesNot(t *testing.T) {
	location := NewDatabase(t)
	holder, waiter := openAt(t, location), openAt(t, location)
	OK(t, holder.Write(t.Context(), "w", func(tx *Tx) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := writeBehind(ctx, t, tx, waiter, addEntry("a"))
		Equal(t, countEntries(t, waiter, "w"), 0)
		cancel()
		Equal(t, <-ended, context.Canceled)
		return nil
	}))
	OK(t, waiter.Write(t.Context(), "w", addEntry("b")))
	Equal(t, countEntries(t, waiter, "w"), 1)
}

func TestAWriterThatHasWaitedTooLongSaysSo(t *testing.T) {
	location := NewDatabase(t)
	holder, waiter := openAt(t, location), openAt(t, location)
	OK(t, holder.Write(t.Context(), "w", func(*Tx) error {
		// The lock is held until the waiter gives up, however long that takes.
		if OnPostgres() {
			runUnlocked(t, waiter, "SET lock_timeout = 1")
		} else {
			waiter.lockWait = time.Millisecond
		}
		Refused(t, waiter.Write(t.Context(), "w", addEntry("a")), knowledge.Busy, "Try again")
		return nil
	}))
}

func TestTheFeedSkipsNoChangeThatCommitsLate(t *testing.T) {
	location := NewDatabase(t)
	slow, quick := openAt(t, location), openAt(t, location)
	change := func(id string) func(*Tx) error {
		return func(tx *Tx) error { return tx.AppendChange(knowledge.Change{EntryID: id}) }
	}
	feed := func() (ids []string) {
		OK(t, quick.Read(t.Context(), "w", func(tx *Tx) error {
			for _, c := range Must(tx.ChangesAfter(0, 0)) {
				ids = append(ids, fmt.Sprint(c.Cursor, c.EntryID))
			}
			return nil
		}))
		return ids
	}
	var ended <-chan error
	OK(t, slow.Write(t.Context(), "w", func(tx *Tx) error {
		OK(t, change("slow")(tx))
		// If a later change could commit now, a reader's cursor would pass over this one.
		ended = writeBehind(t.Context(), t, tx, quick, change("quick"))
		Equal(t, feed(), nil)
		return nil
	}))
	OK(t, <-ended)
	Equal(t, feed(), []string{"1slow", "2quick"})
}

func TestScoresAreThoseOfSQLite(t *testing.T) {
	texts := []string{
		"Retry the GitHub hook", "git hub retries, retry retry", "Hub of hooks and more hooks", "用户登录 getUserId", "user id of the git user",
	}
	scores := func(db *DB) (all [][]Hit) {
		OK(t, db.CreateWorkspace(t.Context(), Workspace{ID: "w"}))
		OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
			for i, text := range texts {
				path := []knowledge.Path{"/even", "/odd"}[i%2]
				fields := knowledge.Fields{Kind: knowledge.Memory, NodePath: path, Title: texts[(i+1)%len(texts)], Content: text}
				OK(t, tx.AppendVersions(nil, knowledge.Version{EntryID: fmt.Sprint(i), Number: 1, Fields: fields}))
			}
			gone, _, _ := tx.Entry("0")
			return tx.AppendVersions(&gone, knowledge.Version{EntryID: "0", Number: 2, Fields: gone.Fields, Archived: true})
		}))
		OK(t, db.Read(t.Context(), "w", func(tx *Tx) error {
			for _, query := range []string{"retry ", "git user ", "GitHub hook ", "userId git ", "用 ", "登录 ", "git retryin", "getUserIdi"} {
				words := search.ParseTyped(query, true)
				withEveryWord := Must(tx.Search(words, EntryFilter{}))
				Equal(t, len(withEveryWord) > 0, true)
				all = append(all, withEveryWord, Must(tx.SearchAny(words, EntryFilter{})))
				all = append(all, Must(tx.Search(words, EntryFilter{Path: "/odd"})))
			}
			return nil
		}))
		return all
	}
	Equal(t, scores(emptyDB(t)), scores(openAt(t, filepath.Join(t.TempDir(), "reference.db"))))
}

func TestABatchSeesItsOwnWritesAndFailsWhole(t *testing.T) {
	db := emptyDB(t)
	const entries = 300 // more statements than one round trip takes
	OK(t, db.Write(t.Context(), "w", func(tx *Tx) error {
		return tx.Batch(func() error {
			for i := range entries {
				OK(t, addEntry(fmt.Sprint(i))(tx))
			}
			Equal(t, len(Must(tx.PlacesAt("/"))), entries)
			for range 2 * entries {
				OK(t, tx.AppendChange(knowledge.Change{}))
			}
			return nil
		})
	}))
	Equal(t, readValue[int](t, db, "SELECT count(*) FROM changes"), 2*entries)

	err := db.Write(t.Context(), "w", func(tx *Tx) error {
		return tx.Batch(func() error {
			OK(t, addEntry("last")(tx))
			return flagEntry("missing")(tx)
		})
	})
	Refused(t, err, knowledge.Internal)
	Contains(t, strings.ToLower(err.Error()), "foreign key")
	Equal(t, countEntries(t, db, "w"), entries)
}
