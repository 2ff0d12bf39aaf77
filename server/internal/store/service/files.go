package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (u *unit) listSourceFiles(api.NoParams) (api.SourceFiles, error) {
	files, err := u.tx.SourceFiles()
	return api.SourceFiles{Files: files}, err
}

func (u *unit) getFileRecords(p api.FilesParams) (records api.FileRecords, err error) {
	if records.Entries, err = u.tx.EntriesFrom(p.Files...); err != nil {
		return records, err
	}
	references, err := u.addTaskWarnings(entriesOf(records.Entries, func(e *knowledge.Entry) *knowledge.Entry { return e })...)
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
			task.Reports, task.Notes = nil, nil
			records.Tasks = append(records.Tasks, task)
		}
	}
	return records, err
}
