package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

var checkFormats = []string{"text", "json", "sarif", "github"}

// checkRun is one run of check: its flags, and what came of it.
type checkRun struct {
	app                 *app
	params              session.CheckParams
	format              string
	flag, fix, yes, now bool
	dismiss             []string

	report checkReport
}

type checkReport struct {
	session.Checked
	Fixes []session.Fix `json:"fixes,omitzero"`
	// Fixed is set when Fixes were applied, and Findings are those that remain.
	Fixed     bool            `json:"fixed,omitzero"`
	Refreshes []api.Flagged   `json:"refreshes,omitzero"`
	Dismissed []drift.Finding `json:"dismissed,omitzero"`
	// Waiting counts the findings in entries that --fix or --flag left until their change is merged.
	Waiting int `json:"waiting_for_merge,omitzero"`
}

func (a *app) checkCommand() *cobra.Command {
	run := checkRun{app: a, format: "text"}
	command := a.command("check [PATH...]", "Find what the repository proves stale, in instruction files and entries",
		`freshet check                                       # needs no set-up, and changes nothing
freshet check --fix                                 # offers to write the new paths
freshet check --since origin/main --format github   # in a pull request
freshet check --dismiss 5f2c9a1b                    # that finding is wrong: the text is still true`,
		run.run)
	flags := command.Flags()
	flags.BoolVar(&run.params.All, "all", false, "show possible findings too, and look for missing symbols")
	flags.StringVar(&run.params.Since, "since", "", "report only what the change since `REV` made stale")
	flags.BoolVar(&run.flag, "flag", false, "open a refresh task for each entry with sure findings")
	flags.BoolVar(&run.fix, "fix", false, "show a diff of the sure renames, and apply it if you agree")
	flags.BoolVar(&run.yes, "yes", false, "with --fix, do not ask")
	flags.BoolVar(&run.now, "now", false, "with --flag or --fix, do not wait for a change to reach the default branch")
	flags.StringArrayVar(&run.dismiss, "dismiss", nil, "remember that the finding with this `ID` is wrong; may be repeated")
	enumFlag(command, &run.format, "format", "the output", checkFormats)
	return command
}

func (r *checkRun) run(ctx context.Context, s *session.Session, paths []string) (err error) {
	switch {
	case !slices.Contains(checkFormats, r.format):
		return misuse(fmt.Sprintf("%q is not a format. Use one of: %s.", r.format, strings.Join(checkFormats, ", ")))
	case r.app.asJSON && r.format != "text" && r.format != "json":
		return misuse("Give --json or --format " + r.format + ", not both.")
	case r.yes && !r.fix:
		return misuse("--yes goes with --fix.")
	case r.now && !r.fix && !r.flag:
		return misuse("--now goes with --flag or --fix.")
	}
	r.app.asJSON, r.params.Paths = r.app.asJSON || r.format == "json", paths
	r.app.rawOutput = r.format == "sarif" || r.format == "github"
	if len(r.dismiss) > 0 {
		err = r.dismissFindings(ctx, s)
	}
	if err == nil {
		r.report.Checked, err = s.Check(ctx, r.params)
	}
	if err == nil && r.fix {
		err = r.fixFindings(ctx, s)
	}
	if err == nil && r.flag {
		var ready []drift.Finding
		ready, r.report.Waiting = r.report.Actionable(r.now, func(f drift.Finding) bool { return f.EntryID != "" })
		r.report.Refreshes, err = s.FlagFindings(ctx, ready)
	}
	if err == nil {
		err = r.print()
	}
	if err == nil && r.report.HasSure() {
		return exitCode(exitRefused)
	}
	return err
}

func (r *checkRun) dismissFindings(ctx context.Context, s *session.Session) error {
	checked, err := s.Check(ctx, r.params)
	if err != nil {
		return err
	}
	for _, id := range r.dismiss {
		matches := slices.DeleteFunc(slices.Clone(checked.Findings), func(f drift.Finding) bool { return id == "" || !strings.HasPrefix(f.ID, id) })
		if len(matches) == 0 {
			return knowledge.Errorf(knowledge.NotFound, "No finding has the id %s. Run `freshet check` for the ids; a possible finding needs --all here too.", knowledge.Quote(id))
		}
		if slices.ContainsFunc(matches, func(f drift.Finding) bool { return f.ID != matches[0].ID }) {
			return knowledge.Errorf(knowledge.InvalidArgs, "More than one finding starts with %s. Give more of the id.", knowledge.Quote(id))
		}
		r.report.Dismissed = append(r.report.Dismissed, matches[0])
	}
	for _, f := range r.report.Dismissed {
		if err := s.Dismiss(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

func (r *checkRun) fixFindings(ctx context.Context, s *session.Session) (err error) {
	var ready []drift.Finding
	ready, r.report.Waiting = r.report.Actionable(r.now, drift.Finding.CanFix)
	if r.report.Fixes = r.report.PlanFixes(ready); len(ready) == 0 {
		return nil
	}
	var diffs []string
	for _, fix := range r.report.Fixes {
		diffs = append(diffs, fix.Diff)
	}
	if !r.app.agrees(ctx, r.yes, diffs...) {
		return nil
	}
	for _, fix := range r.report.Fixes {
		if err := s.ApplyFix(ctx, fix); err != nil {
			return err
		}
	}
	r.report.Fixed = true
	r.report.Checked, err = s.Check(ctx, r.params)
	return err
}

func (r *checkRun) print() error {
	if !r.app.rawOutput {
		return r.app.show(r.report, r.printText)
	}
	p := newPrinter(r.app.Out)
	if r.format == "sarif" {
		p.write(sarif(r.report.Checked))
	} else {
		p.write(githubAnnotations(r.report.Checked))
	}
	return p.err
}
