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
	// Shown has the version_id of each of the sections as the person saw it, which tells namesakes apart.
	Shown []string `json:"shown,omitzero"`
	Precondition
}

func (p *DeleteParams) clean() error {
	if len(p.IDs) > 1 && p.Precondition != (Precondition{}) {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"An expected version or a refresh task belongs to one entry. Delete that entry alone.")
	}
	return p.Precondition.clean()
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
	// IsDeletion tells the run that deleted a section from one of the namesake that has its id now.
	IsDeletion bool `json:"is_deletion,omitzero"`
}

// Spans is what some change did, in the form that undoChanges takes.
type Spans struct {
	Spans []Span `json:"spans"`
}

// AutoFile is given in place of a file, to have Freshet choose one.
const AutoFile = "auto"

// CreateParams is a new entry, or with File a new section.
type CreateParams struct {
	knowledge.Fields
	// Cites verifies the new statements, in a checkout.
	Cites          []string `json:"cites,omitzero"`
	File           string   `json:"file,omitzero"`
	AllowDuplicate bool     `json:"allow_duplicate,omitzero"`
}

func (p *CreateParams) clean() (err error) {
	p.Fields, err = p.Clean()
	return cmp.Or(err, knowledge.CheckGlobChoices(p.Globs...))
}

// WriteResult is an entry after a write.
type WriteResult struct {
	EntryResult
	// Changed is false when the write changed nothing, and so appended no version.
	Changed   bool               `json:"changed"`
	VisibleTo knowledge.Audience `json:"visible_to"`
	// Notes say what was asked for and not done, such as a priority that a file cannot hold.
	Notes []string `json:"notes,omitzero"`
	Repaired
}

// UpdateParams changes an entry: it restores it, reverts it or patches it.
type UpdateParams struct {
	ID   string         `json:"id"`
	Kind knowledge.Kind `json:"kind,omitzero"`
	knowledge.Patch
	Restore bool `json:"restore,omitzero"`
	// Cites verifies the statements that the change brings in, in a checkout.
	Cites          []string `json:"cites,omitzero"`
	RevertTo       *int     `json:"revert_to,omitzero"`
	AllowDuplicate bool     `json:"allow_duplicate,omitzero"`
	Precondition
}

func (p *UpdateParams) clean() error {
	if p.RevertTo != nil && p.Patch != (knowledge.Patch{}) {
		return knowledge.Errorf(knowledge.InvalidArgs, "A revert brings back a whole version. Make other changes in a second call.")
	}
	return cmp.Or(p.CheckLimits(), p.Precondition.clean())
}

// Planned makes a change that is known to fit. A request about both entries and sections plans all of it before it makes any.
type Planned func() (EntryList, error)
