package api

import "freshet/server/internal/knowledge"

// HistoryParams asks for an entry's versions without their content, or for one Version whole.
type HistoryParams struct {
	ID      string `json:"id"`
	Version *int   `json:"version,omitzero"`
	Page
}

func (p *HistoryParams) clean() error { return p.check() }

// History is a page of versions, newest first. Its cursor is the number of the last one shown.
type History struct {
	// Current is the entry as it stands, with its warnings.
	Current    knowledge.Entry     `json:"current"`
	Versions   []knowledge.Version `json:"versions"`
	NextCursor string              `json:"next_cursor,omitzero"`
	References
}

// AddWarnings implements Delivery.
func (h *History) AddWarnings(judge Judge) { judge.warn(&h.Current) }

// ChangesParams follows the change feed from After. With Recent it asks for the latest
// versions instead, newest first; with neither, only for the feed's present cursor.
type ChangesParams struct {
	After  *int64 `json:"after,omitzero"`
	Recent bool   `json:"recent,omitzero"`
	Limit  int    `json:"limit,omitzero"`
}

// EntryChange is a row of the feed, beside its entry as it is now. A purged entry leaves those fields empty.
type EntryChange struct {
	knowledge.Change
	Kind     knowledge.Kind `json:"kind,omitzero"`
	Title    string         `json:"title,omitzero"`
	NodePath knowledge.Path `json:"node_path,omitzero"`
	// File is set for an edit of a section.
	File string `json:"file,omitzero"`
}

// ChangeList is part of the feed. Cursor is the feed's end, which Changes stops short of when it reaches the limit.
type ChangeList struct {
	WorkspaceID string        `json:"workspace_id"`
	Changes     []EntryChange `json:"changes"`
	Cursor      int64         `json:"cursor"`
}
