package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/check"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/team/replica"
)

// Summary is how a repository's instructions stand.
type Summary struct {
	Files    int `json:"files"`
	Sections int `json:"sections"`
	Entries  int `json:"entries"`

	SureFindings     int `json:"sure_findings"`
	PossibleFindings int `json:"possible_findings"`
	// Unchecked says what could not be read or checked, and why.
	Unchecked []string `json:"unchecked"`

	OpenTasks    int `json:"open_tasks"`
	ClaimedTasks int `json:"claimed_tasks"`
	// OldestTaskDays is the age of the open task that has waited longest.
	OldestTaskDays int `json:"oldest_task_days"`

	// Statements says how much has been verified, and how much of that has changed since.
	Statements knowledge.Tally `json:"statements"`

	// AlwaysOn is what applies whatever the work, largest first. AlwaysOnBytes is its size, with a text that several files
	// have counted once.
	AlwaysOn      []Load `json:"always_on"`
	AlwaysOnBytes int    `json:"always_on_bytes"`

	// Undelivered is what no assistant was given on this machine in the last 30 days, of which ActiveDays had any delivery.
	// With none, it is empty.
	Undelivered []Undelivered `json:"undelivered"`
	ActiveDays  int           `json:"active_days"`

	// SetAside is what a team's server has lost by going back to a backup.
	SetAside []replica.SetAside `json:"set_aside,omitzero"`
}

// Load is the bytes that a file adds to a conversation. With no file, it is those of the stored entries.
type Load struct {
	File  string `json:"file,omitzero"`
	Bytes int    `json:"bytes"`
}

// Undelivered names a section or an entry.
type Undelivered struct {
	knowledge.Label
	Line int `json:"line,omitzero"`
}

// Status sums up the repository's instructions on one screen. It changes nothing.
func (s *Session) Status(ctx context.Context) (Summary, error) {
	if _, err := s.WorkspaceID(ctx); err != nil {
		return Summary{}, err
	}
	checked, err := s.Pipeline.Check(ctx, check.CheckParams{All: true})
	if err != nil {
		return Summary{}, err
	}
	sure := len(checked.Sure())
	summary := Summary{
		Files: checked.FilesChecked, SureFindings: sure, PossibleFindings: len(checked.Findings) - sure,
		Unchecked: checked.Unchecked,
	}
	texts, err := summary.countTexts(ctx, s, checked.Library)
	if err != nil {
		return summary, err
	}
	summary.SetAside = s.Workspace.SetAside(ctx)
	audited, err := s.auditInOrder(ctx, nil)
	if err != nil {
		return summary, err
	}
	summary.Statements = audited.Counts
	for _, gap := range audited.Unchecked {
		if strings.HasPrefix(gap, audit.RecordFile) {
			summary.Unchecked = append(summary.Unchecked, gap)
		}
	}
	summary.weighAlwaysOn(texts)
	summary.findUndelivered(s, texts)
	return summary, summary.countTasks(ctx, s)
}

// countTexts returns every section and entry.
func (summary *Summary) countTexts(ctx context.Context, s *Session, library *sections.Library) ([]knowledge.Entry, error) {
	var texts []knowledge.Entry
	files, err := library.All(ctx)
	if err != nil {
		return nil, err
	}
	for _, section := range sections.Of(files) {
		summary.Sections++
		texts = append(texts, section.Entry())
	}
	stored, err := api.ListEntries.Call(ctx, s.Workspace, api.ListEntriesParams{})
	summary.Entries = len(stored.Entries)
	return append(texts, stored.Entries...), err
}

func (summary *Summary) weighAlwaysOn(texts []knowledge.Entry) {
	bytes, counted := map[string]int{}, map[string]bool{}
	for _, text := range texts {
		if _, applies := text.ReachTo([]knowledge.Path{knowledge.Root}); !applies || text.Activation != knowledge.Auto {
			continue
		}
		size := len(text.Title) + len(text.Content)
		bytes[text.Label().File] += size
		if !counted[text.Content] {
			counted[text.Content] = true
			summary.AlwaysOnBytes += size
		}
	}
	summary.AlwaysOn = []Load{}
	for _, file := range slices.Sorted(maps.Keys(bytes)) {
		summary.AlwaysOn = append(summary.AlwaysOn, Load{File: file, Bytes: bytes[file]})
	}
	slices.SortStableFunc(summary.AlwaysOn, func(a, b Load) int { return b.Bytes - a.Bytes })
}

func (summary *Summary) findUndelivered(s *Session, texts []knowledge.Entry) {
	var delivered map[string]bool
	delivered, summary.ActiveDays = s.Home.Usage(s.Checkout).Delivered(s.Home.Now())
	summary.Undelivered = []Undelivered{}
	for _, text := range texts {
		if summary.ActiveDays > 0 && !delivered[text.ID] {
			label := text.Label()
			label.Description = ""
			summary.Undelivered = append(summary.Undelivered, Undelivered{Label: label, Line: text.Line})
		}
	}
}

func (summary *Summary) countTasks(ctx context.Context, s *Session) error {
	open, err := api.ListRefreshes.Call(ctx, s.Workspace, api.ListRefreshesParams{})
	for _, task := range open.Refreshes {
		summary.OpenTasks++
		if task.Status == knowledge.InProgress {
			summary.ClaimedTasks++
		}
		summary.OldestTaskDays = max(summary.OldestTaskDays, int(s.Home.Now().Sub(task.CreatedAt).Hours()/24))
	}
	return err
}
