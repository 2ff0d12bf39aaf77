package lsp

import (
	"context"
	"slices"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// FindingParams names a finding, with the params of the check that gave it.
type FindingParams struct {
	check.CheckParams
	ID string `json:"id"`
}

// findAgain checks afresh, since the list that the person chose from may be old.
func findAgain(ctx context.Context, caller *app.Session, p FindingParams) (drift.Finding, *sections.Library, error) {
	outcome, err := caller.Pipeline.Run(ctx, check.Request{CheckParams: p.CheckParams})
	if err != nil {
		return drift.Finding{}, nil, err
	}
	f, err := findingWithID(outcome.Findings, p.ID)
	return f, outcome.Library, err
}

func findingWithID(findings []drift.Finding, id string) (drift.Finding, error) {
	at := slices.IndexFunc(findings, func(f drift.Finding) bool { return f.ID == id })
	if at < 0 {
		return drift.Finding{}, knowledge.Errorf(knowledge.NotFound, "That finding is no longer there.")
	}
	return findings[at], nil
}

//nolint:revive // shaped like a Session method
func dismissFinding(caller *app.Session, ctx context.Context, p FindingParams) (check.Dismissal, error) {
	f, _, err := findAgain(ctx, caller, p)
	if err != nil {
		return check.Dismissal{}, err
	}
	return caller.Pipeline.Dismiss(ctx, f)
}

//nolint:revive // shaped like a Session method
func flagFinding(caller *app.Session, ctx context.Context, p FindingParams) (api.Flagged, error) {
	f, library, err := findAgain(ctx, caller, p)
	if err != nil {
		return api.Flagged{}, err
	}
	return openTask(ctx, caller, library, f)
}

// openTask flags the entry or the section that a finding is in.
func openTask(ctx context.Context, caller *app.Session, library *sections.Library, f drift.Finding) (api.Flagged, error) {
	flag := check.FlagFor([]drift.Finding{f})
	if section := library.Paired(f.SectionID); section != nil {
		return library.Flag(ctx, section, flag)
	}
	return caller.Flag(ctx, flag)
}
