package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"freshet/server/internal/check"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/check/review"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// printOutcome says what --dismiss, --fix and --flag did.
func (r *checkRun) printOutcome(p *printer) {
	outcome := r.outcome
	for _, f := range outcome.Dismissed {
		p.wrapf(2, "Dismissed %s in %s.", f.Ref, report.SubjectOf(f))
	}
	if outcome.MustCommit {
		p.wrapf(2, "Commit %s, so that teammates and CI agree.", checkout.DismissalsFile)
	}
	if r.request.Fix {
		r.printFixed(p)
	}
	if r.request.Flag {
		r.printFlagged(p)
	}
	if outcome.Waiting > 0 {
		p.wrapf(2, "Waiting for the merge: %s from changes that %s does not have yet, "+
			"and entries and tasks are shared by every branch. Add --now to go ahead.",
			knowledge.Count(outcome.Waiting, "finding comes", "findings come"),
			cmp.Or(outcome.DefaultBranch, "the default branch"))
	}
}

func (r *checkRun) printFixed(p *printer) {
	switch {
	case r.outcome.Fixed:
		for _, fix := range r.outcome.Fixes {
			p.wrapf(2, "Fixed %s.", cmp.Or(fix.File, "entry "+fix.EntryID))
		}
		for _, task := range r.outcome.Closed {
			p.wrapf(2, "That closed task %s.", task)
		}
		if lost := r.outcome.VerdictsLost; lost > 0 {
			reworded := knowledge.Count(lost, "statement has", "statements have")
			p.wrapf(2, "%s new words, and so no verdict now. Run `freshet audit`.", reworded)
		}
		p.wrapf(2, "%s", styled{dim, "To take back the fixes in a section or an entry, run `freshet revert` with its FILE:LINE or id."})
		if r.request.Staged {
			p.wrapf(2, "Freshet stages nothing, so the commit has these findings until you run `git add`.")
		}
	case len(r.outcome.Fixes) > 0:
		p.wrapf(2, nothingChanged)
	case !slices.ContainsFunc(r.outcome.Findings, drift.Finding.CanFix):
		p.wrapf(2, "No finding has a fix.")
	}
}

// printFlagged accounts for every sure finding but those that wait.
func (r *checkRun) printFlagged(p *printer) {
	for _, task := range r.outcome.Refreshes {
		p.flagged(task)
	}
	for _, left := range r.outcome.Unflagged {
		p.wrapf(2, "%s %s. %s", styled{yellow, "Not flagged:"}, report.PlaceOf(left.Finding), left.Reason)
	}
	switch sure := len(r.outcome.Sure()); {
	case sure == 0:
		p.wrapf(2, "There is no sure finding to flag.")
	case sure < len(r.outcome.Findings):
		p.wrapf(2, "Possible findings are not flagged. For one that is right, run `freshet refresh request FILE:LINE`.")
	}
}

func (r *checkRun) printSummary(p *printer) {
	outcome := r.outcome
	checked := knowledge.Count(outcome.FilesChecked, "file", "files")
	if outcome.DocumentsChecked > 0 {
		checked += ", " + knowledge.Count(outcome.DocumentsChecked, "linked document", "linked documents")
	}
	checked += " and " + knowledge.Count(outcome.EntriesChecked, "entry", "entries")
	var questions string
	if len(outcome.Review) > 0 {
		questions = ", and " + knowledge.Count(len(outcome.Review), "statement", "statements") + " to review"
	}
	switch hasNoTexts := outcome.FilesChecked+outcome.EntriesChecked == 0; {
	case len(outcome.Findings) > 0:
		p.wrapf(2, "%s%s (checked %s).", styled{bold, countFindings(outcome.Checked)}, questions, checked)
	case hasNoTexts && len(outcome.Unchecked) > 0:
		p.wrapf(2, "Checked no instruction files, such as AGENTS.md, and no entries.")
	case hasNoTexts:
		p.wrapf(2, "Found no instruction files, such as AGENTS.md, and no entries. Name a Markdown file to check it.")
	case len(outcome.Unchecked) > 0:
		p.wrapf(2, "No findings in what could be checked of %s%s.", checked, questions)
	case questions != "":
		p.wrapf(2, "No findings%s (checked %s).", questions, checked)
	default:
		p.wrapf(2, "%s in %s.", styled{green, "Found nothing stale"}, checked)
	}
}

