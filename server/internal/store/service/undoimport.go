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
		for _, run := range runsOf(changes) {
			if err := u.undoImported(run, &result); err != nil {
				return err
			}
		}
		return nil
	})
	return result, err
}

// runsOf joins the versions that an import gave to each entry. Before is 0 if it made the entry.
func runsOf(changes []knowledge.Change) (runs []api.Span) {
	for _, change := range changes {
		switch last := len(runs) - 1; {
		case last >= 0 && runs[last].ID == change.EntryID:
			runs[last].After = change.Version
		case change.Action == string(knowledge.Create):
			runs = append(runs, api.Span{ID: change.EntryID, After: change.Version})
		default:
			runs = append(runs, api.Span{ID: change.EntryID, Before: change.Version - 1, After: change.Version})
		}
	}
	return runs
}

// undoImported takes back what an import did to one entry, unless that has changed since, and adds the outcome to result.
func (u *unit) undoImported(run api.Span, result *api.Undone) error {
	entry, found, err := u.tx.Entry(run.ID)
	if err != nil || !found || entry.Archived {
		return err
	}
	imported, err := u.version(entry, run.After)
	if err != nil {
		return err
	}
	// Text is compared, not numbers, so that imports can be undone one after another.
	if !imported.Equal(entry.Fields) {
		result.Kept = append(result.Kept, api.ItemFor(api.Differs, entry, "it was changed after the import"))
		return nil
	}
	result.Undone++
	return u.takeBack(entry, run.Before)
}

// takeBack returns an entry to a version, or archives it if it was not live then.
func (u *unit) takeBack(entry knowledge.Entry, number int) (err error) {
	before := knowledge.Version{Archived: true}
	if number > 0 {
		if before, err = u.version(entry, number); err != nil {
			return err
		}
	}
	switch {
	case before.Archived:
		_, err = u.archive(entry, nil)
	case !before.Equal(entry.Fields):
		revert := knowledge.Version{Action: knowledge.Revert, Fields: before.Fields, Origin: before.Origin, RevertedTo: before.Number}
		_, err = u.appendVersion(&entry, revert)
	}
	return err
}
