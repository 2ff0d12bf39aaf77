package store

import (
	"strings"
	"time"

	"freshet/server/internal/knowledge"
)

// These are spelled as in the partial indexes, so that those are used.
const (
	isOpen   = "status IN ('pending', 'in_progress')"
	isClosed = "status NOT IN ('pending', 'in_progress')"
)

// taskNames is what a task's row has beside its subject.
const taskNames = `id, status, kind, reason, flagged_by, flagged_version, created_at, reports, findings,
	claimed_by, lease_ends_at, claim_token, holder_key, former_holders, base_version, last_report_read,
	note, closed_by, closed_at, closed_by_version, section, notes`

func taskColumns(t *knowledge.Task) []any {
	return []any{
		&t.SubjectID, &t.ID, &t.Status, &t.Kind, &t.Reason, fromJSON{&t.FlaggedBy}, &t.FlaggedVersion, fromMillis{&t.CreatedAt},
		fromJSON{&t.Reports}, fromJSON{&t.Findings},
		&t.ClaimedBy, fromMillis{&t.LeaseEndsAt}, &t.Token, &t.HolderKey, fromJSON{&t.FormerHolders}, &t.BaseVersion, &t.LastReportRead,
		&t.Note, &t.ClosedBy, fromMillis{&t.ClosedAt}, &t.ClosedByVersion, fromJSON{&t.Section}, fromJSON{&t.Notes},
	}
}

// SaveTask inserts a task or replaces the one with its id.
func (tx *Tx) SaveTask(t knowledge.Task) error {
	if err := tx.countTask(t); err != nil {
		return err
	}
	var entryID, sectionID, section, file, path, notes any
	if len(t.Notes) > 0 {
		notes = toJSON(t.Notes)
	}
	if t.Section != nil {
		section, file = toJSON(t.Section), t.Section.File
	}
	if t.IsOnSection() {
		sectionID, path = t.SubjectID, t.Section.NodePath
	} else {
		entryID = t.SubjectID
	}
	return tx.exec(`INSERT INTO tasks (workspace_id, entry_id, section_id, section_file, section_path, `+taskNames+`)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (workspace_id, id) DO UPDATE SET status = excluded.status, reports = excluded.reports, findings = excluded.findings,
			claimed_by = excluded.claimed_by, lease_ends_at = excluded.lease_ends_at, claim_token = excluded.claim_token,
			holder_key = excluded.holder_key, former_holders = excluded.former_holders,
			base_version = excluded.base_version, last_report_read = excluded.last_report_read,
			note = excluded.note, closed_by = excluded.closed_by, closed_at = excluded.closed_at,
			closed_by_version = excluded.closed_by_version, entry_id = excluded.entry_id, section_id = excluded.section_id,
			flagged_version = excluded.flagged_version, notes = excluded.notes,
			section = excluded.section, section_file = excluded.section_file, section_path = excluded.section_path`,
		tx.workspace, entryID, sectionID, file, path,
		t.ID, t.Status, t.Kind, t.Reason, toJSON(t.FlaggedBy), t.FlaggedVersion, toMillis(t.CreatedAt),
		toJSON(t.Reports), toJSON(t.Findings),
		t.ClaimedBy, toMillis(t.LeaseEndsAt), t.Token, t.HolderKey, toJSON(t.FormerHolders), t.BaseVersion, t.LastReportRead,
		t.Note, t.ClosedBy, toMillis(t.ClosedAt), t.ClosedByVersion, section, notes)
}

// countTask keeps the workspace's count of open tasks true, for a task that is about to be saved.
func (tx *Tx) countTask(t knowledge.Task) error {
	before, err := queryValue[knowledge.Status](tx, "SELECT status FROM tasks WHERE workspace_id = ? AND id = ?", tx.workspace, t.ID)
	if err != nil {
		return err
	}
	if before.IsOpen() {
		tx.openTaskDelta--
	}
	if t.Status.IsOpen() {
		tx.openTaskDelta++
	}
	return nil
}

