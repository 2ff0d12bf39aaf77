package store

import (
	"freshet/server/internal/knowledge"
)

// Versions returns an entry's versions below the number before (0 for all), newest first.
func (tx *Tx) Versions(entryID string, before, limit int, detail Detail) ([]knowledge.Version, error) {
	c := where("e.workspace_id = ? AND e.id = ?", tx.workspace, entryID)
	if before > 0 {
		c.and("v.number < ?", before)
	}
	columns := func(v *knowledge.Version) []any {
		return append([]any{
			&v.EntryID, &v.Number, &v.VersionID, &v.Action, &v.Archived, &v.Person, &v.Assistant, &v.Branch, &v.Commit,
			&v.RefreshID, &v.RevertedTo, fromMillis{&v.CreatedAt}, fromJSON{&v.Origin},
		}, fieldColumns(&v.Fields)...)
	}
	query := `SELECT v.entry_id, v.number, v.version_id, v.action, v.archived, v.person, v.assistant, v.branch, v.commit_hash,
			v.refresh_id, v.reverted_to, v.created_at, v.origin, ` + fieldNames(detail) + `
		FROM entries e JOIN versions v ON v.workspace_id = e.workspace_id AND v.entry_id = e.id` +
		c.String() + "ORDER BY v.number DESC" + limitClause
	return queryRows(tx, columns, query, c.limited(limit)...)
}

// Version returns one version whole.
func (tx *Tx) Version(entryID string, number int) (knowledge.Version, bool, error) {
	version, found, err := first(tx.Versions(entryID, number+1, 1, WithContent))
	return version, found && version.Number == number, err
}

// AppendVersions adds versions to an entry's history and makes the last one current.
// previous is the entry as it stood, or nil for a new one.
func (tx *Tx) AppendVersions(previous *knowledge.Entry, versions ...knowledge.Version) error {
	current := versions[len(versions)-1]
	number, err := tx.setCurrent(current, previous == nil)
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := tx.insertVersion(version); err != nil {
			return err
		}
	}
	if previous != nil && !previous.Archived {
		if err := tx.unindex(number, previous.Fields); err != nil {
			return err
		}
	}
	if current.Archived {
		return nil
	}
	return tx.index(number, current.Fields)
}

// setCurrent points an entry's row at a version and returns the entry's number.
func (tx *Tx) setCurrent(v knowledge.Version, isNew bool) (int64, error) {
	var originFile any
	if v.Origin != nil {
		originFile = v.Origin.File
	}
	row := []any{
		v.Kind, v.NodePath, knowledge.TitleKey(v.Title), v.Number, v.Archived, nullableJSON(v.Origin), originFile, tx.workspace, v.EntryID,
	}
	if isNew {
		const insert = `INSERT INTO entries (kind, node_path, title_key, version, archived, origin, origin_file, workspace_id, id)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`
		return tx.conn.insertNumbered(insert, row)
	}
	const update = `UPDATE entries SET kind = ?, node_path = ?, title_key = ?, version = ?, archived = ?, origin = ?, origin_file = ?
		WHERE workspace_id = ? AND id = ?`
	if err := tx.exec(update, row...); err != nil {
		return 0, err
	}
	return queryValue[int64](tx, "SELECT number FROM entries WHERE workspace_id = ? AND id = ?", tx.workspace, v.EntryID)
}

func (tx *Tx) insertVersion(v knowledge.Version) error {
	return tx.exec(`INSERT INTO versions (workspace_id, entry_id, number, version_id, action, archived,
			person, assistant, branch, commit_hash, refresh_id, reverted_to, created_at, origin,
			title, node_path, globs, related_paths, activation, priority, description, content)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.workspace, v.EntryID, v.Number, v.VersionID, v.Action, v.Archived, v.Person, v.Assistant, v.Branch, v.Commit,
		v.RefreshID, v.RevertedTo, toMillis(v.CreatedAt), nullableJSON(v.Origin),
		v.Title, v.NodePath, toJSON(v.Globs), toJSON(v.RelatedPaths), v.Activation, v.Priority, v.Description, v.Content)
}
