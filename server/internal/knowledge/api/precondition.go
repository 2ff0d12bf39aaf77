package api

import (
	"cmp"

	"freshet/server/internal/knowledge"
)

// Precondition says which version a write is based on, and which task it repairs.
type Precondition struct {
	ExpectedVersionID string `json:"expected_version_id,omitzero"`
	ExpectedVersion   int    `json:"expected_version,omitzero"`
	RefreshID         string `json:"refresh_id,omitzero"`
	RefreshNote       string `json:"refresh_note,omitzero"`
	ClaimToken        string `json:"claim_token,omitzero"`
	// LastReportRead is the number of the task's newest report that the caller was shown. Later ones become a new task.
	LastReportRead int `json:"last_report_read,omitzero"`
	// Force lets a person repair a task that somebody else holds.
	Force bool `json:"force,omitzero"`
	// Seen is set when the repair is of a section.
	Seen *Seen `json:"seen,omitzero"`
}

func (p *Precondition) clean() (err error) {
	if p.RefreshID == "" && (p.RefreshNote != "" || p.ClaimToken != "") {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"A refresh note or claim token needs the refresh_id of the task that this write closes.")
	}
	p.RefreshNote, err = knowledge.CleanRemark("note", p.RefreshNote)
	return cmp.Or(err, p.Seen.clean())
}

// HasBase reports whether the writer has named the version that they read.
func (p Precondition) HasBase() bool { return p.ExpectedVersionID != "" || p.ExpectedVersion != 0 }

// CheckBase refuses a write that starts from another version than the current one, or from none if it needs one.
func (p Precondition) CheckBase(current knowledge.Entry, needsBase bool) error {
	hasOtherID := p.ExpectedVersionID != "" && p.ExpectedVersionID != current.VersionID
	hasOtherNumber := p.ExpectedVersion != 0 && p.ExpectedVersion != current.Version
	switch {
	case hasOtherID || hasOtherNumber:
		return Outdated(current)
	case needsBase && !p.HasBase():
		return knowledge.ErrNoBase
	}
	return nil
}

// Outdated refuses a write to a text that has changed since the writer read it.
func Outdated(current knowledge.Entry) error {
	const advice = "Read it again, redo your change, and name that version as the expected one."
	if current.IsSection() {
		return knowledge.Errorf(knowledge.Conflict, "%s has changed in %s since you read it: its version_id is now %s. %s",
			knowledge.Quote(current.Title), current.Origin.File.Rel(), current.VersionID, advice)
	}
	return knowledge.Errorf(knowledge.Conflict, "Entry %s has changed since you read it: the current version is %d (version_id %s). %s",
		current.ID, current.Version, current.VersionID, advice)
}

// Repaired says what a write or verdict did to its task.
type Repaired struct {
	RefreshResolved bool `json:"refresh_resolved"`
	// FollowUpID is a new task, made of reports that arrived after the holder's last brief.
	FollowUpID string `json:"follow_up_refresh_id,omitzero"`
}
