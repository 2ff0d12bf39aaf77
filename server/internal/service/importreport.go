package service

import "freshet/server/internal/knowledge"

// Outcome is what an import did, or would do, with one section or record.
type Outcome string

// An entry that Differs from its source is left as it is. A Skipped one was purged.
const (
	Created   Outcome = "created"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Differs   Outcome = "differs"
	Skipped   Outcome = "skipped"
)

// Values lists every outcome.
func (Outcome) Values() []string {
	return knowledge.Names(Created, Updated, Unchanged, Differs, Skipped)
}

// ImportItem is the outcome for one entry.
type ImportItem struct {
	Outcome  Outcome           `json:"outcome"`
	ID       string            `json:"id,omitzero"`
	Kind     knowledge.Kind    `json:"kind"`
	Title    string            `json:"title"`
	NodePath string            `json:"node_path"`
	Origin   *knowledge.Origin `json:"origin,omitzero"`
	// Detail says why an entry differs or was skipped.
	Detail string `json:"detail,omitzero"`
}

// ImportReport counts an import's outcomes. Entries lists every section of
// instruction files, but of records, which can be very many, only the first that differ.
type ImportReport struct {
	Created   int          `json:"created"`
	Updated   int          `json:"updated"`
	Unchanged int          `json:"unchanged"`
	Differs   int          `json:"differs"`
	Skipped   int          `json:"skipped"`
	Entries   []ImportItem `json:"entries"`
}

func (r *ImportReport) count(outcome Outcome) {
	switch outcome {
	case Created:
		r.Created++
	case Updated:
		r.Updated++
	case Unchanged:
		r.Unchanged++
	case Differs:
		r.Differs++
	case Skipped:
		r.Skipped++
	}
}

func itemFor(outcome Outcome, entry knowledge.Entry, detail string) ImportItem {
	return ImportItem{Outcome: outcome, ID: entry.ID, Kind: entry.Kind, Title: entry.Title, NodePath: entry.NodePath, Origin: entry.Origin, Detail: detail}
}
