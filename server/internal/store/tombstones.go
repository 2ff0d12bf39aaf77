package store

import "freshet/server/internal/knowledge"

// Purge removes an archived entry with its versions and tasks, and leaves the tombstone.
func (tx *Tx) Purge(tombstone knowledge.Tombstone) error {
	open, err := scalar[int](tx, "SELECT count(*) FROM tasks WHERE workspace_id = ? AND entry_id = ? AND "+isOpen, tx.workspace, tombstone.EntryID)
	if err != nil {
		return err
	}
	tx.purged, tx.openTaskDelta = true, tx.openTaskDelta-open
	delete(tx.loaded, tombstone.EntryID)
	if err := tx.exec("DELETE FROM entries WHERE workspace_id = ? AND id = ? AND archived", tx.workspace, tombstone.EntryID); err != nil {
		return err
	}
	// A remembered result may quote the entry.
	if err := tx.exec("DELETE FROM requests WHERE workspace_id = ? AND result LIKE '%' || ? || '%'", tx.workspace, tombstone.EntryID); err != nil {
		return err
	}
	return tx.AddTombstone(tombstone)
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
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM tombstones WHERE workspace_id = ?1 AND entry_id = ?2)
		OR EXISTS (SELECT 1 FROM tombstones WHERE workspace_id = ?1 AND origin_key = ?3)`, tx.workspace, entryID, originKey)
}

// Tombstones returns every tombstone, oldest first.
func (tx *Tx) Tombstones() ([]knowledge.Tombstone, error) {
	return collect(tx, func(t *knowledge.Tombstone) []any { return []any{&t.EntryID, &t.OriginKey, fromMillis{&t.PurgedAt}} },
		"SELECT entry_id, origin_key, purged_at FROM tombstones WHERE workspace_id = ? ORDER BY purged_at, entry_id", tx.workspace)
}
