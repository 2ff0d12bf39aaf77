package knowledge

import (
	"cmp"
	"slices"
	"time"
)

const maxNotes = 10

// NoteAction is what the writer of a note did to its task.
type NoteAction string

// A verdict becomes a note when its task is reopened.
const (
	Agreed      NoteAction = "agreed"
	Released    NoteAction = "released"
	WasApplied  NoteAction = "applied"
	WasRejected NoteAction = "rejected"
)

// Values lists every action.
func (NoteAction) Values() []string { return Names(Agreed, Released, WasApplied, WasRejected) }

// TaskNote is a word on a task that leaves it open. Unlike a report it raises no new doubt, so a repair need not have read it.
type TaskNote struct {
	Action    NoteAction `json:"action"`
	Text      string     `json:"text,omitzero"`
	By        string     `json:"by"`
	CreatedAt time.Time  `json:"created_at"`
}

func (n TaskNote) check() error {
	return cmp.Or(CheckEnum("note's action", n.Action), checkStoredRemark("note", n.Text))
}

// AddNote keeps a note unless its writer has said the same already, and reports whether it did.
func (t *Task) AddNote(note TaskNote) bool {
	isSame := func(other TaskNote) bool {
		return other.Action == note.Action && other.By == note.By && other.Text == note.Text
	}
	if slices.ContainsFunc(t.Notes, isSame) {
		return false
	}
	t.Notes = append(t.Notes, note)
	t.Notes = t.Notes[max(0, len(t.Notes)-maxNotes):]
	return true
}

// KeepVerdict makes a note of why a task was closed, before it is reopened.
func (t *Task) KeepVerdict() {
	if t.Note != "" && (t.Status == Applied || t.Status == Rejected) {
		t.AddNote(TaskNote{Action: NoteAction(t.Status), Text: t.Note, By: t.ClosedBy, CreatedAt: t.ClosedAt})
	}
}

// AgreedBy lists who has agreed that the task's subject is stale.
func (t Task) AgreedBy() (names []string) {
	for _, note := range t.Notes {
		if note.Action == Agreed && !slices.Contains(names, note.By) {
			names = append(names, note.By)
		}
	}
	return names
}
