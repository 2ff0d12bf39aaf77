package store

import (
	"context"
	"errors"
	"fmt"

	"freshet/server/internal/knowledge"
)

// OpenCopy opens a SQLite file that copies a workspace kept elsewhere. It has the usual schema, and one row for its own state.
// A copy in another format is refused, since it is quickly made again, and a migration's backup would outlive a purge.
func OpenCopy(ctx context.Context, path string) (*DB, error) {
	db := fileDB(path)
	if db.engine.exists() {
		var version int
		err := db.ReadOne(ctx, "", func(tx *Tx) (err error) {
			version, err = tx.engine.storedVersion(tx)
			return err
		})
		if err == nil && version == schemaVersion {
			return db, nil
		}
		if err == nil && version != 0 {
			err = fmt.Errorf("the copy %s is in format %d", path, version)
		}
		if err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	steps := migrations(db.engine)
	steps[0] += "CREATE TABLE copy_state (state TEXT); INSERT INTO copy_state VALUES (NULL);"
	return db.prepare(ctx, steps)
}

var errTried = errors.New("the transaction was only a trial")

// Try runs work as if an earlier write had been committed, and then rolls both back.
func (db *DB) Try(ctx context.Context, workspaceID string, earlier, work func(*Tx) error) error {
	err := db.Write(ctx, workspaceID, func(tx *Tx) error {
		if err := earlier(tx); err != nil {
			return err
		}
		if err := tx.finishWriting(); err != nil {
			return err
		}
		tx.openTaskDelta = 0 // it has been saved
		if err := work(tx); err != nil {
			return err
		}
		return errTried
	})
	if errors.Is(err, errTried) {
		return nil
	}
	return err
}

// ReadCopyState decodes what SaveCopyState saved into state. In a new copy it leaves state alone.
func (tx *Tx) ReadCopyState(state any) error {
	_, err := queryRows(tx, func(*struct{}) []any { return []any{fromJSON{state}} }, "SELECT state FROM copy_state")
	return err
}

// SaveCopyState records how far a copy has come, in the transaction that brought it there.
func (tx *Tx) SaveCopyState(state any) error {
	return tx.exec("UPDATE copy_state SET state = ?", toJSON(state))
}

// EmptyCopy removes all that a copy holds, as thoroughly as a purge does.
func (tx *Tx) EmptyCopy() error {
	tx.purged = true
	tx.firstCursor, tx.changeCursor = 0, 0
	return tx.exec(`DELETE FROM tasks; DELETE FROM versions; DELETE FROM entries; DELETE FROM tombstones; DELETE FROM changes;
		DELETE FROM places; DELETE FROM nodes; DELETE FROM entry_terms; DELETE FROM workspaces; UPDATE copy_state SET state = NULL`)
}

// DropEntry removes an entry from a copy, with its versions and tasks. The copy may not have seen it archived, or have it at all.
func (tx *Tx) DropEntry(id string) error {
	entry, found, err := tx.Entry(id)
	if err != nil || !found {
		return err
	}
	if !entry.Archived {
		number, err := queryValue[int64](tx, "SELECT number FROM entries WHERE workspace_id = ? AND id = ?", tx.workspace, id)
		if err != nil {
			return err
		}
		if err := tx.unindex(number, entry.Fields); err != nil {
			return err
		}
	}
	tx.purged = true
	return tx.exec("DELETE FROM entries WHERE workspace_id = ? AND id = ?", tx.workspace, id)
}

// TaskNumbersOf returns the numbers of the tasks that TasksOf does, in the same order.
func (tx *Tx) TaskNumbersOf(subjectID string) ([]int64, error) {
	query := "SELECT number FROM tasks WHERE workspace_id = ? AND " + subjectColumn(subjectID) + " = ? ORDER BY number"
	return queryColumn[int64](tx, query, tx.workspace, subjectID)
}

// DropTasksOf removes all the tasks of an entry or a section from a copy.
func (tx *Tx) DropTasksOf(subjectID string) error {
	return tx.exec("DELETE FROM tasks WHERE workspace_id = ? AND "+subjectColumn(subjectID)+" = ?", tx.workspace, subjectID)
}

// CopyTask saves a task under the number that it has on the server, so that lists have the same order.
func (tx *Tx) CopyTask(task knowledge.Task, number int64) error {
	// The task may have had another subject, and SQLite gives a purged task's number out again.
	if err := tx.exec("DELETE FROM tasks WHERE number = ? OR (workspace_id = ? AND id = ?)", number, tx.workspace, task.ID); err != nil {
		return err
	}
	if task.Status == knowledge.InProgress {
		task.Token = "withheld" // the schema asks for one, and only its holder is told it
	}
	if err := tx.SaveTask(task); err != nil {
		return err
	}
	return tx.exec("UPDATE tasks SET number = ? WHERE workspace_id = ? AND id = ?", number, tx.workspace, task.ID)
}

// RecountOpenTasks mends the count of open tasks, which dropping them from a copy does not keep.
func (tx *Tx) RecountOpenTasks() error {
	tx.openTaskDelta = 0
	const count = "(SELECT count(*) FROM tasks WHERE workspace_id = workspaces.id AND " + isOpen + ")"
	return tx.exec("UPDATE workspaces SET open_tasks = "+count+" WHERE id = ?", tx.workspace)
}
