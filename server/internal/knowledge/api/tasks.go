package api

import (
	"cmp"
	"slices"

	"freshet/server/internal/knowledge"
)

// ClaimParams takes a task, or renews the claim that has ClaimToken.
type ClaimParams struct {
	RefreshID string `json:"refresh_id"`
	// ClaimedBy is how the holder is shown to others. The default is the actor's name.
	ClaimedBy  string `json:"claimed_by,omitzero"`
	ClaimToken string `json:"claim_token,omitzero"`
	Force      bool   `json:"force,omitzero"`
	Seen       *Seen  `json:"seen,omitzero"`
}

func (p *ClaimParams) clean() (err error) {
	p.ClaimedBy, err = knowledge.CleanLine("claimed_by", p.ClaimedBy)
	return cmp.Or(err, p.Seen.clean())
}

// Brief is all that the holder of a task needs to work it.
type Brief struct {
	// Stale has the subject's sure findings, where there is a checkout to find them in.
	Stale []StaleLine `json:"stale,omitzero"`
	knowledge.Refresh
	ClaimToken string  `json:"claim_token"`
	Subject    Subject `json:"subject"`
	// FlaggedStatements are those of the subject that an audit found false.
	FlaggedStatements []FlaggedStatement `json:"flagged_statements,omitzero"`
	EarlierVerdicts   []EarlierVerdict   `json:"earlier_verdicts"`
	AIInstructions    string             `json:"ai_instructions"`
	References
}

// Subject is the entry or section under repair. Its content is in Body.
type Subject struct {
	Type knowledge.Kind `json:"type"`
	knowledge.Entry
	Body string `json:"body"`
	// Part is set if Body has only the stale lines of a long section, and their neighbours.
	Part bool `json:"part,omitzero"`
}

// StaleLine is a finding as a brief has it. A section's lines are those of its file.
type StaleLine struct {
	Line          int    `json:"line"`
	Text          string `json:"text"`
	Message       string `json:"message"`
	CommitSubject string `json:"commit_subject,omitzero"`
}

// EarlierVerdict is how a past task on the same entry ended.
type EarlierVerdict struct {
	RefreshID string           `json:"refresh_id"`
	Status    knowledge.Status `json:"status"`
	Reason    string           `json:"reason"`
	knowledge.Verdict
}

// AddWarnings implements Delivery.
func (b *Brief) AddWarnings(judge Judge) {
	whole := b.Subject.Entry
	whole.Content = b.Subject.Body
	b.Subject.Warnings = append(b.Subject.Warnings, judge(whole)...)
}

// GetRefreshParams names one task.
type GetRefreshParams struct {
	RefreshID string `json:"refresh_id"`
}

// ListRefreshesParams chooses tasks. With no statuses it means the open ones.
type ListRefreshesParams struct {
	Statuses []knowledge.Status `json:"statuses,omitzero"`
	// Path keeps the tasks whose subject applies at or below it.
	Path knowledge.Path `json:"path,omitzero"`
	Page
}

func (p *ListRefreshesParams) clean() error {
	if len(p.Statuses) == 0 {
		p.Statuses = []knowledge.Status{knowledge.Pending, knowledge.InProgress}
	}
	for _, status := range p.Statuses {
		if err := knowledge.CheckEnum("status", status); err != nil {
			return err
		}
	}
	return cmp.Or(cleanScope(&p.Path), p.check())
}

// RefreshList is a page of tasks: oldest first, or most recently closed first if only closed ones were asked for.
type RefreshList struct {
	Refreshes  []knowledge.Refresh `json:"refreshes"`
	Total      int                 `json:"total"`
	Path       knowledge.Path      `json:"path,omitzero"`
	NextCursor string              `json:"next_cursor,omitzero"`
}

