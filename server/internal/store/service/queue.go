package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

func (u *unit) getRefresh(p api.GetRefreshParams) (knowledge.Refresh, error) {
	task, entry, err := u.taskAndSubject(p.RefreshID)
	return task.View(entry), err
}

func (u *unit) listRefreshes(p api.ListRefreshesParams) (api.RefreshList, error) {
	list := api.RefreshList{Path: p.Path}
	if err := checkCursor(p.Cursor, u.tx.TaskIDs); err != nil {
		return list, err
	}
	filter := store.TaskFilter{Statuses: p.Statuses, Path: p.Path, Now: u.now}
	tasks, err := u.tx.Tasks(filter, p.Cursor, queryLimit(p.Limit))
	if err != nil {
		return list, err
	}
	tasks, list.NextCursor = api.CutPage(p.Page, tasks, func(t knowledge.Task) string { return t.ID })
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.SubjectID
	}
	entries, err := u.tx.EntriesByID(ids, store.WithoutContent)
	if err != nil {
		return list, err
	}
	list.Refreshes = make([]knowledge.Refresh, len(tasks))
	for i, task := range tasks {
		subject := entries[task.SubjectID]
		if task.IsOnSection() {
			subject = task.Section.Entry()
		}
		list.Refreshes[i] = task.View(subject)
	}
	list.Total, err = u.tx.CountTasks(filter)
	return list, err
}
