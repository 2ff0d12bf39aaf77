package store

import (
	"time"

	"freshet/server/internal/knowledge"
)

// SourceFiles lists the files that entries were imported from, or that tasks are about.
func (tx *Tx) SourceFiles() ([]knowledge.Path, error) {
	const query = `SELECT origin_file FROM entries WHERE workspace_id = ? AND origin_file IS NOT NULL
		UNION SELECT section_file FROM tasks WHERE workspace_id = ? AND section_file IS NOT NULL ORDER BY 1`
	return queryColumn[knowledge.Path](tx, query, tx.workspace, tx.workspace)
}

// PurgedOrigins lists the keys of the sections whose imports were purged.
func (tx *Tx) PurgedOrigins() ([]string, error) {
	return queryColumn[string](tx, "SELECT origin_key FROM tombstones WHERE workspace_id = ? AND origin_key > '' ORDER BY 1", tx.workspace)
}

// ImportsFrom returns the entries that were imported from some files, archived ones included, oldest first.
func (tx *Tx) ImportsFrom(files []knowledge.Path) ([]knowledge.Import, error) {
	c := where("e.workspace_id = ? AND e.origin_file"+tx.dialect.inTextList, tx.workspace, tx.dialect.list(knowledge.Names(files...)))
	columns := func(i *knowledge.Import) []any { return append(entryColumns(&i.Entry), &i.Branch, &i.Commit) }
	query := "SELECT " + entryNames(WithContent) + ", v.branch, v.commit_hash" + entryTables + c.String()
	return queryRows(tx, columns, query+"ORDER BY "+tx.dialect.noIndex+"e.number", c.args...)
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
