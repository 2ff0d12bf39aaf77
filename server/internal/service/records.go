package service

import (
	"fmt"
	"slices"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

const maxListedRecords = 100

// RecordsParams brings whole entries into the workspace, all of them or none.
type RecordsParams struct {
	Records    []knowledge.Record    `json:"records"`
	Tombstones []knowledge.Tombstone `json:"tombstones,omitzero"`
	// Push says that they come from another workspace, which changes no entry here, and brings its open tasks along.
	Push bool `json:"push,omitzero"`
	// Progress, if set, is told how many records are done.
	Progress func(done int) `json:"-"`
}

func (p *RecordsParams) clean() error {
	ids := map[string]bool{}
	for i := range p.Records {
		record := &p.Records[i]
		err := record.Clean()
		if err == nil && record.ID != "" && ids[record.ID] {
			err = knowledge.Errorf(knowledge.InvalidArgs, "An earlier entry has the id %s too. Remove one of them, or its id.", record.ID)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", record.Describe(i), err)
		}
		ids[record.ID] = true
	}
	for _, tombstone := range p.Tombstones {
		if !knowledge.IsID(tombstone.EntryID) || (tombstone.OriginKey != "" && !knowledge.IsID(tombstone.OriginKey)) {
			return knowledge.Errorf(knowledge.InvalidArgs, "The record of purged entry %s is damaged. Remove that line.", knowledge.Quote(tombstone.EntryID))
		}
	}
	return nil
}

func (u *unit) planRecords(p RecordsParams) (ImportReport, error) {
	report, _, err := u.judgeRecords(p)
	return report, err
}

func (u *unit) importRecords(p RecordsParams) (ImportReport, error) {
	report, verdicts, err := u.judgeRecords(p)
	for i := 0; i < len(p.Records) && err == nil; i++ {
		switch verdicts[i].outcome {
		case Created:
			err = u.createFromRecord(p.Records[i])
		case Updated:
			err = u.updateFromRecord(verdicts[i].entryID, p.Records[i])
		case Unchanged:
			if p.Push {
				err = u.carryOpenTask(verdicts[i].entryID, p.Records[i])
			}
		}
		if p.Progress != nil {
			p.Progress(i + 1)
		}
	}
	// A tombstone keeps an entry out for everybody, as a purge does.
	mayPurge := u.actor.Need(knowledge.AdminRole, "") == nil && u.actor.IsPerson() && !p.Push
	for i := 0; i < len(p.Tombstones) && err == nil && mayPurge; i++ {
		err = u.tx.AddTombstone(p.Tombstones[i])
	}
	if err != nil {
		return report, err
	}
	return report, u.tx.RecordImport(u.actor.Person)
}

type recordVerdict struct {
	outcome Outcome
	entryID string
}

// judgeRecords decides every outcome before anything is written, so that records are
// compared with what the workspace had, and repeats within one import all come in.
func (u *unit) judgeRecords(p RecordsParams) (ImportReport, []recordVerdict, error) {
	report, verdicts := ImportReport{Entries: []ImportItem{}}, make([]recordVerdict, len(p.Records))
	imported := sync.OnceValues(u.tx.ImportedVersions)
	for i, record := range p.Records {
		item, err := u.judgeRecord(record, imported)
		if err != nil {
			return report, nil, err
		}
		if p.Push && (item.Outcome == Updated || item.Outcome == Differs) {
			item.Outcome, item.Detail = Differs, "the team's copy has other text, or only one of the two is deleted"
		}
		verdicts[i] = recordVerdict{item.Outcome, item.ID}
		report.count(item.Outcome)
		if item.Outcome != Created && item.Outcome != Unchanged && len(report.Entries) < maxListedRecords {
			report.Entries = append(report.Entries, item)
		}
	}
	return report, verdicts, nil
}

// importedVersions loads the store's ImportedVersions when they are first needed.
type importedVersions func() (map[store.EntryVersion]bool, error)

func (u *unit) judgeRecord(record knowledge.Record, imported importedVersions) (ImportItem, error) {
	existing, found, err := u.counterpart(record)
	switch {
	case err != nil:
		return ImportItem{}, err
	case !found:
		purged, err := u.tx.IsPurged(record.ID, record.Origin)
		if purged {
			return itemFor(Skipped, record.Entry, "it was purged"), err
		}
		return itemFor(Created, record.Entry, ""), err
	case existing.Equal(record.Fields) && existing.Archived == record.Archived:
		return itemFor(Unchanged, existing, ""), nil
	case existing.Archived && !record.Archived:
		// Undoing an import is not choosing to delete its entries, so importing them again brings them back.
		versions, err := imported()
		if versions[store.EntryVersion{EntryID: existing.ID, Version: existing.Version - 1}] && existing.Equal(record.Fields) && u.mayRestore(existing) == nil {
			return itemFor(Updated, existing, "it is restored"), err
		}
		return itemFor(Differs, existing, "it is in the archive, from where it can be restored"), err
	}
	if isEdit, err := u.isEditOf(record, existing, imported); isEdit || err != nil {
		return itemFor(Updated, existing, ""), err
	}
	return itemFor(Differs, existing, "it has been changed in the workspace"), nil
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
	err := u.tx.AppendVersions(nil, record.Versions...)
	if err == nil && record.Origin != nil {
		err = u.tx.SetOrigin(record.ID, *record.Origin)
	}
	if err != nil {
		return record.Entry, err
	}
	return record.Entry, u.announce(knowledge.Change{Action: string(knowledge.Create), EntryID: record.ID, Version: len(record.Versions)})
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

// RecordList is a page of an export. Tombstones come with the last page.
type RecordList struct {
	Records    []knowledge.Record    `json:"records"`
	Tombstones []knowledge.Tombstone `json:"tombstones,omitzero"`
	NextCursor string                `json:"next_cursor,omitzero"`
}

func (u *unit) exportRecords(page Page) (RecordList, error) {
	list := RecordList{Records: []knowledge.Record{}}
	if err := checkCursor(page.Cursor, u.tx.EntryIDs); err != nil {
		return list, err
	}
	entries, err := u.tx.EntriesByAge(page.Cursor, page.probe())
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
