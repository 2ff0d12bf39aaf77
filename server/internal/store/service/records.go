package service

import (
	"slices"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

const maxListedRecords = 100

func (u *unit) planRecords(p api.RecordsParams) (api.ImportReport, error) {
	report, _, err := u.compareRecords(p)
	if err != nil {
		return report, err
	}
	report.SectionTasks, err = u.importSectionTasks(p.SectionTasks, false)
	return report, err
}

func (u *unit) importRecords(p api.RecordsParams) (api.ImportReport, error) {
	report, plans, err := u.compareRecords(p)
	if err != nil {
		return report, err
	}
	err = u.tx.Batch(func() error {
		return p.EachRecord(func(i int, record knowledge.Record) error {
			if p.Progress != nil {
				defer p.Progress(i + 1)
			}
			return u.applyRecord(record, plans[i], p.Push)
		})
	})
	if err != nil {
		return report, err
	}
	if err := u.importTombstones(p); err != nil {
		return report, err
	}
	if err := u.recordImport(); err != nil {
		return report, err
	}
	report.SectionTasks, err = u.importSectionTasks(p.SectionTasks, true)
	return report, err
}

// importSectionTasks counts the tasks that the workspace lacks, and with apply adds them. Their claims stay behind.
func (u *unit) importSectionTasks(tasks []knowledge.Task, apply bool) (count int, err error) {
	for _, task := range tasks {
		_, isKnown, err := u.tx.Task(task.ID, u.now)
		switch {
		case err != nil:
			return count, err
		case isKnown:
			continue
		case apply && task.Status.IsOpen():
			err = u.openOrMerge(task, "It was imported")
		case apply:
			err = u.saveTask(task)
		}
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

func (u *unit) applyRecord(record knowledge.Record, plan recordPlan, isPush bool) error {
	switch {
	case plan.outcome == api.Created:
		return u.createFromRecord(record)
	case plan.outcome == api.Updated && record.SetAside:
		return u.takeBackLost(record)
	case plan.outcome == api.Updated:
		return u.updateFromRecord(plan.entryID, record)
	case plan.outcome == api.Unchanged && isPush:
		return u.carryOpenTask(plan.entryID, record)
	}
	return nil
}

// importTombstones needs the right to purge, since a tombstone keeps an entry out for everybody.
func (u *unit) importTombstones(p api.RecordsParams) error {
	mayPurge := u.actor.IsPerson() && u.actor.Need(knowledge.AdminRole, "") == nil
	if p.Push || !mayPurge {
		return nil
	}
	for _, tombstone := range p.Tombstones {
		if err := u.importTombstone(tombstone); err != nil {
			return err
		}
	}
	return nil
}

type recordPlan struct {
	outcome api.Outcome
	entryID string
}

// compareRecords decides every outcome before anything is written, so that records are
// compared with what the workspace had, and repeats within one import all come in.
func (u *unit) compareRecords(p api.RecordsParams) (api.ImportReport, []recordPlan, error) {
	report := api.ImportReport{Entries: []api.ImportItem{}}
	var plans []recordPlan
	imported := sync.OnceValues(u.tx.ImportedVersions)
	err := p.EachRecord(func(_ int, record knowledge.Record) error {
		item, err := u.compareRecord(record, imported)
		if err != nil {
			return err
		}
		if p.Push && (item.Outcome == api.Updated || item.Outcome == api.Differs) {
			item.Outcome = api.Differs
			item.Detail = "the team's copy has other text, or only one of the two is deleted"
		}
		plans = append(plans, recordPlan{item.Outcome, item.ID})
		report.Count(item.Outcome)
		if item.Outcome != api.Created && item.Outcome != api.Unchanged && len(report.Entries) < maxListedRecords {
			report.Entries = append(report.Entries, item)
		}
		return nil
	})
	return report, plans, err
}

// importedVersions loads the store's ImportedVersions when they are first needed.
type importedVersions func() (map[store.EntryVersion]bool, error)

func (u *unit) compareRecord(record knowledge.Record, imported importedVersions) (api.ImportItem, error) {
	existing, found, err := u.counterpart(record)
	switch {
	case err != nil:
		return api.ImportItem{}, err
	case !found:
		purged, err := u.tx.IsPurged(record.ID, record.Origin)
		if purged {
			return api.ItemFor(api.Skipped, record.Entry, "it was purged"), err
		}
		return api.ItemFor(api.Created, record.Entry, ""), err
	case record.SetAside:
		return u.compareSetAside(record, existing)
	case existing.Equal(record.Fields) && existing.Archived == record.Archived:
		return api.ItemFor(api.Unchanged, existing, ""), nil
	case existing.Archived && !record.Archived:
		return u.compareWithArchived(record, existing, imported)
	}
	isEdit, err := u.isEditOf(record, existing, imported)
	if err != nil || isEdit {
		return api.ItemFor(api.Updated, existing, ""), err
	}
	return api.ItemFor(api.Differs, existing, "it has been changed in the workspace"), nil
}

// compareWithArchived brings back an entry whose import was undone, since nobody chose to delete it.
func (u *unit) compareWithArchived(record knowledge.Record, archived knowledge.Entry, imported importedVersions) (api.ImportItem, error) {
	versions, err := imported()
	if err != nil {
		return api.ImportItem{}, err
	}
	wasUndone := versions[store.EntryVersion{EntryID: archived.ID, Version: archived.Version - 1}]
	if wasUndone && archived.Equal(record.Fields) && u.mayRestore(archived) == nil {
		return api.ItemFor(api.Updated, archived, "it is restored"), nil
	}
	return api.ItemFor(api.Differs, archived, "it is in the archive, from where it can be restored"), nil
}

// isEditOf reports whether a record is a version of an entry edited by hand, with nothing but imports having changed the entry since.
func (u *unit) isEditOf(record knowledge.Record, entry knowledge.Entry, imported importedVersions) (bool, error) {
	isCopy := record.ID == entry.ID && record.Kind == entry.Kind && record.Version >= 1 && record.Version <= entry.Version
	if !isCopy || len(record.Versions) > 0 || record.Archived {
		return false, nil
	}
	for number := record.Version + 1; number <= entry.Version; number++ {
		versions, err := imported()
		if _, wasImported := versions[store.EntryVersion{EntryID: entry.ID, Version: number}]; !wasImported {
			return false, err
		}
	}
	base, err := u.version(entry, record.Version)
	return !base.Equal(record.Fields), err
}

// counterpart finds the entry that a record stands for: by id, then by origin, and for a record with neither, by equal fields.
func (u *unit) counterpart(record knowledge.Record) (knowledge.Entry, bool, error) {
	if record.ID != "" {
		entry, found, err := u.tx.Entry(record.ID)
		// Another entry from the same origin has a history of its own, which lost versions are no part of.
		if err != nil || found || record.SetAside {
			return entry, found, err
		}
	}
	if record.Origin != nil {
		entries, err := u.tx.EntriesFrom(record.Origin.File)
		for _, entry := range entries {
			if entry.Origin.Key() == record.Origin.Key() {
				return entry, true, nil
			}
		}
		return knowledge.Entry{}, false, err
	}
	if record.ID != "" {
		return knowledge.Entry{}, false, nil
	}
	ids, err := u.tx.EntriesTitled(record.Fields)
	if err != nil || len(ids) == 0 {
		return knowledge.Entry{}, false, err
	}
	namesakes, err := u.tx.EntriesByID(ids, store.WithContent)
	for _, entry := range namesakes {
		if entry.Equal(record.Fields) {
			return entry, true, nil
		}
	}
	return knowledge.Entry{}, false, err
}

func (u *unit) createFromRecord(record knowledge.Record) error {
	entry, err := u.insertRecord(record)
	if err != nil {
		return err
	}
	for _, task := range record.Refreshes {
		// A task's id names one task, even if a hand-edited file uses it again.
		_, taken, err := u.tx.Task(task.ID, u.now)
		if err != nil {
			return err
		}
		if taken || task.ID == "" {
			task.ID = knowledge.NewID()
		}
		task.SubjectID = entry.ID
		if task.Status == knowledge.InProgress {
			// Tokens are never exported. The lease runs out, or a person takes the task over.
			task.Token = knowledge.NewToken()
		}
		if err := u.saveTask(task); err != nil {
			return err
		}
	}
	return nil
}

// carryOpenTask moves a record's open task to the entry that says the same. The task keeps its id, so it is carried once.
func (u *unit) carryOpenTask(entryID string, record knowledge.Record) error {
	at := slices.IndexFunc(record.Refreshes, func(t knowledge.Task) bool { return t.Status.IsOpen() && t.ID != "" })
	if at < 0 {
		return nil
	}
	task := record.Refreshes[at]
	_, isCarried, err := u.tx.Task(task.ID, u.now)
	if err != nil || isCarried {
		return err
	}
	entry, err := u.entry(entryID, "")
	if err != nil {
		return err
	}
	task.SubjectID = entry.ID
	task.FlaggedVersion = entry.Version
	return u.openOrMerge(task, "It was pushed")
}

func (u *unit) insertRecord(record knowledge.Record) (knowledge.Entry, error) {
	if len(record.Versions) > 0 {
		return record.Entry, u.insertHistory(record)
	}
	first := knowledge.Version{EntryID: record.ID, Action: knowledge.Create, Fields: record.Fields, Origin: record.Origin}
	entry, err := u.appendVersion(nil, first)
	if err != nil || !record.Archived {
		return entry, err
	}
	return u.archive(entry, nil)
}

func (u *unit) updateFromRecord(id string, record knowledge.Record) error {
	entry, err := u.entry(id, "")
	if err != nil {
		return err
	}
	if entry.Archived {
		entry.Origin = record.Origin
		_, err = u.unarchive(entry)
		return err
	}
	_, err = u.appendVersion(&entry, knowledge.Version{Action: knowledge.Edit, Fields: record.Fields, Origin: entry.Origin})
	return err
}
