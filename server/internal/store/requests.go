package store

import (
	"math"
	"time"
)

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
	return tx.insertResult(key, result, toMillis(now))
}

// KeepResult stores a write's result for good, by dating it at the end of time. Only a purge removes it.
func (tx *Tx) KeepResult(key string, result any) error {
	return tx.insertResult(key, result, math.MaxInt64)
}

func (tx *Tx) insertResult(key string, result any, createdAt int64) error {
	return tx.exec("INSERT INTO requests (workspace_id, request_key, result, created_at) VALUES (?, ?, ?, ?)",
		tx.workspace, key, toJSON(result), createdAt)
}
