package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/drift"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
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
	Fixed     bool              `json:"fixed,omitzero"`
	Refreshes []service.Flagged `json:"refreshes,omitzero"`
	Dismissed []drift.Finding   `json:"dismissed,omitzero"`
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

func (r *checkRun) printText(p *printer) {
	report := r.report
	var subject string
	for _, f := range report.Findings {
		if name := subjectOf(f); name != subject {
			if subject != "" {
				p.linef("")
			}
			subject = name
			p.linef("%s", styled{bold, name})
		}
		p.finding(f)
	}
	if subject != "" {
		p.linef("")
	}
	for _, gap := range report.Unchecked {
		p.linef("%s %s", styled{yellow, "Not checked:"}, gap)
	}
	r.printOutcome(p)
	r.printSummary(p)
}

func subjectOf(f drift.Finding) string {
	if f.File != "" {
		return f.File
	}
	return fmt.Sprintf("entry %s \"%s\"", f.EntryID, f.EntryTitle)
}

func (p *printer) finding(f drift.Finding) {
	place, mark := fmt.Sprintf("%5d", f.Line), styled{red, "stale"}
	if f.Field != "" {
		place = "    -"
	}
	if f.Confidence != drift.Sure {
		mark = styled{yellow, "maybe"}
	}
	detail := string(f.Kind) + " " + f.ID[:8]
	if f.Unmerged && !f.Uncommitted {
		detail = "on this branch only, " + detail
	}
	p.linef("%s  %s  %s  %s", styled{dim, place}, mark, f.Message, styled{dim, "[" + detail + "]"})
}

func (r *checkRun) printOutcome(p *printer) {
	report := r.report
	for _, f := range report.Dismissed {
		p.linef("Dismissed %s in %s.", f.Ref, subjectOf(f))
	}
	if slices.ContainsFunc(report.Dismissed, func(f drift.Finding) bool { return f.File != "" }) {
		p.linef("Commit %s, so that teammates and CI agree.", formats.DismissalsFile)
	}
	switch {
	case report.Fixed:
		p.linef("Fixed %s.", count(len(report.Fixes), "file or entry", "files and entries"))
	case len(report.Fixes) > 0:
		p.linef(nothingChanged)
	case r.fix && report.Waiting == 0:
		p.linef("There is no sure rename to fix.")
	}
	for _, task := range report.Refreshes {
		p.linef("Flagged \"%s\" as task %s.", task.SubjectTitle, styled{cyan, task.ID})
	}
	if r.flag && report.EntriesChecked == 0 {
		p.linef("Only entries can be flagged, and there are none. `freshet import` makes them from these files.")
	}
	if report.Waiting > 0 {
		p.linef("Waiting for the merge: %s from changes that %s does not have yet, and entries are shared by every branch. Add --now to go ahead.",
			count(report.Waiting, "finding in entries comes", "findings in entries come"), cmp.Or(report.DefaultBranch, "the default branch"))
	}
}

func (r *checkRun) printSummary(p *printer) {
	sure, _ := r.report.Actionable(true, func(drift.Finding) bool { return true })
	checked := count(r.report.FilesChecked, "file", "files") + " and " + count(r.report.EntriesChecked, "entry", "entries")
	switch possible := len(r.report.Findings) - len(sure); {
	case r.report.FilesChecked+r.report.EntriesChecked == 0:
		p.linef("Found no instruction files, such as AGENTS.md, and no entries. Name a Markdown file to check it.")
	case len(r.report.Findings) == 0:
		p.linef("%s in %s.", styled{green, "Found nothing stale"}, checked)
	case possible > 0:
		p.linef("%s and %d possible in %s.", count(len(sure), "sure finding", "sure findings"), possible, checked)
	default:
		p.linef("%s in %s.", count(len(sure), "sure finding", "sure findings"), checked)
	}
	if !r.fix && slices.ContainsFunc(sure, drift.Finding.CanFix) {
		p.linef("%s", styled{dim, "`freshet check --fix` writes the new paths for you."})
	}
	if len(sure) > 0 {
		p.linef("%s", styled{dim, "If a finding is wrong, `freshet check --dismiss ID` remembers that."})
	}
}
