package knowledge

import "time"

// Author is who did something, and where their checkout stood.
type Author struct {
	Person    string `json:"person"`
	Assistant string `json:"assistant,omitzero"`
	Branch    string `json:"branch,omitzero"`
	Commit    string `json:"commit,omitzero"`
}

// Name is the author as shown to people.
func (a Author) Name() string {
	if a.Assistant == "" {
		return a.Person
	}
	return a.Assistant + " for " + a.Person
}

// Actor is the caller of an operation.
type Actor struct {
	Author
	// Process identifies the stdio server through which an assistant acts.
	Process string
	// TokenID and Role are set in a team's workspace.
	TokenID string
	Role    Role
}

// Need refuses an actor whose role is below the least that may do something. In their own workspace a person may do anything.
func (a Actor) Need(least Role, to string) error {
	if a.TokenID == "" {
		return nil
	}
	return a.Role.Need(least, to)
}

// Need refuses a role that is below the least that may do something.
func (r Role) Need(least Role, to string) error {
	if r.Includes(least) {
		return nil
	}
	return Errorf(PermissionDenied, "Your role in this team is %s, and it takes %s to %s. Ask somebody who has that role.", r, least, to)
}

// IsPerson reports whether a person acts directly, not through an assistant.
func (a Actor) IsPerson() bool { return a.Assistant == "" }

// holderKey is what lets an actor use its own claim without showing the token.
// It is empty for an assistant with no process of its own, which always needs the token.
func (a Actor) holderKey() string {
	switch {
	case a.IsPerson():
		return "person:" + a.Person
	case a.Process != "":
		return "process:" + Digest(a.Person, a.Process)
	}
	return ""
}

// Action is what a version did to its entry.
type Action string

// The actions that append a version.
const (
	Create  Action = "create"
	Edit    Action = "edit"
	Move    Action = "move"
	Delete  Action = "delete"
	Restore Action = "restore"
	Revert  Action = "revert"
)

// Values lists every action.
func (Action) Values() []string { return Names(Create, Edit, Move, Delete, Restore, Revert) }

// Version is the whole of an entry after one change. Versions are only ever appended.
type Version struct {
	EntryID   string `json:"id"`
	Number    int    `json:"version"`
	VersionID string `json:"version_id"`
	Action    Action `json:"action"`
	Fields
	Origin   *Origin `json:"origin,omitzero"`
	Archived bool    `json:"archived"`
	Author
	// RefreshID is the task that this version closed.
	RefreshID  string `json:"refresh_id,omitzero"`
	RevertedTo int    `json:"reverted_to,omitzero"`
	// Committed is set for a version of a section that is the commit in Commit itself.
	Committed bool      `json:"committed,omitzero"`
	CreatedAt time.Time `json:"created_at"`
}

// Entry returns the entry as this version left it.
func (v Version) Entry() Entry {
	entry := Entry{
		ID: v.EntryID, Fields: v.Fields, Origin: v.Origin, Version: v.Number,
		VersionID: v.VersionID, Archived: v.Archived, UpdatedAt: v.CreatedAt,
	}
	if IsSectionID(v.EntryID) {
		entry.Source = FromFile
	}
	return entry
}

// Tombstone is all that a purge leaves. It holds no text, and stops an import from bringing the entry back.
type Tombstone struct {
	EntryID   string    `json:"id"`
	OriginKey string    `json:"origin_key,omitzero"`
	PurgedAt  time.Time `json:"purged_at"`
}

// Change is one row of the change feed. Action is an Action for a new version, or else one of the constants below.
type Change struct {
	Cursor    int64     `json:"cursor"`
	Action    string    `json:"action"`
	EntryID   string    `json:"id"`
	Version   int       `json:"version,omitzero"`
	RefreshID string    `json:"refresh_id,omitzero"`
	Person    string    `json:"person"`
	Assistant string    `json:"assistant,omitzero"`
	CreatedAt time.Time `json:"created_at"`
}

// The feed's actions that append no version.
const (
	PurgeChange = "purge"
	// TaskChange says that only a refresh task changed.
	TaskChange = "task"
	// OriginChange says that only the entry's origin changed. Only earlier releases wrote it.
	OriginChange = "origin"
	// TombstoneChange says that another workspace's purge was imported. Unlike a purge, it removes no entry.
	TombstoneChange = "tombstone"
)
