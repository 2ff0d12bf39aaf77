package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// entryChange returns an entry as it is after some change.
type entryChange func(knowledge.Entry) (knowledge.Entry, error)

// forEach applies change to each named entry once, and returns the results.
func (u *unit) forEach(ids []string, kind knowledge.Kind, change entryChange) (api.EntryList, error) {
	if len(ids) == 0 {
		return api.EntryList{}, knowledge.Errorf(knowledge.InvalidArgs, "Give the id of at least one entry.")
	}
	var entries []knowledge.Entry
	seen := map[string]bool{}
	for _, id := range distinctIDs(ids) {
		entry, err := u.entry(id, kind)
		if err != nil {
			return api.EntryList{}, err
		}
		if !seen[entry.ID] {
			seen[entry.ID] = true
			entries = append(entries, entry)
		}
	}
	for i, entry := range entries {
		var err error
		if entries[i], err = change(entry); err != nil {
			return api.EntryList{}, err
		}
	}
	list, err := u.entryList(entries)
	list.VisibleTo = u.audience()
	return list, err
}

func (u *unit) deleteEntries(p api.DeleteParams) (api.EntryList, error) {
	return u.forEach(p.IDs, p.Kind, func(entry knowledge.Entry) (knowledge.Entry, error) {
		repair, err := u.permitWrite(entry, p.Precondition, false)
		if err != nil {
			return entry, err
		}
		return u.archive(entry, repair)
	})
}

// archive deletes an entry, unless it is deleted already. Its open task closes with
// all its reports, read or not, since a restore brings them all back.
func (u *unit) archive(entry knowledge.Entry, r *repair) (knowledge.Entry, error) {
	if entry.Archived {
		return entry, nil
	}
	task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
	if err != nil {
		return entry, err
	}
	entry, err = u.appendVersion(&entry, knowledge.Version{
		Action: knowledge.Delete, Fields: entry.Fields, Origin: entry.Origin, Archived: true, RefreshID: task.ID,
	})
	if err != nil || !isOpen {
		return entry, err
	}
	status := knowledge.Superseded
	verdict := knowledge.Verdict{ClosedByVersion: entry.Version}
	if r != nil {
		status = knowledge.Applied
		verdict.Note = r.note
		task = r.task
	}
	_, err = u.closeTask(&task, status, verdict, false)
	return entry, err
}

func (u *unit) restoreEntries(p api.EntryIDs) (api.EntryList, error) {
	return u.forEach(p.IDs, "", u.restore)
}

// restore undoes an entry's deletion, if it is deleted.
func (u *unit) restore(entry knowledge.Entry) (knowledge.Entry, error) {
	if !entry.Archived {
		return entry, nil
	}
	if err := u.mayRestore(entry); err != nil {
		return entry, err
	}
	return u.unarchive(entry)
}

func (u *unit) mayRestore(archived knowledge.Entry) error {
	deletion, err := u.version(archived, archived.Version)
	if err != nil || deletion.Person == u.actor.Person {
		return err
	}
	return u.actor.Need(knowledge.AdminRole, "restore what somebody else deleted")
}

// unarchive takes an entry out of the archive, with the task that its deletion closed.
func (u *unit) unarchive(entry knowledge.Entry) (knowledge.Entry, error) {
	restored, err := u.appendVersion(&entry, knowledge.Version{Action: knowledge.Restore, Fields: entry.Fields, Origin: entry.Origin})
	if err != nil {
		return entry, err
	}
	return restored, u.reopenTasks(entry.ID, entry.Version, entry.Version)
}

func (u *unit) purgeEntries(p api.PurgeParams) (api.Purged, error) {
	var result api.Purged
	if !u.actor.IsPerson() || !p.Confirmed {
		return result, api.ErrUnconfirmedPurge
	}
	_, err := u.forEach(p.IDs, "", func(entry knowledge.Entry) (knowledge.Entry, error) {
		if err := api.CheckPurgeable(entry); err != nil {
			return entry, err
		}
		result.IDs = append(result.IDs, entry.ID)
		return entry, u.purge(entry)
	})
	return result, err
}
