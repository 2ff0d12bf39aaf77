package store

import "time"

// A retry comes within moments of the request that it repeats.
const requestMemory = 24 * time.Hour

// RememberedResult asks for the JSON result of an earlier write with this key. It is empty if there was none.
func (tx *Tx) RememberedResult(key string) Answer[string] {
	return askScalar[string](tx, "SELECT result FROM requests WHERE workspace_id = ? AND request_key = ?", tx.workspace, key)
}

// RememberResult stores a write's result under its key, and forgets old ones.
func (tx *Tx) RememberResult(key string, result any, now time.Time) error {
	if err := tx.exec("DELETE FROM requests WHERE workspace_id = ? AND created_at < ?", tx.workspace, toMillis(now.Add(-requestMemory))); err != nil {
		return err
	}
	return tx.exec("INSERT INTO requests (workspace_id, request_key, result, created_at) VALUES (?, ?, ?, ?)", tx.workspace, key, toJSON(result), toMillis(now))
}