func (tx *Tx) tasksWhere(c *conditions, order string, limit int, now time.Time) ([]knowledge.Task, error) {
	query := "SELECT coalesce(entry_id, section_id), " + taskNames + " FROM tasks" + c.String() + "ORDER BY " + order + limitClause
	tasks, err := queryRows(tx, taskColumns, query, c.limited(limit)...)
	for i := range tasks {
		tasks[i].Expire(now)
	}
	return tasks, err
}

// Task returns a task as it stands at now.
func (tx *Tx) Task(id string, now time.Time) (knowledge.Task, bool, error) {
	return first(tx.tasksWhere(where("workspace_id = ? AND id = ?", tx.workspace, id), "id", 1, now))
}

// TaskIDs returns up to five ids that start with prefix.
func (tx *Tx) TaskIDs(prefix string) ([]string, error) { return tx.idsWithPrefix("tasks", prefix) }

// subjectColumn names the column that holds an entry's id, or a section's.
func subjectColumn(subjectID string) string {
	if knowledge.IsSectionID(subjectID) {
		return "section_id"
	}
	return "entry_id"
}

// TasksOf returns all the tasks of an entry or a section, oldest first.
func (tx *Tx) TasksOf(subjectID string, now time.Time) ([]knowledge.Task, error) {
	return tx.tasksWhere(where("workspace_id = ? AND "+subjectColumn(subjectID)+" = ?", tx.workspace, subjectID), "number", 0, now)
}

// OpenTaskOf returns the open task of an entry or a section.
func (tx *Tx) OpenTaskOf(subjectID string, now time.Time) (knowledge.Task, bool, error) {
	column := subjectColumn(subjectID)
	return first(tx.tasksWhere(where("workspace_id = ? AND "+column+" = ? AND "+isOpen, tx.workspace, subjectID), column, 1, now))
}

// TaskSummary is what a task says of its entry: an open one warns, and a rejected one dismisses its findings.
type TaskSummary struct {
	SubjectID, RefreshID, Reason string
	Status                       knowledge.Status
	Findings                     []string
}

// taskSummariesQuery tests the workspace and the status in ways that no index serves, so that either planner must go by the entries.
func taskSummariesQuery(d *dialect) string {
	return "SELECT entry_id, id, reason, status, findings FROM " + d.tasksByEntry +
		" WHERE workspace_id || '' = ? AND entry_id" + d.inTextList + " AND status NOT IN ('applied', 'superseded')"
}

// TaskSummaries returns the open and rejected tasks of some entries.
func (tx *Tx) TaskSummaries(entryIDs []string) ([]TaskSummary, error) {
	columns := func(s *TaskSummary) []any {
		return []any{&s.SubjectID, &s.RefreshID, &s.Reason, &s.Status, fromJSON{&s.Findings}}
	}
	return queryRows(tx, columns, taskSummariesQuery(tx.dialect), tx.workspace, tx.dialect.list(entryIDs))
}

// Flag is where an open task's entry is.
type Flag struct {
	EntryNumber int64
	NodePath    knowledge.Path
	Kind        knowledge.Kind
}

// Flags returns the place of every flagged entry that passes the filter's path and kind.
func (tx *Tx) Flags(filter EntryFilter) ([]Flag, error) {
	c := where("t.workspace_id = ? AND "+isOpen, tx.workspace).within("e.node_path", filter.Path).ofKind("e.kind", filter.Kind)
	query := "SELECT e.number, e.node_path, e.kind FROM tasks t" + tx.dialect.joinInOrder +
		"entries e ON e.workspace_id = t.workspace_id AND e.id = t.entry_id" + c.String()
	columns := func(f *Flag) []any { return []any{&f.EntryNumber, &f.NodePath, &f.Kind} }
	return queryRows(tx, columns, query, c.args...)
}

// TaskFilter chooses tasks by their status at Now, and by where their subject applies.
type TaskFilter struct {
	Statuses []knowledge.Status
	Path     knowledge.Path
	Now      time.Time
}

