package api

import (
	"cmp"

	"freshet/server/internal/knowledge"
)

// EntryIDs names some entries. An operation on them succeeds for all or for none.
type EntryIDs struct {
	IDs []string `json:"ids"`
}

// DeleteParams moves entries to the archive. A guard can be given for a single entry.
type DeleteParams struct {
	EntryIDs
	Kind knowledge.Kind `json:"kind,omitzero"`
	Guard
}

func (p *DeleteParams) clean() error {
	if len(p.IDs) > 1 && p.Guard != (Guard{}) {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"An expected version or a refresh task belongs to one entry. Delete that entry alone.")
	}
	return p.Guard.clean()
}

// PurgeParams destroys archived entries. Confirmed says that the person was asked and agreed.
type PurgeParams struct {
	EntryIDs
	Confirmed bool `json:"confirmed"`
}

// ErrUnconfirmedPurge refuses an assistant, and a person who was not asked.
var ErrUnconfirmedPurge = knowledge.Errorf(knowledge.PermissionDenied,
	"A purge is permanent, so a person must confirm it, at a terminal, in the editor or in the console.")

// Purged lists the entries that are gone for good.
type Purged struct {
	IDs []string `json:"purged"`
}

// CheckPurgeable refuses a live entry. A door calls it before it asks for confirmation.
// To purge a section is to destroy its saved edits, which leaves its file alone.
func CheckPurgeable(entry knowledge.Entry) error {
	if !entry.Archived && !entry.IsSection() {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"Entry %s is not in the archive, and only archived entries can be purged. Delete it first.", entry.ID)
	}
	return nil
}

// Branch moves all the entries at or below From, so that they keep their places relative to To.
type Branch struct {
	From knowledge.Path `json:"from"`
	To   knowledge.Path `json:"to"`
}

// MoveParams moves the entries IDs to the path To, and whole Branches of the tree. All move, or none.
type MoveParams struct {
	IDs      []string       `json:"ids,omitzero"`
	To       knowledge.Path `json:"to,omitzero"`
	Branches []Branch       `json:"branches,omitzero"`
	// Kind and Flagged narrow the branches, as they do a list.
	Kind    knowledge.Kind `json:"kind,omitzero"`
	Flagged bool           `json:"flagged,omitzero"`
}

func (p *MoveParams) clean() error {
	if len(p.IDs)+len(p.Branches) == 0 || (len(p.IDs) > 0 && p.To == "") {
		return knowledge.Errorf(knowledge.InvalidArgs, "Give the ids of some entries and the path to move them to, or a branch to move.")
	}
	for i := range p.Branches {
		branch := &p.Branches[i]
		if branch.From == "" || branch.To == "" {
			return knowledge.Errorf(knowledge.InvalidArgs, "A branch needs the path that it is at, and the path to move it to.")
		}
		if err := cmp.Or(cleanScope(&branch.From), cleanScope(&branch.To)); err != nil {
			return err
		}
	}
	return cmp.Or(cleanScope(&p.To), knowledge.CheckEnum("kind", p.Kind))
}

// Span is a run of an entry's versions: those after Before, up to After. Before is 0 if the run made the entry.
type Span struct {
	ID     string `json:"id"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}

// Spans is what some change did, in the form that undoChanges takes.
type Spans struct {
	Spans []Span `json:"spans"`
}

// CreateParams is a new entry.
type CreateParams struct {
	knowledge.Fields
	AllowDuplicate bool `json:"allow_duplicate,omitzero"`
}

func (p *CreateParams) clean() (err error) {
	p.Fields, err = p.Clean()
	return cmp.Or(err, knowledge.CheckGlobChoices(p.Globs...))
}

// WriteResult is an entry after a write.
type WriteResult struct {
	EntryResult
	// Changed is false when the write changed nothing, and so appended no version.
	Changed bool `json:"changed"`
	Repaired
}

// UpdateParams changes an entry: it restores it, reverts it or patches it.
type UpdateParams struct {
	ID   string         `json:"id"`
	Kind knowledge.Kind `json:"kind,omitzero"`
	knowledge.Patch
	Restore        bool `json:"restore,omitzero"`
	RevertTo       *int `json:"revert_to,omitzero"`
	AllowDuplicate bool `json:"allow_duplicate,omitzero"`
	// Origin records that the entry now agrees with that section of its file.
	Origin *knowledge.Origin `json:"origin,omitzero"`
	Guard
}

func (p *UpdateParams) clean() error {
	if p.RevertTo != nil && p.Patch != (knowledge.Patch{}) {
		return knowledge.Errorf(knowledge.InvalidArgs, "A revert brings back a whole version. Make other changes in a second call.")
	}
	return cmp.Or(p.CheckLimits(), p.Origin.Clean(), p.Guard.clean())
}

// Guard says which version a write is based on, and which task it repairs.
type Guard struct {
	ExpectedVersionID string `json:"expected_version_id,omitzero"`
	ExpectedVersion   int    `json:"expected_version,omitzero"`
	RefreshID         string `json:"refresh_id,omitzero"`
	RefreshNote       string `json:"refresh_note,omitzero"`
	ClaimToken        string `json:"claim_token,omitzero"`
	// LastReportRead is the number of the task's newest report that the caller was shown. Later ones become a new task.
	LastReportRead int `json:"last_report_read,omitzero"`
	// Force lets a person repair a task that somebody else holds.
	Force bool `json:"force,omitzero"`
	// Seen is set when the repair was also made in a file.
	Seen *Seen `json:"seen,omitzero"`
}

func (g *Guard) clean() (err error) {
	if g.RefreshID == "" && (g.RefreshNote != "" || g.ClaimToken != "") {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"A refresh note or claim token needs the refresh_id of the task that this write closes.")
	}
	g.RefreshNote, err = knowledge.CleanRemark("note", g.RefreshNote)
	return cmp.Or(err, g.Seen.clean())
}

// Repaired says what a write or verdict did to its task.
type Repaired struct {
	RefreshResolved bool `json:"refresh_resolved"`
	// FollowUpID is a new task, made of reports that arrived after the holder's last brief.
	FollowUpID string `json:"follow_up_refresh_id,omitzero"`
}
