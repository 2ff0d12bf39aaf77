package lsp

import (
	"context"
	"slices"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/guard"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// SurveyParams says whether anybody is looking. A folder that is no checkout may be a whole home, and is walked only if so.
type SurveyParams struct {
	IsShown bool `json:"is_shown,omitzero"`
}

// Survey is all that needs a person's attention, apart from the tasks.
type Survey struct {
	// Checked is false for a folder that was passed over.
	Checked bool `json:"checked"`
	// Findings are the sure ones that no open task stands for. BrokenGuards come from a check since HEAD, and are found again only by one.
	Findings     []drift.Finding      `json:"findings"`
	BrokenGuards []drift.Finding      `json:"broken_guards"`
	Changed      []app.FoundStatement `json:"changed"`
	Statements   knowledge.Tally      `json:"statements"`
	Unchecked    []string             `json:"unchecked"`
	// Elsewhere says why the entries and tasks are missing, if the workspace was made under another home.
	Elsewhere string `json:"elsewhere,omitzero"`
}

//nolint:revive // shaped like a Session method
func survey(caller *app.Session, ctx context.Context, p SurveyParams) (Survey, error) {
	found := Survey{BrokenGuards: []drift.Finding{}}
	if !caller.IsMarked && !p.IsShown {
		return found, nil
	}
	checked, err := caller.Pipeline.Check(ctx, check.CheckParams{})
	if err != nil {
		return found, err
	}
	found.Checked, found.Findings, found.Unchecked = true, withoutFlagged(ctx, caller, checked.Findings), checked.Unchecked
	found.addBrokenGuards(ctx, caller)
	found.addStatements(ctx, caller)
	if err := caller.Workspace.CheckIsHere(ctx); err != nil {
		found.Elsewhere = err.Error()
	}
	return found, ctx.Err()
}

func withoutFlagged(ctx context.Context, caller *app.Session, findings []drift.Finding) []drift.Finding {
	if len(findings) == 0 {
		return findings
	}
	open, _ := api.ListRefreshes.Call(ctx, caller.Workspace, api.ListRefreshesParams{}) // with no tasks to show, every finding is
	var flagged []string
	for _, task := range open.Refreshes {
		flagged = append(flagged, task.Findings...)
	}
	return slices.DeleteFunc(findings, func(f drift.Finding) bool { return f.IsAmong(flagged) })
}

func (s *Survey) addBrokenGuards(ctx context.Context, caller *app.Session) {
	if set, _ := guard.Load(caller.Checkout); len(set.Guards) == 0 { // the check has said what is wrong with them
		return
	}
	change, err := caller.Pipeline.Check(ctx, check.CheckParams{Since: "HEAD", Files: true})
	if hasNoCommit := knowledge.CodeOf(err) == knowledge.InvalidArgs; err != nil && !hasNoCommit {
		s.Unchecked = append(s.Unchecked, err.Error())
	}
	for _, f := range change.Findings {
		if !slices.ContainsFunc(s.Findings, func(known drift.Finding) bool { return known.ID == f.ID }) {
			s.BrokenGuards = append(s.BrokenGuards, f)
		}
	}
}

func (s *Survey) addStatements(ctx context.Context, caller *app.Session) {
	all, err := caller.FindStatements(ctx, app.FindStatementsParams{})
	if err != nil {
		s.Unchecked = append(s.Unchecked, err.Error())
	}
	s.Unchecked = append(s.Unchecked, all.Unchecked...)
	s.Statements, s.Changed = all.Counts, all.Statements[:all.Counts.Changed]
}
