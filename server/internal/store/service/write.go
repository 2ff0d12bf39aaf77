package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) createEntry(p api.CreateParams) (api.WriteResult, error) {
	if p.File != "" || len(p.Cites) > 0 {
		return api.WriteResult{}, knowledge.Errorf(knowledge.InvalidArgs,
			"Only a checkout can write a file or cite code. Leave those out, and the whole team gets the entry.")
	}
	if err := u.checkTitleIsFree("", p.Fields, p.AllowDuplicate); err != nil {
		return api.WriteResult{}, err
	}
	entry, err := u.appendVersion(nil, knowledge.Version{Action: knowledge.Create, Fields: p.Fields})
	return api.WriteResult{EntryResult: api.EntryResult{Entry: entry}, Changed: true, VisibleTo: u.audience()}, err
}

func (u *unit) updateEntry(p api.UpdateParams) (api.WriteResult, error) {
	if len(p.Cites) > 0 {
		return api.WriteResult{}, knowledge.Errorf(knowledge.InvalidArgs, "Only a checkout can cite code. Leave cites out.")
	}
	before, err := u.entry(p.ID, p.Kind)
	if err != nil {
		return api.WriteResult{}, err
	}
	repair, err := u.permitWrite(before, p.Precondition, p.Content != nil)
	if err != nil {
		return api.WriteResult{}, err
	}
	entry := before
	if p.Restore {
		if entry, err = u.restore(entry); err != nil {
			return api.WriteResult{}, err
		}
	}
	next, err := u.nextVersion(entry, p)
	if err != nil {
		return api.WriteResult{}, err
	}
	closingVersion := 0
	if !next.Equal(entry.Fields) {
		next.RefreshID = repair.taskID()
		if entry, err = u.appendVersion(&entry, next); err != nil {
			return api.WriteResult{}, err
		}
		closingVersion = entry.Version
	}
	result := api.WriteResult{Changed: entry.Version != before.Version, VisibleTo: u.audience()}
	if result.Repaired, err = u.finishRepair(repair, closingVersion); err != nil {
		return result, err
	}
	if next.Action == knowledge.Revert && closingVersion != 0 {
		if err := u.reopenTasks(entry.ID, next.RevertedTo+1, closingVersion-1); err != nil {
			return result, err
		}
	}
	result.EntryResult, err = u.entryResult(entry)
	return result, err
}

// nextVersion works out what an update would append.
func (u *unit) nextVersion(entry knowledge.Entry, p api.UpdateParams) (knowledge.Version, error) {
	next := knowledge.Version{Action: knowledge.Edit, Origin: entry.Origin}
	if err := checkLive(entry); err != nil {
		return next, err
	}
	if p.RevertTo != nil {
		// A taken title does not stop a revert: going back must always be possible.
		earlier, err := u.version(entry, *p.RevertTo)
		next.Action = knowledge.Revert
		next.Fields = earlier.Fields
		next.RevertedTo = earlier.Number
		return next, err
	}
	var err error
	if next.Fields, err = p.Apply(entry.Fields); err != nil {
		return next, err
	}
	if next.EqualButForPlace(entry.Fields) {
		next.Action = knowledge.Move
	}
	keepsItsName := next.NodePath == entry.NodePath && knowledge.TitleKey(next.Title) == knowledge.TitleKey(entry.Title)
	return next, u.checkTitleIsFree(entry.ID, next.Fields, p.AllowDuplicate || keepsItsName)
}

func (u *unit) checkTitleIsFree(ownID string, fields knowledge.Fields, allowDuplicate bool) error {
	if allowDuplicate {
		return nil
	}
	ids, err := u.tx.EntriesTitled(fields)
	if err != nil {
		return err
	}
	other := slices.IndexFunc(ids, func(id string) bool { return id != ownID })
	if other >= 0 {
		return knowledge.Errorf(knowledge.Duplicate,
			"A %s titled %s is already at %s, with id %s. Update that one, choose another title, or allow the duplicate.",
			fields.Kind, knowledge.Quote(fields.Title), fields.NodePath, ids[other])
	}
	return nil
}
