package store

import (
	"encoding/json"
	"time"

	"freshet/server/internal/knowledge/wire"
)

func toJSON(value any) string { return string(wire.Marshal(value)) }

// nullableJSON is toJSON for a column where nil is NULL.
func nullableJSON[T any](value *T) any {
	if value == nil {
		return nil
	}
	return toJSON(value)
}

// fromJSON scans a JSON column into target, and leaves it alone for NULL.
type fromJSON struct{ target any }

func (j fromJSON) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return nil
	}
	return json.Unmarshal([]byte(text), j.target)
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// fromMillis scans a time column, where 0 is no time.
type fromMillis struct{ target *time.Time }

func (m fromMillis) Scan(value any) error {
	if millis, _ := value.(int64); millis != 0 {
		*m.target = time.UnixMilli(millis).UTC()
	}
	return nil
}
