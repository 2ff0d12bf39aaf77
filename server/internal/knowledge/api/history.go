package api

import (
	"cmp"
	"strconv"

	"freshet/server/internal/knowledge"
)

// HistoryParams asks for an entry's versions without their content, or for one Version whole.
type HistoryParams struct {
	ID      string `json:"id"`
	Version *int   `json:"version,omitzero"`
	// Archived asks for the deleted section, where a namesake has taken over its id.
	Archived bool `json:"archived,omitzero"`
	Page
}

func (p *HistoryParams) clean() error {
	if before, err := strconv.Atoi(cmp.Or(p.Cursor, "0")); err != nil || before < 0 {
		return BadCursor(p.Cursor)
	}
	return p.check()
}

// Before is the number that the page's versions are below, or 0 for the first page.
func (p HistoryParams) Before() int {
	before, _ := strconv.Atoi(p.Cursor) // clean has refused a bad one
	return before
}

// Fill gives a history its page of some versions, which are newest first.
func (h *History) Fill(page Page, versions []knowledge.Version) {
	h.Versions, h.NextCursor = CutPage(page, versions, func(v knowledge.Version) string { return strconv.Itoa(v.Number) })
}

// NoSuchVersion refuses the number of a version that a text has never had.
func NoSuchVersion(current knowledge.Entry, number int) error {
	return knowledge.Errorf(knowledge.NotFound,
		"%s has no version %d. Its versions run from 1 to %d.", knowledge.Quote(current.Title), number, current.Version)
}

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
