package api

import (
	"fmt"
	"iter"

	"freshet/server/internal/knowledge"
)

// Outcome is what an import did, or would do, with one record.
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
	NodePath knowledge.Path    `json:"node_path"`
	Origin   *knowledge.Origin `json:"origin,omitzero"`
	// Detail says why an entry differs or was skipped.
	Detail string `json:"detail,omitzero"`
}

// ItemFor returns the outcome for an entry.
func ItemFor(outcome Outcome, entry knowledge.Entry, detail string) ImportItem {
	return ImportItem{
		Outcome: outcome, ID: entry.ID, Kind: entry.Kind, Title: entry.Title, NodePath: entry.NodePath,
		Origin: entry.Origin, Detail: detail,
	}
}

// ImportReport counts an import's outcomes. Records can be very many, so Entries has only the first that differ.
type ImportReport struct {
	Created   int          `json:"created"`
	Updated   int          `json:"updated"`
	Unchanged int          `json:"unchanged"`
	Differs   int          `json:"differs"`
	Skipped   int          `json:"skipped"`
	Entries   []ImportItem `json:"entries"`
	// SectionTasks counts the tasks on sections that were new.
	SectionTasks int `json:"section_tasks,omitzero"`
}

// Count adds one outcome to the totals.
func (r *ImportReport) Count(outcome Outcome) {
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

// RecordsParams brings whole entries into the workspace, all of them or none.
type RecordsParams struct {
	Records    []knowledge.Record    `json:"records"`
	Tombstones []knowledge.Tombstone `json:"tombstones,omitzero"`
	// SectionTasks are the tasks that belong to no entry.
	SectionTasks []knowledge.Task `json:"section_tasks,omitzero"`
	// Push says that they come from another workspace, which changes no entry here, and brings its open tasks along.
	Push bool `json:"push,omitzero"`
	// Stream, if set, takes the place of Records, so that a large import need not be in memory.
	// It is read more than once, partly under the write lock, so it must give the same records each time and never wait.
	Stream iter.Seq2[knowledge.Record, error] `json:"-"`
	// Progress, if set, is told how many records are done.
	Progress func(done int) `json:"-"`
}

// EachRecord cleans each record of Records or Stream, and calls visit with it and its index. It stops at the first error.
func (p *RecordsParams) EachRecord(visit func(int, knowledge.Record) error) error {
	cleanAndVisit := func(index int, record *knowledge.Record) error {
		if err := record.Clean(); err != nil {
			return fmt.Errorf("%s: %w", record.Describe(index), err)
		}
		return visit(index, *record)
	}
	if p.Stream == nil {
		for i := range p.Records {
			if err := cleanAndVisit(i, &p.Records[i]); err != nil {
				return err
			}
		}
		return nil
	}
	index := 0
	for record, err := range p.Stream {
		if err != nil {
			return err
		}
		if err := cleanAndVisit(index, &record); err != nil {
			return err
		}
		index++
	}
	return nil
}

// Load reads Stream into Records, for a caller that must send them.
func (p *RecordsParams) Load() error {
	if p.Stream == nil {
		return nil
	}
	records := []knowledge.Record{}
	for record, err := range p.Stream {
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	p.Records = records
	p.Stream = nil
	return nil
}

func (p *RecordsParams) clean() error {
	ids := map[string]bool{}
	err := p.EachRecord(func(index int, record knowledge.Record) error {
		if record.ID != "" && ids[record.ID] {
			return knowledge.Errorf(knowledge.InvalidArgs,
				"%s: An earlier entry has the id %s too. Remove one of them, or its id.", record.Describe(index), record.ID)
		}
		ids[record.ID] = true
		return nil
	})
	if err != nil {
		return err
	}
	for _, task := range p.SectionTasks {
		if err := CheckSectionTask(task); err != nil {
			return err
		}
	}
	for _, tombstone := range p.Tombstones {
		if err := CheckTombstone(tombstone); err != nil {
			return err
		}
	}
	return nil
}

// CheckSectionTask validates one of an import's SectionTasks.
func CheckSectionTask(task knowledge.Task) error {
	if err := task.Clean(); err != nil {
		return err
	}
	if task.ID == "" || !task.IsOnSection() {
		return knowledge.Errorf(knowledge.InvalidArgs, "The task %s on a section is damaged. Remove that line.", knowledge.Quote(task.ID))
	}
	return nil
}

// CheckTombstone validates one of an import's Tombstones.
func CheckTombstone(tombstone knowledge.Tombstone) error {
	if !knowledge.IsID(tombstone.EntryID) || (tombstone.OriginKey != "" && !knowledge.IsID(tombstone.OriginKey)) {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"The record of purged entry %s is damaged. Remove that line.", knowledge.Quote(tombstone.EntryID))
	}
	return nil
}

// RecordList is a page of an export. Tombstones and the tasks on sections come with the last page.
type RecordList struct {
	Records      []knowledge.Record    `json:"records"`
	Tombstones   []knowledge.Tombstone `json:"tombstones,omitzero"`
	SectionTasks []knowledge.Task      `json:"section_tasks,omitzero"`
	NextCursor   string                `json:"next_cursor,omitzero"`
}

// Undone is what taking back an import did.
type Undone struct {
	Undone int `json:"undone"`
	// Kept lists the entries that were changed after the import. That work stands.
	Kept []ImportItem `json:"kept"`
}
