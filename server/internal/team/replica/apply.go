package replica

import (
	"errors"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// apply makes all that a page names the same in the copy as on the server.
func apply(tx *store.Tx, page api.CopyPage) error {
	if page.StartsOver {
		if err := tx.EmptyCopy(); err != nil {
			return err
		}
		if err := tx.CreateWorkspace(store.Workspace{}); err != nil {
			return err
		}
	}
	for _, change := range page.Changes {
		if err := applyChange(tx, change); err != nil {
			return err
		}
	}
	for _, entry := range page.Entries {
		if err := applyEntry(tx, entry); err != nil {
			return err
		}
	}
	for _, task := range page.Tasks {
		if err := tx.CopyTask(task.Task, task.Number); err != nil {
			return err
		}
	}
	for _, tombstone := range page.Tombstones {
		if err := tx.AddTombstone(tombstone); err != nil {
			return err
		}
	}
	return tx.RecountOpenTasks()
}

// applyChange copies a row of the feed, and removes what it makes void.
func applyChange(tx *store.Tx, change knowledge.Change) error {
	if err := tx.AppendChange(change); err != nil {
		return err
	}
	switch change.Action {
	case knowledge.PurgeChange:
		return tx.DropEntry(change.EntryID)
	case knowledge.TaskChange:
		return tx.DropTasksOf(change.EntryID)
	}
	return nil
}

// applyEntry appends the versions that the copy lacks. Those that it has never change.
func applyEntry(tx *store.Tx, copied api.CopiedEntry) error {
	if len(copied.Versions) == 0 {
		return errors.New("the server sent an entry with no version")
	}
	id := copied.Versions[0].EntryID
	known, isKnown, err := tx.Entry(id)
	switch {
	case err != nil:
	case !isKnown:
		err = tx.AppendVersions(nil, copied.Versions...)
	case known.Version < len(copied.Versions):
		err = tx.AppendVersions(&known, copied.Versions[known.Version:]...)
	}
	if err != nil || copied.Origin == nil {
		return err
	}
	return tx.SetOrigin(id, *copied.Origin)
}
