package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) listSourceFiles(api.NoParams) (list api.SourceFiles, err error) {
	if list.Files, err = u.tx.SourceFiles(); err != nil {
		return list, err
	}
	list.PurgedOrigins, err = u.tx.PurgedOrigins()
	return list, err
}

func (u *unit) getFileRecords(p api.FilesParams) (records api.FileRecords, err error) {
	if records.Imports, err = u.tx.ImportsFrom(p.Files); err != nil {
		return records, err
	}
	references, err := u.addTaskWarnings(entriesOf(records.Imports, func(i *knowledge.Import) *knowledge.Entry { return &i.Entry })...)
	if err != nil {
		return records, err
	}
	records.Dismissed = append([]string{}, references.Dismissed...)
	tasks, err := u.tx.TasksInFiles(p.Files, u.now)
	records.Tasks = []knowledge.Task{}
	for _, task := range tasks {
		switch task.Status {
		case knowledge.Rejected:
			records.Dismissed = append(records.Dismissed, task.Findings...)
		case knowledge.Superseded:
		default:
			task.Reports = nil
			records.Tasks = append(records.Tasks, task)
		}
	}
	return records, err
}

func (u *unit) followOrigins(p api.FollowParams) (api.EntryList, error) {
	ids := make([]string, len(p.Imports))
	handovers := map[string]api.Handover{}
	for i, handover := range p.Imports {
		ids[i] = handover.ID
		handovers[handover.ID] = handover
	}
	return u.forEach(ids, "", func(entry knowledge.Entry) (knowledge.Entry, error) {
		handover := handovers[entry.ID]
		_, err := u.guard(entry, api.Guard{ExpectedVersionID: handover.VersionID}, false)
		if err := cmp.Or(err, checkImported(entry)); err != nil {
			return entry, err
		}
		if err := u.handOverTask(entry, handover.Section); err != nil {
			return entry, err
		}
		entry.Origin.Hash = "" // see HasLetGo
		return u.archive(entry, nil)
	})
}

// handOverTask gives an entry's open task to its section, with its id and its reports. A claim on it ends.
func (u *unit) handOverTask(entry knowledge.Entry, section knowledge.SectionRef) error {
	task, isOpen, err := u.tx.OpenTaskOf(entry.ID, u.now)
	if err != nil || !isOpen {
		return err
	}
	task.Locate(&section)
	task.SubjectID = task.Section.SectionID()
	return u.openOrMerge(task, "Its entry gave way to its section")
}

func (u *unit) detachOrigins(p api.EntryIDs) (api.EntryList, error) {
	return u.forEach(p.IDs, "", func(entry knowledge.Entry) (knowledge.Entry, error) {
		if err := checkImported(entry); err != nil {
			return entry, err
		}
		origin := *entry.Origin
		origin.Detached = true
		err := u.setOrigin(entry, origin)
		entry.Origin = &origin
		return entry, err
	})
}

func checkImported(entry knowledge.Entry) error {
	if entry.Origin == nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "Entry %s was not imported from a file, so it is Freshet's own already.", entry.ID)
	}
	return checkLive(entry)
}
