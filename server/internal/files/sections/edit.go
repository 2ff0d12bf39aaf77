package sections

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Edit is one change that Freshet made to a section, saved so that it can be undone before it is committed.
type Edit struct {
	// Number is its place in the journal, and Version in its section's history.
	Number  int              `json:"-"`
	Version int              `json:"version"`
	Action  knowledge.Action `json:"action"`
	knowledge.Author
	CreatedAt time.Time `json:"created_at"`
	// Follows is the last commit that had changed the section.
	Follows string `json:"follows,omitzero"`

	// Before is nil for a new or restored section, and After for a delete.
	Before *knowledge.Section `json:"before,omitzero"`
	After  *knowledge.Section `json:"after,omitzero"`
	Splice
	// Namesakes counts the sections with its heading path that a delete left. Removed is set if it took the whole file.
	Namesakes int          `json:"namesakes,omitzero"`
	Removed   *removedFile `json:"removed,omitzero"`
	// EmptiedMode is that of a file which a move left with nothing, and so removed.
	EmptiedMode fs.FileMode `json:"emptied_mode,omitzero"`
	// IsWholeFile is set if the splice has the front matter too, and MadeFile if there was no file before.
	IsWholeFile bool `json:"is_whole_file,omitzero"`
	MadeFile    bool `json:"made_file,omitzero"`
	// Subsections counts the further sections that the headings of a new text made.
	Subsections int `json:"subsections,omitzero"`
	// FileHash is that of the whole file afterwards, which tells whether an interrupted edit was made.
	FileHash string `json:"file_hash"`

	// RefreshID is the task that it repairs. Undoes is the number of the edit that it takes back, and Reopens the tasks whose repairs go.
	RefreshID  string   `json:"refresh_id,omitzero"`
	Undoes     int      `json:"undoes,omitzero"`
	Reopens    []string `json:"-"`
	RevertedTo int      `json:"reverted_to,omitzero"`
	// Moved is set if the text came from an entry, or went to one.
	Moved *EntryRef `json:"moved,omitzero"`
	// SharedWith is the entry that an earlier release made the same edit to. Its purge takes this edit too.
	SharedWith *EntryRef `json:"import,omitzero"`

	sectionID string
}

// EntryRef names an entry as it was at an edit.
type EntryRef struct {
	ID      string `json:"id"`
	Version int    `json:"version"`
}

// Section is the section as the edit left it, or for a delete as it was.
func (e Edit) Section() knowledge.Section { return *cmp.Or(e.After, e.Before) }

// SectionID is the id of that section.
func (e Edit) SectionID() string {
	if e.sectionID != "" {
		return e.sectionID
	}
	return e.Section().Origin.SectionID()
}

// Change returns the edit as a row of the change feed, which it is not in: only this worktree knows of it.
func (e Edit) Change() api.EntryChange {
	section := e.Section()
	change := knowledge.Change{
		Action: string(e.Action), EntryID: e.SectionID(), Version: e.Version, RefreshID: e.RefreshID,
		Person: e.Person, Assistant: e.Assistant, CreatedAt: e.CreatedAt,
	}
	return api.EntryChange{
		Change: change, Kind: section.Kind, Title: section.Title, NodePath: section.NodePath, File: section.Origin.File.Rel(),
	}
}

// notUndone returns the edits that no later one has taken back, newest first, which is the order to undo them in.
func notUndone(edits []Edit) (standing []Edit) {
	undone := map[int]bool{}
	for _, edit := range slices.Backward(edits) {
		undone[edit.Undoes] = true
		if !undone[edit.Number] {
			standing = append(standing, edit)
		}
	}
	return standing
}

// Entry returns the section as the edit left it.
func (e Edit) Entry() knowledge.Entry {
	entry := asEntry(e.Section())
	entry.Version, entry.Archived, entry.UpdatedAt = e.Version, e.After == nil, e.CreatedAt
	return entry
}