// countFindings says how many there are, and in how many files and entries.
func countFindings(checked check.Checked) string {
	sure := len(checked.Sure())
	count := knowledge.Count(sure, "sure finding", "sure findings")
	if possible := len(checked.Findings) - sure; possible > 0 {
		count += fmt.Sprintf(" and %d possible", possible)
	}
	files, entries := map[string]bool{}, map[string]bool{}
	for _, f := range checked.Findings {
		if f.Subject.IsFile() {
			files[f.File] = true
		} else {
			entries[f.EntryID] = true
		}
	}
	var places []string
	if len(files) > 0 {
		places = append(places, knowledge.Count(len(files), "file", "files"))
	}
	if len(entries) > 0 {
		places = append(places, knowledge.Count(len(entries), "entry", "entries"))
	}
	return count + " in " + strings.Join(places, " and ")
}

// printAdvice says what to run next. Each count is of what that very command would act on.
func (r *checkRun) printAdvice(p *printer) {
	advise := func(format string, args ...any) { p.wrapf(2, "%s", styled{dim, fmt.Sprintf(format, args...)}) }
	if r.request.Staged && slices.ContainsFunc(r.outcome.Review, func(item review.Item) bool { return item.Cause == review.Citation }) {
		advise("A verdict counts here once it is staged: `git add %s`.", audit.RecordFile)
	}
	if !r.outcome.HasSure() {
		return
	}
	fixable, _ := r.outcome.Fixable(false)
	switch {
	case len(fixable) == 0 || r.outcome.Fixed:
	case r.request.Fix:
		advise("`%s --fix --yes` fixes %s.", r.commandLine(), r.share(fixable))
	default:
		advise("`%s --fix` fixes %s.", r.commandLine(), r.share(fixable))
	}
	flaggable, _ := r.outcome.Flaggable(false)
	flaggable = slices.DeleteFunc(flaggable, func(f drift.Finding) bool { return !check.HasText(f) || r.outcome.HasTask(f) })
	needsJudgement := slices.ContainsFunc(flaggable, func(f drift.Finding) bool { return !f.CanFix() })
	switch {
	case needsJudgement && !r.request.Flag:
		advise("`%s --flag` queues %s for repair, by you or your assistant.", r.commandLine(), r.share(flaggable))
	case len(r.outcome.Refreshes) > 0 || slices.ContainsFunc(r.outcome.Sure(), r.outcome.HasTask):
		advise("`freshet refresh list` shows the tasks, and your assistant's prompt repair_refreshes works through them.")
	}
	advise("If a finding is wrong, `%s --dismiss ID` remembers that.", r.commandLine())
}

// share says how many of the findings that were shown some are.
func (r *checkRun) share(some []drift.Finding) string {
	switch all := len(r.outcome.Findings); {
	case all == 1:
		return "it"
	case all == 2 && len(some) == 2:
		return "both"
	case all == len(some):
		return fmt.Sprintf("all %d", all)
	}
	return fmt.Sprintf("%d of them", len(some))
}

// commandLine is the command that gives the same sure findings again.
func (r *checkRun) commandLine() string {
	words := []string{"freshet", "check"}
	if r.app.dir != "." {
		words = append(words, "-C", r.app.dir)
	}
	if r.request.Since != "" {
		words = append(words, "--since", r.request.Since)
	}
	if r.request.Staged {
		words = append(words, "--staged")
	}
	if r.request.Files {
		words = append(words, "--files")
	}
	words = append(words, r.request.Paths...)
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // it fails only for a null byte, which no argument can have
	}
	return strings.Join(words, " ")
}
