package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

func (u *unit) exportRecords(page api.Page) (api.RecordList, error) {
	list := api.RecordList{Records: []knowledge.Record{}}
	if err := checkCursor(page.Cursor, u.tx.EntryIDs); err != nil {
		return list, err
	}
	entries, err := u.tx.EntriesByAge(page.Cursor, queryLimit(page.Limit))
	if err != nil {
		return list, err
	}
	entries, list.NextCursor = api.CutPage(page, entries, func(e knowledge.Entry) string { return e.ID })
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
	if list.NextCursor != "" {
		return list, nil
	}
	if list.Tombstones, err = u.tx.Tombstones(); err != nil {
		return list, err
	}
	tasks, err := u.tx.SectionTasks(u.now)
	if len(tasks) > 0 {
		list.SectionTasks = knowledge.WithoutLapsedClaims(tasks)
	}
	return list, err
}
