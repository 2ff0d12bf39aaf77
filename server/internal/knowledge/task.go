package knowledge

import (
	"fmt"
	"slices"
	"time"
)

const maxReports = 10

// Status is where a refresh task stands.
type Status string

// Pending and InProgress tasks are open; the rest are closed.
const (
	Pending    Status = "pending"
	InProgress Status = "in_progress"
	Applied    Status = "applied"
	Rejected   Status = "rejected"
	Superseded Status = "superseded"
)

// Values lists every status.
func (Status) Values() []string { return Names(Pending, InProgress, Applied, Rejected, Superseded) }

// IsOpen reports whether a task with this status still needs work.
func (s Status) IsOpen() bool { return s == Pending || s == InProgress }

// TaskKind says what is thought to be wrong with an entry.
type TaskKind string

// The kinds of refresh task.
const (
	Drift           TaskKind = "drift"
	ContradictsCode TaskKind = "contradicts_code"
	DuplicateEntry  TaskKind = "duplicate"
	TooNarrow       TaskKind = "too_narrow"
	Unclear         TaskKind = "unclear"
)

// Values lists every kind of task.
func (TaskKind) Values() []string {
	return Names(Drift, ContradictsCode, DuplicateEntry, TooNarrow, Unclear)
}

// Report is one flag: why somebody doubts a version of an entry.
type Report struct {
	Number int      `json:"number"`
	Kind   TaskKind `json:"kind"`
	Reason string   `json:"reason"`
	Author
	Version   int       `json:"version"`
	CreatedAt time.Time `json:"created_at"`
	// FromCheck is set when the reason only words the task's findings, so that fixing those answers it.
	FromCheck bool `json:"from_check,omitzero"`
	// Location is set if a checkout flagged a section.
	Location *Location `json:"location,omitzero"`
}

// Task is a refresh task. Its kind, reason and author are those of the report
// that opened it, and outlast that report's place among the newest ten.
type Task struct {
	ID             string    `json:"refresh_id"`
	SubjectID      string    `json:"subject_id"`
	Status         Status    `json:"status"`
	Kind           TaskKind  `json:"kind"`
	Reason         string    `json:"reason"`
	FlaggedBy      Author    `json:"flagged_by"`
	FlaggedVersion int       `json:"flagged_version"`
	CreatedAt      time.Time `json:"created_at"`
	Reports        []Report  `json:"reports,omitzero"`
	// Notes are the newest ten, oldest first.
	Notes []TaskNote `json:"notes,omitzero"`
	// Findings are fingerprints of the drift findings that the task is about.
	// Rejecting the task dismisses them.
	Findings []string `json:"findings,omitzero"`
	// Section is set if the text is in a file.
	Section *TaskSection `json:"section,omitzero"`
	Claim
	Verdict
}

// Verdict is how a task was closed.
type Verdict struct {
	Note     string    `json:"note,omitzero"`
	ClosedBy string    `json:"closed_by,omitzero"`
	ClosedAt time.Time `json:"closed_at,omitzero"`
	// ClosedByVersion is the entry's version that closed the task. Undoing it reopens the task.
	ClosedByVersion int `json:"closed_by_version,omitzero"`
}

// NewTask opens a task with its first report.
func NewTask(subjectID string, report Report) Task {
	report.Number = 1
	return Task{
		ID: NewID(), SubjectID: subjectID, Status: Pending, Kind: report.Kind, Reason: report.Reason,
		FlaggedBy: report.Author, FlaggedVersion: report.Version, CreatedAt: report.CreatedAt, Reports: []Report{report},
	}
}

// AddReport keeps a further report unless the task already says the same, and reports whether it did.
func (t *Task) AddReport(report Report) bool {
	sameReason := func(other Report) bool { return TitleKey(other.Reason) == TitleKey(report.Reason) }
	if sameReason(Report{Reason: t.Reason}) || slices.ContainsFunc(t.Reports, sameReason) {
		return false
	}
	report.Number = t.lastReport() + 1
	t.Reports = append(t.Reports, report)
	t.Reports = t.Reports[max(0, len(t.Reports)-maxReports):]
	return true
}

