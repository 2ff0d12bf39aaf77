package service

import (
	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
)

// undoImport takes back the caller's own last import, with versions like any other change:
// what the import made goes to the archive, and what it edited is reverted.
func (u *unit) undoImport(api.NoParams) (api.Undone, error) {
	result := api.Undone{Kept: []api.ImportItem{}}
	changes, found, err := u.tx.TakeLastImport(u.actor.Person)
	if err == nil && !found {
		err = knowledge.Errorf(knowledge.NotFound, "You have no import to undo in this workspace.")
	}
	for i := 0; i < len(changes) && err == nil; i++ {
		var entry knowledge.Entry
		if entry, found, err = u.tx.Entry(changes[i].EntryID); !found || entry.Archived {
			continue
		}
		var isUntouched bool
		if isUntouched, err = u.saysTheSameAs(entry, changes[i].Version); !isUntouched {
			result.Kept = append(result.Kept, itemFor(api.Differs, entry, "it was changed after the import"))
			continue
		}
		result.Undone, err = result.Undone+1, u.takeBack(entry, changes[i])
	}
	return result, err
}

// saysTheSameAs compares text, not numbers, so that imports can be undone one after another.
func (u *unit) saysTheSameAs(entry knowledge.Entry, number int) (bool, error) {
	version, err := u.version(entry, number)
	return err == nil && version.Equal(entry.Fields), err
}

func (u *unit) takeBack(entry knowledge.Entry, change knowledge.Change) error {
	if change.Action != string(knowledge.Edit) {
		// With no hash, a later import knows that nobody chose to delete the entry, and brings it back.
		if entry.Origin != nil {
			entry.Origin.Hash = ""
		}
		_, err := u.archive(entry, nil)
		return err
	}
	before, err := u.version(entry, change.Version-1)
	if err != nil {
		return err
	}
	if before.Origin != nil {
		// An import edits only an entry that agreed with its file.
		before.Origin.Hash = knowledge.TextHash(before.Content)
	}
	_, err = u.appendVersion(&entry, knowledge.Version{Action: knowledge.Revert, Fields: before.Fields, Origin: before.Origin, RevertedTo: before.Number})
	return err
}
