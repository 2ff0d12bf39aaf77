package service

import (
	"slices"
	"sync"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

const maxListedRecords = 100

func (u *unit) planRecords(p api.RecordsParams) (api.ImportReport, error) {
	report, _, err := u.judgeRecords(p)
	return report, err
}

func (u *unit) importRecords(p api.RecordsParams) (api.ImportReport, error) {
	report, verdicts, err := u.judgeRecords(p)
	if err != nil {
		return report, err
	}
	err = u.tx.Batch(func() error {
		for i, record := range p.Records {
			if err := u.applyRecord(record, verdicts[i], p.Push); err != nil {
				return err
			}
			if p.Progress != nil {
				p.Progress(i + 1)
			}
		}
		return u.importTombstones(p)
	})
	if err != nil {
		return report, err
	}
	return report, u.recordImport()
}

func (u *unit) applyRecord(record knowledge.Record, verdict recordVerdict, isPush bool) error {
	switch {
	case verdict.outcome == api.Created:
		return u.createFromRecord(record)
	case verdict.outcome == api.Updated:
		return u.updateFromRecord(verdict.entryID, record)
	case verdict.outcome == api.Unchanged && isPush:
		return u.carryOpenTask(verdict.entryID, record)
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

type recordVerdict struct {
	outcome api.Outcome
	entryID string
}

// judgeRecords decides every outcome before anything is written, so that records are
// compared with what the workspace had, and repeats within one import all come in.
func (u *unit) judgeRecords(p api.RecordsParams) (api.ImportReport, []recordVerdict, error) {
	report, verdicts := api.ImportReport{Entries: []api.ImportItem{}}, make([]recordVerdict, len(p.Records))
	imported := sync.OnceValues(u.tx.ImportedVersions)
	for i, record := range p.Records {
		item, err := u.judgeRecord(record, imported)
		if err != nil {
			return report, nil, err
		}
		if p.Push && (item.Outcome == api.Updated || item.Outcome == api.Differs) {
			item.Outcome, item.Detail = api.Differs, "the team's copy has other text, or only one of the two is deleted"
		}
		verdicts[i] = recordVerdict{item.Outcome, item.ID}
		report.Count(item.Outcome)
		if item.Outcome != api.Created && item.Outcome != api.Unchanged && len(report.Entries) < maxListedRecords {
			report.Entries = append(report.Entries, item)
		}
	}
	return report, verdicts, nil
}

// importedVersions loads the store's ImportedVersions when they are first needed.
type importedVersions func() (map[store.EntryVersion]bool, error)

func (u *unit) judgeRecord(record knowledge.Record, imported importedVersions) (api.ImportItem, error) {
	existing, found, err := u.counterpart(record)
	switch {
	case err != nil:
		return api.ImportItem{}, err
	case !found:
		purged, err := u.tx.IsPurged(record.ID, record.Origin)
		if purged {
			return itemFor(api.Skipped, record.Entry, "it was purged"), err
		}
		return itemFor(api.Created, record.Entry, ""), err
	case existing.Equal(record.Fields) && existing.Archived == record.Archived:
		return itemFor(api.Unchanged, existing, ""), nil
	case existing.Archived && !record.Archived:
		// Undoing an import is not choosing to delete its entries, so importing them again brings them back.
		versions, err := imported()
		if versions[store.EntryVersion{EntryID: existing.ID, Version: existing.Version - 1}] && existing.Equal(record.Fields) && u.mayRestore(existing) == nil {
			return itemFor(api.Updated, existing, "it is restored"), err
		}
		return itemFor(api.Differs, existing, "it is in the archive, from where it can be restored"), err
	}
	if isEdit, err := u.isEditOf(record, existing, imported); isEdit || err != nil {
		return itemFor(api.Updated, existing, ""), err
	}
	return itemFor(api.Differs, existing, "it has been changed in the workspace"), nil
}

// isEditOf reports whether a record is a version of an entry edited by hand, with nothing but imports having changed the entry since.
func (u *unit) isEditOf(record knowledge.Record, entry knowledge.Entry, imported importedVersions) (bool, error) {
	if record.ID != entry.ID || record.Kind != entry.Kind || len(record.Versions) > 0 || record.Archived || record.Version < 1 || record.Version > entry.Version {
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

// counterpart finds the entry that a record stands for: by id, then by origin, and for a record with neither, by saying the same.
func (u *unit) counterpart(record knowledge.Record) (knowledge.Entry, bool, error) {
	if record.ID != "" {
		if entry, found, err := u.tx.Entry(record.ID); found || err != nil {
			return entry, found, err
		}
	}
	if record.Origin != nil {
		entries, err := u.tx.EntriesFromFile(record.Origin.File)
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
		// Tokens are never exported. The lease runs out, or a person takes the task over.
		if task.EntryID = entry.ID; task.Status == knowledge.InProgress {
			task.Token = knowledge.NewToken()
		}
		if err := u.saveTask(task); err != nil {
			return err
		}
	}
	return nil
}

// carryOpenTask moves a record's doubt to the entry that says the same. The task keeps its id, so it is carried once.
func (u *unit) carryOpenTask(entryID string, record knowledge.Record) error {
	at := slices.IndexFunc(record.Refreshes, func(t knowledge.Task) bool { return t.Status.IsOpen() && t.ID != "" })
	if at < 0 {
		return nil
	}
	task := record.Refreshes[at]
	if _, carried, err := u.tx.Task(task.ID, u.now); carried || err != nil {
		return err
	}
	entry, err := u.entry(entryID, "")
	if err != nil {
		return err
	}
	task.EntryID, task.FlaggedVersion = entry.ID, entry.Version
	return u.openOrMerge(task, "It was pushed")
}

func (u *unit) insertRecord(record knowledge.Record) (knowledge.Entry, error) {
	if len(record.Versions) == 0 {
		entry, err := u.appendVersion(nil, knowledge.Version{EntryID: record.ID, Action: knowledge.Create, Fields: record.Fields, Origin: record.Origin})
		if err != nil || !record.Archived {
			return entry, err
		}
		return u.archive(entry, nil)
	}
	return record.Entry, u.insertHistory(record)
}

func (u *unit) updateFromRecord(id string, record knowledge.Record) error {
	entry, err := u.entry(id, "")
	switch {
	case err != nil:
	case entry.Archived:
		entry.Origin = record.Origin
		_, err = u.unarchive(entry)
	default:
		_, err = u.appendVersion(&entry, knowledge.Version{Action: knowledge.Edit, Fields: record.Fields, Origin: entry.Origin})
	}
	return err
}

func (u *unit) exportRecords(page api.Page) (api.RecordList, error) {
	list := api.RecordList{Records: []knowledge.Record{}}
	if err := checkCursor(page.Cursor, u.tx.EntryIDs); err != nil {
		return list, err
	}
	entries, err := u.tx.EntriesByAge(page.Cursor, probe(page.Limit))
	if err != nil {
		return list, err
	}
	entries, list.NextCursor = cutPage(page, entries, func(e knowledge.Entry) string { return e.ID })
	for _, entry := range entries {
		versions, err := u.tx.Versions(entry.ID, 0, 0, store.WithContent)
		if err != nil {
			return list, err
		}
		tasks, err := u.tx.TasksOf(entry.ID, u.now)
		if err != nil {
			return list, err
		}
		list.Records = append(list.Records, knowledge.NewRecord(entry, versions, tasks))
	}
	if list.NextCursor == "" {
		list.Tombstones, err = u.tx.Tombstones()
	}
	return list, err
}
