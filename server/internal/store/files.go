package store

import (
	"time"

	"freshet/server/internal/knowledge"
)

// SourceFiles lists the files that entries came from, or that tasks are about.
func (tx *Tx) SourceFiles() ([]knowledge.Path, error) {
	const query = `SELECT origin_file FROM entries WHERE workspace_id = ? AND origin_file IS NOT NULL
		UNION SELECT section_file FROM tasks WHERE workspace_id = ? AND section_file IS NOT NULL ORDER BY 1`
	return queryColumn[knowledge.Path](tx, query, tx.workspace, tx.workspace)
}

// EntriesFrom returns the entries that came from some files, archived ones included, oldest first.
func (tx *Tx) EntriesFrom(files ...knowledge.Path) ([]knowledge.Entry, error) {
	c := where("e.workspace_id = ? AND e.origin_file"+tx.dialect.inTextList, tx.workspace, tx.dialect.list(knowledge.Names(files...)))
	return tx.entriesInOrder(c, tx.dialect.noIndex+"e.number", 0)
}

// TasksInFiles returns the tasks that are about sections of some files, oldest first.
func (tx *Tx) TasksInFiles(files []knowledge.Path, now time.Time) ([]knowledge.Task, error) {
	c := where("workspace_id = ? AND section_file"+tx.dialect.inTextList, tx.workspace, tx.dialect.list(knowledge.Names(files...)))
	return tx.tasksWhere(c, tx.dialect.noIndex+"number", 0, now)
}

// SectionTasks returns every task whose subject is a section, oldest first.
func (tx *Tx) SectionTasks(now time.Time) ([]knowledge.Task, error) {
	return tx.tasksWhere(where("workspace_id = ? AND section_id IS NOT NULL", tx.workspace), "number", 0, now)
}
