package store

import "freshet/server/internal/knowledge"

// AppendChange adds a row to the change feed. The counter is read and saved
// under the write lock, so rows become visible in the order of their numbers.
func (tx *Tx) AppendChange(c knowledge.Change) error {
	tx.changeCursor++
	return tx.exec(`INSERT INTO changes (workspace_id, position, action, entry_id, version, refresh_id, person, assistant, created_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.workspace, tx.changeCursor, c.Action, c.EntryID, c.Version, c.RefreshID, c.Person, c.Assistant, toMillis(c.CreatedAt))
}

// ChangeCursor returns the number of the last committed change.
func (tx *Tx) ChangeCursor() (int64, error) {
	return queryValue[int64](tx, "SELECT change_cursor FROM workspaces WHERE id = ?", tx.workspace)
}

func (tx *Tx) changesWhere(c *conditions, order string, limit int) ([]knowledge.Change, error) {
	columns := func(c *knowledge.Change) []any {
		return []any{&c.Cursor, &c.Action, &c.EntryID, &c.Version, &c.RefreshID, &c.Person, &c.Assistant, fromMillis{&c.CreatedAt}}
	}
	return queryRows(tx, columns, "SELECT position, action, entry_id, version, refresh_id, person, assistant, created_at FROM changes"+
		c.String()+"ORDER BY "+order+limitClause, c.limited(limit)...)
}

// ChangesAfter returns the changes that follow a cursor, oldest first.
func (tx *Tx) ChangesAfter(cursor int64, limit int) ([]knowledge.Change, error) {
	return tx.changesWhere(where("workspace_id = ? AND position > ?", tx.workspace, cursor), "position", limit)
}

// RecentVersions returns the latest changes that appended a version, newest first.
func (tx *Tx) RecentVersions(limit int) ([]knowledge.Change, error) {
	return tx.changesWhere(where("workspace_id = ? AND version > 0", tx.workspace), "position DESC", limit)
}

// RecordImport marks all that this transaction has appended to the feed as one import.
func (tx *Tx) RecordImport(person string) error {
	const query = "INSERT INTO imports (workspace_id, after_change, last_change, person, undone) VALUES (?, ?, ?, ?, FALSE)"
	return tx.exec(query, tx.workspace, tx.firstCursor, tx.changeCursor, person)
}

// EntryVersion names one version of one entry.
type EntryVersion struct {
	EntryID string
	Version int
}

// ImportedVersions maps each version that an import appended to whether that import has been undone.
func (tx *Tx) ImportedVersions() (map[EntryVersion]bool, error) {
	type row struct {
		EntryVersion
		undone bool
	}
	const query = `SELECT entry_id, version, undone
		FROM imports i JOIN changes c ON c.workspace_id = i.workspace_id AND position > after_change AND position <= last_change
		WHERE i.workspace_id = ? AND version > 0`
	columns := func(r *row) []any { return []any{&r.EntryID, &r.Version, &r.undone} }
	rows, err := queryRows(tx, columns, query, tx.workspace)
	imported := make(map[EntryVersion]bool, len(rows))
	for _, r := range rows {
		imported[r.EntryVersion] = r.undone
	}
	return imported, err
}

// TakeImport marks as undone the latest of a person's imports that is not, and returns the versions that it appended.
func (tx *Tx) TakeImport(person string) (changes []knowledge.Change, found bool, err error) {
	type span struct{ after, last int64 }
	standing := where("workspace_id = ? AND person = ? AND NOT undone", tx.workspace, person)
	query := "SELECT after_change, last_change FROM imports" + standing.String() + "ORDER BY after_change DESC" + limitClause
	columns := func(s *span) []any { return []any{&s.after, &s.last} }
	latest, found, err := first(queryRows(tx, columns, query, standing.limited(1)...))
	if err != nil || !found {
		return nil, false, err
	}
	err = tx.exec("UPDATE imports SET undone = TRUE WHERE workspace_id = ? AND after_change = ?", tx.workspace, latest.after)
	if err != nil {
		return nil, false, err
	}
	c := where("workspace_id = ? AND position > ? AND position <= ? AND version > 0", tx.workspace, latest.after, latest.last)
	changes, err = tx.changesWhere(c, "position", 0)
	return changes, true, err
}
