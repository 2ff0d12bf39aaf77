package service

import (
	"slices"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// A server that goes back to a backup loses what only its members' copies still have. This file finds that, and takes it back in.

// Holdings returns all that a copy has, with its records marked as set aside.
func Holdings(tx *store.Tx, now time.Time) (api.RecordList, error) {
	held, err := (&unit{tx: tx, now: now}).exportRecords(api.Page{})
	isHeld := map[string]bool{}
	for i := range held.Records {
		record := &held.Records[i]
		record.SetAside, isHeld[record.ID] = true, true
		for j, task := range record.Refreshes {
			// Nobody could use the claim, whose token went with the server's data.
			if task.Status == knowledge.InProgress {
				record.Refreshes[j].Reopen()
			}
		}
	}
	// An imported tombstone may stand beside its entry, which the team has then not purged.
	held.Tombstones = slices.DeleteFunc(held.Tombstones, func(t knowledge.Tombstone) bool { return isHeld[t.EntryID] })
	return held, err
}

// Lost is the part of some holdings that a workspace lacks.
type Lost struct {
	api.RecordList
	// Unpurged has the ids of the entries that had been purged, and that the workspace has again.
	Unpurged []string
}

// LostOf compares some holdings with a workspace. What that has purged is not lost.
func LostOf(tx *store.Tx, now time.Time, held api.RecordList) (lost Lost, err error) {
	u := &unit{tx: tx, now: now}
	if lost.Records, err = those(held.Records, u.lacksSomeOf); err != nil {
		return lost, err
	}
	if lost.SectionTasks, err = those(held.SectionTasks, u.lacksOpenTask); err != nil {
		return lost, err
	}
	lost.Tombstones, err = those(held.Tombstones, func(t knowledge.Tombstone) (bool, error) {
		_, isBack, err := tx.Entry(t.EntryID)
		if err != nil || isBack {
			lost.Unpurged = append(lost.Unpurged, t.EntryID)
			return true, err
		}
		isKnown, err := tx.IsPurged(t.EntryID, nil)
		return !isKnown, err
	})
	return lost, err
}

// those returns the items that pass a test.
func those[T any](items []T, test func(T) (bool, error)) (passed []T, _ error) {
	for _, item := range items {
		passes, err := test(item)
		if err != nil {
			return nil, err
		}
		if passes {
			passed = append(passed, item)
		}
	}
	return passed, nil
}

func (u *unit) lacksOpenTask(task knowledge.Task) (bool, error) {
	if !task.Status.IsOpen() {
		return false, nil
	}
	_, isKnown, err := u.tx.Task(task.ID, u.now)
	return !isKnown, err
}

func (u *unit) lacksSomeOf(record knowledge.Record) (bool, error) {
	entry, found, err := u.tx.Entry(record.ID)
	if err != nil {
		return false, err
	}
	if !found {
		isPurged, err := u.tx.IsPurged(record.ID, record.Origin)
		return !isPurged, err
	}
	lost, _, err := u.lostVersions(record)
	if err != nil || len(lost) > 0 || entry.Archived {
		return len(lost) > 0, err
	}
	tasks, err := those(record.Refreshes, u.lacksOpenTask)
	return len(tasks) > 0, err
}

// lostVersions returns the versions of a record that its entry lacks, and the numbers of the entry's own by their ids.
func (u *unit) lostVersions(record knowledge.Record) (lost []knowledge.Version, numbers map[string]int, _ error) {
	own, err := u.tx.Versions(record.ID, 0, 0, store.WithoutContent)
	numbers = map[string]int{}
	for _, version := range own {
		numbers[version.VersionID] = version.Number
	}
	isKnown := func(version knowledge.Version) bool { return numbers[version.VersionID] > 0 }
	return slices.DeleteFunc(slices.Clone(record.Versions), isKnown), numbers, err
}

// hasMovedOn reports whether an entry has been changed since the restore, so that a record's last version does not follow its own.
func hasMovedOn(entry knowledge.Entry, record knowledge.Record) bool {
	return !slices.ContainsFunc(record.Versions, func(v knowledge.Version) bool { return v.VersionID == entry.VersionID })
}

// compareSetAside is compareRecord for a record that was set aside, and whose entry the workspace has.
func (u *unit) compareSetAside(record knowledge.Record, entry knowledge.Entry) (api.ImportItem, error) {
	lacksSome, err := u.lacksSomeOf(record)
	if err != nil || !lacksSome {
		return api.ItemFor(api.Unchanged, entry, ""), err
	}
	lost, _, err := u.lostVersions(record)
	switch {
	case entry.Archived && u.mayRestore(entry) != nil:
		return api.ItemFor(api.Differs, entry, "somebody else has deleted it, so it takes an admin to import its lost versions"), err
	case len(lost) == 0:
		return api.ItemFor(api.Updated, entry, "its task is back"), err
	case hasMovedOn(entry, record):
		return api.ItemFor(api.Updated, entry, "it has been changed since, and stays so; what was lost is back in its history"), err
	}
	return api.ItemFor(api.Updated, entry, "its lost versions are back"), err
}

// takeBackLost gives an entry its lost versions, and then its lost task.
func (u *unit) takeBackLost(record knowledge.Record) error {
	before, err := u.entry(record.ID, "")
	if err != nil {
		return err
	}
	entry, err := u.appendLost(before, record)
	if err != nil {
		return err
	}
	if entry.Archived {
		return u.closeTaskOfDeleted(entry)
	}
	if before.Archived {
		if err := u.reopenTasks(entry.ID, before.Version, before.Version); err != nil {
			return err
		}
	}
	return u.carryOpenTask(entry.ID, record)
}

// appendLost keeps each version's id, author and time. What was written after the restore is newer, so that ends up current.
func (u *unit) appendLost(before knowledge.Entry, record knowledge.Record) (knowledge.Entry, error) {
	lost, numbers, err := u.lostVersions(record)
	if err != nil || len(lost) == 0 {
		return before, err
	}
	entry := before
	for _, version := range lost {
		version.Number = entry.Version + 1
		numbers[version.VersionID] = version.Number
		if to := version.RevertedTo; to >= 1 && to <= len(record.Versions) {
			version.RevertedTo = numbers[record.Versions[to-1].VersionID]
		}
		if entry, err = u.saveVersion(&entry, version); err != nil {
			return entry, err
		}
	}
	if !hasMovedOn(before, record) {
		return entry, nil
	}
	back := knowledge.Version{Action: knowledge.Revert, RevertedTo: before.Version, Fields: before.Fields, Origin: before.Origin}
	if before.Archived {
		back.Action, back.RevertedTo, back.Archived = knowledge.Delete, 0, true
	}
	return u.appendVersion(&entry, back)
}

func (u *unit) closeTaskOfDeleted(entry knowledge.Entry) error {
	task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
	if err != nil || !isOpen {
		return err
	}
	_, err = u.closeTask(&task, knowledge.Superseded, knowledge.Verdict{ClosedByVersion: entry.Version}, false)
	return err
}