// OnlyClosed reports whether the filter leaves out all open tasks.
func (f TaskFilter) OnlyClosed() bool { return f.countOpen() == 0 }

// isAllOpen reports whether the filter has both open statuses and no other, so that leases do not matter to it.
func (f TaskFilter) isAllOpen() bool {
	return len(f.Statuses) == 2 && f.countOpen() == 2 && f.Statuses[0] != f.Statuses[1]
}

func (f TaskFilter) countOpen() (count int) {
	for _, status := range f.Statuses {
		if status.IsOpen() {
			count++
		}
	}
	return count
}

func (tx *Tx) filterTasks(filter TaskFilter) *conditions {
	c := where("workspace_id = ?", tx.workspace)
	if filter.countOpen() == len(filter.Statuses) {
		c.and(isOpen)
	} else if filter.OnlyClosed() {
		c.and(isClosed)
	}
	if !filter.isAllOpen() {
		const statusNow = "CASE WHEN status = 'in_progress' AND lease_ends_at <= ? THEN 'pending' ELSE status END"
		c.and(statusNow+tx.dialect.inList, toMillis(filter.Now), tx.dialect.list(filter.Statuses))
	}
	if filter.Path != "" {
		inScope := where("e.workspace_id = tasks.workspace_id AND e.id = tasks.entry_id").within("e.node_path", filter.Path)
		sectionInScope := where("section_path IS NOT NULL").within("section_path", filter.Path)
		c.and("(EXISTS (SELECT 1 FROM entries e"+inScope.String()+") OR ("+strings.Join(sectionInScope.clauses, " AND ")+"))",
			append(inScope.args, sectionInScope.args...)...)
	}
	return c
}

// Tasks returns a page of tasks, starting after the task with id after. They come
// oldest first, unless all are closed: then the most recently closed is first.
func (tx *Tx) Tasks(filter TaskFilter, after string, limit int) ([]knowledge.Task, error) {
	key, beyond, order := "created_at, number", ">", "created_at, number"
	if filter.OnlyClosed() {
		key, beyond, order = "closed_at, number", "<", "closed_at DESC, number DESC"
	}
	c := tx.filterTasks(filter)
	if after != "" {
		c.and("("+key+") "+beyond+" (SELECT "+key+" FROM tasks WHERE workspace_id = ? AND id = ?)", tx.workspace, after)
	}
	return tx.tasksWhere(c, order, limit, filter.Now)
}

// CountTasks counts the tasks that pass the filter.
func (tx *Tx) CountTasks(filter TaskFilter) (int, error) {
	if filter.isAllOpen() && filter.Path == "" {
		return tx.CountOpenTasks()
	}
	c := tx.filterTasks(filter)
	return queryValue[int](tx, "SELECT count(*) FROM tasks"+c.String(), c.args...)
}

// CountOpenTasks counts the workspace's open tasks.
func (tx *Tx) CountOpenTasks() (int, error) {
	return queryValue[int](tx, "SELECT open_tasks + ? FROM workspaces WHERE id = ?", tx.openTaskDelta, tx.workspace)
}

// TaskSpan is when a task was opened and, unless it is open, closed.
type TaskSpan struct {
	CreatedAt, ClosedAt time.Time
	Status              knowledge.Status
}

// TaskSpans returns the tasks that are open, or were closed since a time.
func (tx *Tx) TaskSpans(since time.Time) ([]TaskSpan, error) {
	const spans = "SELECT created_at, closed_at, status FROM tasks WHERE workspace_id = ? AND "
	const query = spans + isOpen + " UNION ALL " + spans + "closed_at >= ? AND " + isClosed
	columns := func(s *TaskSpan) []any { return []any{fromMillis{&s.CreatedAt}, fromMillis{&s.ClosedAt}, &s.Status} }
	return queryRows(tx, columns, query, tx.workspace, tx.workspace, toMillis(since))
}
