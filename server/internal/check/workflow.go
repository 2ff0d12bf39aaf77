package check

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Request is a check, and what to do about its findings.
type Request struct {
	CheckParams
	// Dismiss has the ids, or their starts, of findings that are wrong.
	Dismiss   []string
	Flag, Fix bool
	// Now acts on entries without waiting for a change to reach the default branch.
	Now bool
	// Agrees shows the fixes' diffs to the person, and reports whether to apply them.
	Agrees func(diffs ...string) bool
}

// Outcome is the findings that remain after a request, and what it did.
type Outcome struct {
	Checked
	Fixes []Fix `json:"fixes,omitzero"`
	// Fixed is set when Fixes were applied. Closed is the tasks that they mended, and VerdictsLost counts the verdicts that they ended.
	Fixed        bool            `json:"fixed,omitzero"`
	Closed       []string        `json:"closed_refreshes,omitzero"`
	VerdictsLost int             `json:"verdicts_lost,omitzero"`
	Refreshes    []api.Flagged   `json:"refreshes,omitzero"`
	Unflagged    []Unflagged     `json:"not_flagged,omitzero"`
	Dismissed    []drift.Finding `json:"dismissed,omitzero"`
	// MustCommit is set when a dismissal went into the file that the repository commits.
	MustCommit bool `json:"-"`
	// Waiting counts the findings in entries that were left until their change is merged.
	Waiting int `json:"waiting_for_merge,omitzero"`
}

// Run dismisses, checks, fixes and flags, in that order.
func (p Pipeline) Run(ctx context.Context, r Request) (outcome Outcome, err error) {
	if outcome.Dismissed, err = p.toDismiss(ctx, r); err != nil {
		return outcome, err
	}
	for _, f := range outcome.Dismissed {
		dismissal, err := p.Dismiss(ctx, f)
		if err != nil {
			return Outcome{}, err
		}
		outcome.MustCommit = outcome.MustCommit || dismissal.MustCommit
	}
	if outcome.Checked, err = p.Check(ctx, r.CheckParams); err != nil {
		return outcome, err
	}
	if r.Fix {
		if err := p.offerFixes(ctx, r, &outcome); err != nil {
			return outcome, err
		}
	}
	if r.Flag {
		var ready []drift.Finding
		ready, outcome.Waiting = outcome.Flaggable(r.Now)
		err = p.flagFindings(ctx, ready, &outcome)
	}
	return outcome, err
}

// toDismiss returns the findings that a request dismisses. Every id must name one.
func (p Pipeline) toDismiss(ctx context.Context, r Request) (dismissed []drift.Finding, err error) {
	if len(r.Dismiss) == 0 {
		return nil, nil
	}
	r.All = true
	checked, err := p.Check(ctx, r.CheckParams)
	if err != nil {
		return nil, err
	}
	for _, id := range r.Dismiss {
		f, err := checked.withID(id)
		if err != nil {
			return nil, err
		}
		dismissed = append(dismissed, f)
	}
	return dismissed, nil
}

func (c Checked) withID(start string) (drift.Finding, error) {
	matches := slices.DeleteFunc(slices.Clone(c.Findings), func(f drift.Finding) bool { return !strings.HasPrefix(f.ID, start) })
	if len(matches) == 0 {
		matches = slices.DeleteFunc(slices.Clone(c.Findings), func(f drift.Finding) bool {
			return !slices.ContainsFunc(f.Aliases, func(id string) bool { return strings.HasPrefix(id, start) })
		})
	}
	if len(matches) == 0 || start == "" {
		return drift.Finding{}, knowledge.Errorf(knowledge.NotFound,
			"No finding has the id %s, or it is dismissed already. Run `freshet check` for the ids.", knowledge.Quote(start))
	}
	if slices.ContainsFunc(matches, func(f drift.Finding) bool { return f.ID != matches[0].ID }) {
		return drift.Finding{}, knowledge.Errorf(knowledge.InvalidArgs,
			"More than one finding starts with %s. Give more of the id.", knowledge.Quote(start))
	}
	return matches[0], nil
}

func (p Pipeline) offerFixes(ctx context.Context, r Request, outcome *Outcome) (err error) {
	var ready []drift.Finding
	ready, outcome.Waiting = outcome.Fixable(r.Now)
	outcome.Fixes = PlanFixes(ready)
	var diffs []string
	for _, fix := range outcome.Fixes {
		diffs = append(diffs, fix.Diff)
	}
	if len(diffs) == 0 || !r.Agrees(diffs...) {
		return nil
	}
	outcome.Closed, err = p.ApplyFixes(ctx, outcome.Fixes)
	if r.Staged && knowledge.CodeOf(err) == knowledge.Conflict {
		return knowledge.Errorf(knowledge.Conflict,
			"A file to fix has changes that are not staged. Stage them with `git add`, or run `freshet check --fix` without --staged.")
	}
	if err != nil {
		return err
	}
	outcome.Fixed, outcome.VerdictsLost = true, p.verdictsLostTo(ctx, outcome.Fixes)
	outcome.Checked, err = p.Check(ctx, r.CheckParams)
	return err
}