// FlagParams doubts an entry or a section, named by its id, or by its file with a heading or a line.
type FlagParams struct {
	SubjectID   string             `json:"subject_id,omitzero"`
	SubjectType knowledge.Kind     `json:"subject_type,omitzero"`
	File        knowledge.Path     `json:"file,omitzero"`
	Heading     string             `json:"heading,omitzero"`
	Line        int                `json:"line,omitzero"`
	Kind        knowledge.TaskKind `json:"kind,omitzero"`
	Reason      string             `json:"reason"`
	// Findings are the fingerprints of the drift findings that the flag is about.
	Findings []string `json:"findings,omitzero"`
	// FromCheck says that the reason only words those findings.
	FromCheck bool `json:"from_check,omitzero"`
	// Section is the subject, as a caller with a checkout names a section.
	Section *knowledge.SectionRef `json:"section,omitzero"`
	// Location is the line that such a caller doubts. Seen is the section as it is there now, if its open task knows it otherwise.
	Location *knowledge.Location `json:"location,omitzero"`
	Seen     *Seen               `json:"seen,omitzero"`
}

func (p *FlagParams) clean() (err error) {
	if p.Reason, err = knowledge.CleanRemark("reason", p.Reason); err != nil {
		return err
	}
	switch {
	case p.Reason == "":
		return knowledge.Errorf(knowledge.InvalidArgs, "The reason is empty. Say in a sentence what looks wrong.")
	case p.SubjectID == "" && p.File == "" && p.Section == nil:
		return knowledge.Errorf(knowledge.InvalidArgs, "Name what is stale: give subject_id, or file with heading or line.")
	case p.Line < 0:
		return knowledge.Errorf(knowledge.InvalidArgs, "Lines are numbered from 1.")
	}
	if err := cmp.Or(checkFindings(p.Findings), p.Section.Clean(), p.Location.Clean(), p.Seen.clean()); err != nil {
		return err
	}
	p.Kind = cmp.Or(p.Kind, knowledge.Drift)
	return cmp.Or(knowledge.CheckEnum("kind", p.Kind), knowledge.CheckEnum("subject_type", p.SubjectType), cleanScope(&p.File))
}

// Flagged is the task that a flag opened or joined.
type Flagged struct {
	knowledge.Refresh
	AlreadyPending bool `json:"already_pending"`
	// Queued is set if the flag waits on this machine for a team's server.
	Queued bool `json:"queued,omitzero"`
}

// AgreeParams says that a task's subject is indeed stale. The task stays open, for whoever repairs it.
type AgreeParams struct {
	RefreshID string `json:"refresh_id"`
	Note      string `json:"note,omitzero"`
}

func (p *AgreeParams) clean() (err error) {
	p.Note, err = knowledge.CleanRemark("note", p.Note)
	return err
}

// ResolveParams closes a task as applied or rejected, or releases it as pending.
type ResolveParams struct {
	RefreshID  string           `json:"refresh_id"`
	Status     knowledge.Status `json:"status"`
	Note       string           `json:"note,omitzero"`
	ClaimToken string           `json:"claim_token,omitzero"`
	Force      bool             `json:"force,omitzero"`
	// LastReportRead is the number of the newest report that the caller was shown. Later ones become a new task.
	LastReportRead int `json:"last_report_read,omitzero"`
	// Findings are further findings that the task turns out to be about.
	Findings []string `json:"findings,omitzero"`
	Seen     *Seen    `json:"seen,omitzero"`
}

func checkFindings(ids []string) error {
	if slices.ContainsFunc(ids, func(id string) bool { return !knowledge.IsID(id) }) {
		return knowledge.Errorf(knowledge.InvalidArgs, "findings must be fingerprints, as a check reports them.")
	}
	return nil
}

func (p *ResolveParams) clean() (err error) {
	if err := cmp.Or(checkFindings(p.Findings), p.Seen.clean()); err != nil {
		return err
	}
	if p.Status != knowledge.Applied && p.Status != knowledge.Rejected && p.Status != knowledge.Pending {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"%s is not a valid status. Use applied or rejected, or pending to release the task.", knowledge.Quote(string(p.Status)))
	}
	p.Note, err = knowledge.CleanRemark("note", p.Note)
	return err
}

// Resolved is a task after a verdict.
type Resolved struct {
	knowledge.Refresh
	// FollowUpID is a new task, made of reports that arrived after the holder's last brief.
	FollowUpID string `json:"follow_up_refresh_id,omitzero"`
}
