package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// undoImport takes back the caller's last import, with versions like any other change:
// what the import made goes to the archive, and what it edited is reverted.
func (u *unit) undoImport(api.NoParams) (api.Undone, error) {
	result := api.Undone{Kept: []api.ImportItem{}}
	changes, found, err := u.tx.TakeImport(u.actor.Person)
	if err != nil {
		return result, err
	}
	if !found {
		return result, knowledge.Errorf(knowledge.NotFound, "You have no import to undo in this workspace.")
	}
	err = u.tx.Batch(func() error {
		for _, change := range changes {
			if err := u.undoImported(change, &result); err != nil {
				return err
			}
		}
		return nil
	})
	return result, err
}

// undoImported takes back one change of an import, unless its entry has changed since, and adds the outcome to result.
func (u *unit) undoImported(change knowledge.Change, result *api.Undone) error {
	entry, found, err := u.tx.Entry(change.EntryID)
	if err != nil || !found || entry.Archived {
		return err
	}
	imported, err := u.version(entry, change.Version)
	if err != nil {
		return err
	}
	// Text is compared, not numbers, so that imports can be undone one after another.
	if !imported.Equal(entry.Fields) {
		result.Kept = append(result.Kept, api.ItemFor(api.Differs, entry, "it was changed after the import"))
		return nil
	}
	result.Undone++
	return u.takeBack(entry, change)
}

func (u *unit) takeBack(entry knowledge.Entry, change knowledge.Change) error {
	if change.Action != string(knowledge.Edit) {
		_, err := u.archive(entry, nil)
		return err
	}
	before, err := u.version(entry, change.Version-1)
	if err != nil {
		return err
	}
	revert := knowledge.Version{Action: knowledge.Revert, Fields: before.Fields, Origin: before.Origin, RevertedTo: before.Number}
	_, err = u.appendVersion(&entry, revert)
	return err
}