// AddFindings notes further findings that the task is about, and reports whether any was new.
func (t *Task) AddFindings(fingerprints []string) bool {
	before := len(t.Findings)
	known := map[string]bool{}
	for _, fingerprint := range t.Findings {
		known[fingerprint] = true
	}
	for _, fingerprint := range fingerprints {
		if !known[fingerprint] {
			known[fingerprint] = true
			t.Findings = append(t.Findings, fingerprint)
		}
	}
	return len(t.Findings) > before
}

// KnownReports returns the newest reports, after the one that opened the task if that is no longer among them.
func (t Task) KnownReports() []Report {
	if len(t.Reports) > 0 && t.Reports[0].Reason == t.Reason {
		return t.Reports
	}
	first := Report{Number: 1, Kind: t.Kind, Reason: t.Reason, Author: t.FlaggedBy, Version: t.FlaggedVersion, CreatedAt: t.CreatedAt}
	return append([]Report{first}, t.Reports...)
}

func (t *Task) lastReport() int {
	if len(t.Reports) == 0 {
		return 0
	}
	return t.Reports[len(t.Reports)-1].Number
}

// Close ends an open task.
func (t *Task) Close(status Status, verdict Verdict) {
	t.Status, t.Verdict, t.Claim = status, verdict, Claim{}
}

// SplitUnread moves the reports that arrived after the holder's last brief into
// a new task, so that closing this one does not close them unread.
func (t *Task) SplitUnread() (followUp Task, found bool) {
	first := slices.IndexFunc(t.Reports, func(r Report) bool { return r.Number > t.LastReportRead })
	if first < 0 {
		return Task{}, false
	}
	followUp = NewTask(t.SubjectID, t.Reports[first])
	if t.Section != nil {
		followUp.Section = t.Section.unworked()
	}
	for _, report := range t.Reports[first+1:] {
		followUp.AddReport(report)
	}
	// Findings are not tied to reports, so none counts as judged while any report is unread.
	followUp.Findings, t.Findings = t.Findings, nil
	t.Reports = t.Reports[:first]
	return followUp, true
}

// Reopen makes a task pending again, with no verdict and no holder.
func (t *Task) Reopen() {
	t.Status, t.Verdict, t.Claim = Pending, Verdict{}, Claim{}
	if t.Section != nil {
		t.Section = t.Section.unworked()
	}
}

// MergeInto hands a task that would reopen to the entry's open task.
func (t *Task) MergeInto(open *Task, why string, now time.Time) {
	for _, report := range t.KnownReports() {
		open.AddReport(report)
	}
	for _, note := range t.Notes {
		open.AddNote(note)
	}
	open.AddFindings(t.Findings)
	t.Close(Superseded, Verdict{
		Note: fmt.Sprintf("%s, and it was merged into task %s.", why, open.ID), ClosedBy: t.ClosedBy, ClosedAt: now,
	})
}

// TaskWarning is the doubt that an open task casts on its entry.
func TaskWarning(refreshID, reason string) Warning {
	return Warning{RefreshID: refreshID, Message: "Flagged as possibly stale: " + Shorten(reason, 240)}
}

// Refresh is a task as callers see it, with its subject.
type Refresh struct {
	Task
	SubjectType        Kind   `json:"subject_type"`
	SubjectTitle       string `json:"subject_title"`
	NodePath           Path   `json:"node_path"`
	EditedSinceFlagged bool   `json:"edited_since_flagged"`
	// Source is FromFile if the subject is a section. File and Line say where the caller's checkout has it, and Missing that it has not.
	Source  string `json:"source,omitzero"`
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Missing bool   `json:"missing,omitzero"`
}

// View shows the task beside its subject. A lapsed claim is not shown.
func (t Task) View(subject Entry) Refresh {
	if t.Status != InProgress {
		t.Claim = Claim{}
	}
	if t.IsOnSection() && t.Section.Renamed != nil {
		subject = t.Section.Renamed.Entry()
	}
	return Refresh{
		Task: t, SubjectType: subject.Kind, SubjectTitle: subject.Title, NodePath: subject.NodePath,
		Source: subject.Source, File: subject.Label().File,
		EditedSinceFlagged: t.Status.IsOpen() && subject.Version > t.FlaggedVersion,
	}
}
