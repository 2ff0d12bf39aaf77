package store

import "freshet/server/internal/knowledge"

// Purge removes an archived entry with its versions and tasks, and leaves the tombstone.
func (tx *Tx) Purge(tombstone knowledge.Tombstone) error {
	id := tombstone.EntryID
	open, err := queryValue[int](tx, "SELECT count(*) FROM tasks WHERE workspace_id = ? AND entry_id = ? AND "+isOpen, tx.workspace, id)
	if err != nil {
		return err
	}
	tx.openTaskDelta -= open
	tx.purged, tx.owesBackups = true, true
	if err := tx.exec("DELETE FROM entries WHERE workspace_id = ? AND id = ? AND archived", tx.workspace, id); err != nil {
		return err
	}
	if err := tx.forgetResultsAbout(id); err != nil {
		return err
	}
	return tx.AddTombstone(tombstone)
}

// forgetResultsAbout removes the remembered results that may quote an entry.
func (tx *Tx) forgetResultsAbout(id string) error {
	return tx.exec("DELETE FROM requests WHERE workspace_id = ? AND result LIKE '%' || ? || '%'", tx.workspace, id)
}

// AddTombstone records a purge, unless it is known.
func (tx *Tx) AddTombstone(t knowledge.Tombstone) error {
	return tx.exec("INSERT INTO tombstones (workspace_id, entry_id, origin_key, purged_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
		tx.workspace, t.EntryID, t.OriginKey, toMillis(t.PurgedAt))
}

// IsPurged reports whether an entry with this id, or from this origin, was purged. Either may be left out.
func (tx *Tx) IsPurged(entryID string, origin *knowledge.Origin) (bool, error) {
	if entryID == "" && origin == nil {
		return false, nil
	}
	var originKey any
	if origin != nil {
		originKey = origin.Key()
	}
	const query = `SELECT EXISTS (SELECT 1 FROM tombstones WHERE workspace_id = ? AND entry_id = ?)
		OR EXISTS (SELECT 1 FROM tombstones WHERE workspace_id = ? AND origin_key = ?)`
	return queryValue[bool](tx, query, tx.workspace, entryID, tx.workspace, originKey)
}

// Tombstones returns every tombstone, oldest first.
func (tx *Tx) Tombstones() ([]knowledge.Tombstone, error) {
	return queryRows(tx, func(t *knowledge.Tombstone) []any { return []any{&t.EntryID, &t.OriginKey, fromMillis{&t.PurgedAt}} },
		"SELECT entry_id, origin_key, purged_at FROM tombstones WHERE workspace_id = ? ORDER BY purged_at, entry_id", tx.workspace)
}
