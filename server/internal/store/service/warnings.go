package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// addTaskWarnings puts each open task's warning on its entry. Every entry that leaves the service passes through here.
func (u *unit) addTaskWarnings(entries ...*knowledge.Entry) (api.References, error) {
	var references api.References
	if len(entries) == 0 {
		return references, nil
	}
	ids := make([]string, len(entries))
	byID := make(map[string]*knowledge.Entry, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
		byID[entry.ID] = entry
	}
	tasks, err := u.tx.TaskSummaries(ids)
	for _, task := range tasks {
		if task.Status.IsOpen() {
			byID[task.SubjectID].Warnings = []knowledge.Warning{knowledge.TaskWarning(task.RefreshID, task.Reason)}
		} else {
			references.Dismissed = append(references.Dismissed, task.Findings...)
		}
	}
	return references, err
}

// entriesOf points at the entry in each item.
func entriesOf[T any](items []T, entry func(*T) *knowledge.Entry) []*knowledge.Entry {
	entries := make([]*knowledge.Entry, len(items))
	for i := range items {
		entries[i] = entry(&items[i])
	}
	return entries
}
