package knowledge

import (
	"cmp"
	"fmt"
	"slices"
)

// Record is an entry as exported: itself, its versions from the first, and its tasks.
// One that is written by hand needs only a kind, a title and content.
type Record struct {
	Entry
	Versions  []Version `json:"versions,omitzero"`
	Refreshes []Task    `json:"refreshes,omitzero"`
	// SetAside marks one that a member's copy kept when its server was restored. An import adds the versions that its entry lacks.
	SetAside bool `json:"set_aside,omitzero"`
	// ReadFrom is where the record was read, for messages.
	ReadFrom string `json:"-"`
}

// NewRecord takes an entry's versions newest first, as they are stored.
func NewRecord(entry Entry, versions []Version, tasks []Task) Record {
	slices.Reverse(versions)
	return Record{Entry: entry, Versions: versions, Refreshes: WithoutLapsedClaims(tasks)}
}

// WithoutLapsedClaims returns tasks as they are exported.
func WithoutLapsedClaims(tasks []Task) []Task {
	for i := range tasks {
		if tasks[i].Status != InProgress {
			tasks[i].Claim = Claim{}
		}
	}
	return tasks
}

// Describe names the record at this index in a message.
func (r *Record) Describe(index int) string {
	return cmp.Or(r.ReadFrom, fmt.Sprintf("record %d", index+1))
}

// Clean validates the record as strictly as if each part had been written through the service.
func (r *Record) Clean() (err error) {
	if r.Fields, err = r.Fields.Clean(); err != nil {
		return err
	}
	// A section that is imported becomes an entry, with an id of its own.
	if IsSectionID(r.ID) && len(r.Versions) == 0 {
		r.ID = ""
	}
	r.Source, r.Line = "", 0
	r.SetAside = r.SetAside && len(r.Versions) > 0
	if (r.ID != "" || len(r.Versions) > 0) && !IsID(r.ID) {
		return Errorf(InvalidArgs, "%s is not a valid id. Use lower-case letters and digits, or leave it out.", Quote(r.ID))
	}
	return cmp.Or(r.Origin.Clean(), r.cleanVersions(), r.cleanTasks())
}

func (r *Record) cleanVersions() (err error) {
	for i := range r.Versions {
		v := &r.Versions[i]
		if v.Fields, err = v.Clean(); err != nil {
			return fmt.Errorf("version %d: %w", i+1, err)
		}
		if v.Number != i+1 || v.EntryID != r.ID || v.Kind != r.Kind || !IsID(v.VersionID) || v.Action == "" {
			return damaged(fmt.Sprintf("Version %d is out of order or incomplete", i+1))
		}
		if err := cmp.Or(CheckEnum("action", v.Action), v.Origin.Clean()); err != nil {
			return err
		}
	}
	if len(r.Versions) == 0 {
		return nil
	}
	last := r.Versions[len(r.Versions)-1]
	if !last.Equal(r.Fields) || last.Archived != r.Archived {
		return damaged("The entry differs from its last version")
	}
	r.Fields = last.Fields // one copy of the text, not two
	return nil
}

func (r *Record) cleanTasks() error {
	open := 0
	for _, task := range r.Refreshes {
		if task.Status.IsOpen() {
			open++
		}
		if err := task.Clean(); err != nil {
			return err
		}
	}
	if open > 1 || (open == 1 && r.Archived) {
		return damaged("An entry can have one open task at most, and none in the archive")
	}
	return nil
}

// Clean validates a task that comes from an export.
func (t *Task) Clean() error {
	isIncomplete := t.Status == "" || t.Kind == "" || t.Reason == ""
	if isIncomplete || (t.ID != "" && !IsID(t.ID)) || len(t.Reports) > maxReports || len(t.Notes) > maxNotes {
		return damaged("A refresh task is incomplete")
	}
	reasonErr, noteErr := checkStoredRemark("reason", t.Reason), checkStoredRemark("note", t.Note)
	err := cmp.Or(CheckEnum("status", t.Status), CheckEnum("task kind", t.Kind), reasonErr, noteErr, t.Section.Clean())
	for _, report := range t.Reports {
		err = cmp.Or(err, checkStoredRemark("reason", report.Reason), CheckEnum("task kind", report.Kind), report.Location.Clean())
	}
	for _, note := range t.Notes {
		err = cmp.Or(err, note.check())
	}
	return err
}

func damaged(problem string) error {
	return Errorf(InvalidArgs, "%s. Export again, or remove this line's versions and refreshes to import the entry alone.", problem)
}
