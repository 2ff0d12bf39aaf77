package store

import "time"

// A retry comes within moments of the request that it repeats.
const requestMemory = 24 * time.Hour

// RememberedResult returns the JSON result of an earlier write with this key. It is empty if there was none.
func (tx *Tx) RememberedResult(key string) (string, error) {
	return queryValue[string](tx, "SELECT result FROM requests WHERE workspace_id = ? AND request_key = ?", tx.workspace, key)
}

// RememberResult stores a write's result under its key, and forgets old ones.
func (tx *Tx) RememberResult(key string, result any, now time.Time) error {
	err := tx.exec("DELETE FROM requests WHERE workspace_id = ? AND created_at < ?", tx.workspace, toMillis(now.Add(-requestMemory)))
	if err != nil {
		return err
	}
	return tx.exec("INSERT INTO requests (workspace_id, request_key, result, created_at) VALUES (?, ?, ?, ?)",
		tx.workspace, key, toJSON(result), toMillis(now))
}
