package service

import (
	"cmp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// GetRefreshParams names one task.
type GetRefreshParams struct {
	RefreshID string `json:"refresh_id"`
}

func (u *unit) getRefresh(p GetRefreshParams) (knowledge.Refresh, error) {
	task, entry, err := u.taskAndEntry(p.RefreshID)
	return task.View(entry), err
}

// ListRefreshesParams chooses tasks. With no statuses it means the open ones.
type ListRefreshesParams struct {
	Statuses []knowledge.Status `json:"statuses,omitzero"`
	// Path keeps the tasks whose entry is at or below it.
	Path string `json:"path,omitzero"`
	Page
}

func (p *ListRefreshesParams) clean() error {
	if len(p.Statuses) == 0 {
		p.Statuses = []knowledge.Status{knowledge.Pending, knowledge.InProgress}
	}
	for _, status := range p.Statuses {
		if err := knowledge.CheckEnum("status", status); err != nil {
			return err
		}
	}
	return cmp.Or(cleanScope(&p.Path), p.check())
}

// RefreshList is a page of tasks: oldest first, or most recently closed first if only closed ones were asked for.
type RefreshList struct {
	Refreshes  []knowledge.Refresh `json:"refreshes"`
	Total      int                 `json:"total"`
	Path       string              `json:"path,omitzero"`
	NextCursor string              `json:"next_cursor,omitzero"`
}

func (u *unit) listRefreshes(p ListRefreshesParams) (RefreshList, error) {
	list := RefreshList{Path: p.Path}
	if err := checkCursor(p.Cursor, u.tx.TaskIDs); err != nil {
		return list, err
	}
	filter := store.TaskFilter{Statuses: p.Statuses, Path: p.Path, Now: u.now}
	total := u.tx.CountTasks(filter)
	tasks, err := u.tx.Tasks(filter, p.Cursor, p.probe())
	if err != nil {
		return list, err
	}
	tasks, list.NextCursor = cutPage(p.Page, tasks, func(t knowledge.Task) string { return t.ID })
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.EntryID
	}
	entries, err := u.tx.EntriesByID(ids, store.WithoutContent)
	if err != nil {
		return list, err
	}
	list.Refreshes = make([]knowledge.Refresh, len(tasks))
	for i, task := range tasks {
		list.Refreshes[i] = task.View(entries[task.EntryID])
	}
	list.Total, err = total()
	return list, err
}
