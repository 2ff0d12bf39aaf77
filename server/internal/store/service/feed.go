package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
)

// Every change to an entry, a task or a tombstone is made in this file, together with its row in the change feed.

// appendVersion gives an entry its next version. previous is nil for a new entry.
func (u *unit) appendVersion(previous *knowledge.Entry, next knowledge.Version) (knowledge.Entry, error) {
	if previous == nil {
		next.EntryID = cmp.Or(next.EntryID, knowledge.NewID())
		next.Number = 1
	} else {
		next.EntryID = previous.ID
		next.Number = previous.Version + 1
	}
	next.VersionID = knowledge.NewToken()
	next.Author = u.actor.Author
	next.CreatedAt = u.now
	return u.saveVersion(previous, next)
}

// saveVersion appends a version that is complete.
func (u *unit) saveVersion(previous *knowledge.Entry, next knowledge.Version) (knowledge.Entry, error) {
	if err := u.tx.AppendVersions(previous, next); err != nil {
		return knowledge.Entry{}, err
	}
	change := knowledge.Change{Action: string(next.Action), EntryID: next.EntryID, Version: next.Number, RefreshID: next.RefreshID}
	return next.Entry(), u.appendChange(change)
}

// insertHistory adds an entry with the versions that it had elsewhere.
func (u *unit) insertHistory(record knowledge.Record) error {
	if err := u.tx.AppendVersions(nil, record.Versions...); err != nil {
		return err
	}
	// The origin may have moved on since the last version.
	if record.Origin != nil {
		if err := u.tx.SetOrigin(record.ID, *record.Origin); err != nil {
			return err
		}
	}
	return u.appendChange(knowledge.Change{Action: string(knowledge.Create), EntryID: record.ID, Version: len(record.Versions)})
}

func (u *unit) saveTask(task knowledge.Task) error {
	if err := u.tx.SaveTask(task); err != nil {
		return err
	}
	return u.appendChange(knowledge.Change{Action: knowledge.TaskChange, EntryID: task.SubjectID, RefreshID: task.ID})
}

func (u *unit) purge(entry knowledge.Entry) error {
	tombstone := knowledge.Tombstone{EntryID: entry.ID, PurgedAt: u.now}
	if entry.Origin != nil {
		tombstone.OriginKey = entry.Origin.Key()
	}
	if err := u.tx.Purge(tombstone); err != nil {
		return err
	}
	return u.appendChange(knowledge.Change{Action: knowledge.PurgeChange, EntryID: entry.ID})
}

// importTombstone records another workspace's purge, unless it is known.
func (u *unit) importTombstone(tombstone knowledge.Tombstone) error {
	isKnown, err := u.tx.IsPurged(tombstone.EntryID, nil)
	if err != nil || isKnown {
		return err
	}
	if err := u.tx.AddTombstone(tombstone); err != nil {
		return err
	}
	return u.appendChange(knowledge.Change{Action: knowledge.TombstoneChange, EntryID: tombstone.EntryID})
}

func (u *unit) appendChange(change knowledge.Change) error {
	if change.Action != knowledge.TombstoneChange {
		u.isUndoable = true
	}
	change.Person = u.actor.Person
	change.Assistant = u.actor.Assistant
	change.CreatedAt = u.now
	return u.tx.AppendChange(change)
}

// recordImport makes this operation the import that an undo takes back. One with nothing to take back must not hide the one before it.
func (u *unit) recordImport() error {
	if !u.isUndoable {
		return nil
	}
	return u.tx.RecordImport(u.actor.Person)
}
