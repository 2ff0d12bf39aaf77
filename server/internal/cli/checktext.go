package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/check/review"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

func (r *checkRun) printText(p *printer) {
	// A link's text and its target are two places to fix, and one thing to read.
	r.outcome.Findings = slices.CompactFunc(slices.Clone(r.outcome.Findings), func(a, b drift.Finding) bool {
		return a.ID == b.ID && a.Line == b.Line && a.Confidence == b.Confidence
	})
	outcome := r.outcome
	var subject string
	for _, f := range outcome.Findings {
		if name := report.SubjectOf(f); name != subject {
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
	p.review(outcome.Review)
	for _, gap := range outcome.Unchecked {
		p.linef("%s %s", styled{yellow, "Not checked:"}, gap)
	}
	r.printOutcome(p)
	r.printSummary(p)
}

func (p *printer) review(items []review.Item) {
	if len(items) == 0 {
		return
	}
	p.linef("%s", styled{bold, "Is this still true after the change?"})
	for _, item := range items {
		p.linef("  %s  %s", styled{cyan, item.Place()}, knowledge.Shorten(strings.Join(strings.Fields(item.Excerpt), " "), 100))
		p.linef("    %s", styled{dim, strings.TrimSpace(item.Message + " " + item.Answer())})
	}
	p.linef("")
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
	outcome := r.outcome
	for _, f := range outcome.Dismissed {
		p.linef("Dismissed %s in %s.", f.Ref, report.SubjectOf(f))
	}
	if outcome.MustCommit {
		p.linef("Commit %s, so that teammates and CI agree.", checkout.DismissalsFile)
	}
	switch {
	case outcome.Fixed:
		for _, fix := range outcome.Fixes {
			p.linef("Fixed %s.", cmp.Or(fix.File, "entry "+fix.EntryID))
		}
		if r.request.Staged {
			p.linef("Freshet stages nothing, so the commit has these findings until you run `git add`.")
		}
	case len(outcome.Fixes) > 0:
		p.linef(nothingChanged)
	case r.request.Fix && outcome.Waiting == 0:
		p.linef("There is no sure rename to fix.")
	}
	for _, task := range outcome.Refreshes {
		p.flagged(task)
	}
	if outcome.Waiting > 0 {
		p.linef("Waiting for the merge: %s from changes that %s does not have yet, "+
			"and entries and tasks are shared by every branch. Add --now to go ahead.",
			knowledge.Count(outcome.Waiting, "finding comes", "findings come"),
			cmp.Or(outcome.DefaultBranch, "the default branch"))
	}
}

func (r *checkRun) printSummary(p *printer) {
	sure, _ := r.outcome.Flaggable(true)
	checked := knowledge.Count(r.outcome.FilesChecked, "file", "files")
	if r.outcome.DocumentsChecked > 0 {
		checked += ", " + knowledge.Count(r.outcome.DocumentsChecked, "linked document", "linked documents")
	}
	checked += " and " + knowledge.Count(r.outcome.EntriesChecked, "entry", "entries")
	switch possible := len(r.outcome.Findings) - len(sure); {
	case r.outcome.FilesChecked+r.outcome.EntriesChecked == 0 && len(r.outcome.Unchecked) > 0:
		p.linef("Checked no instruction files, such as AGENTS.md, and no entries.")
	case r.outcome.FilesChecked+r.outcome.EntriesChecked == 0:
		p.linef("Found no instruction files, such as AGENTS.md, and no entries. Name a Markdown file to check it.")
	case len(r.outcome.Findings) == 0 && len(r.outcome.Unchecked) > 0:
		p.linef("No findings in what could be checked of %s.", checked)
	case len(r.outcome.Findings) == 0:
		p.linef("%s in %s.", styled{green, "Found nothing stale"}, checked)
	case possible > 0:
		p.linef("%s and %d possible in %s.", knowledge.Count(len(sure), "sure finding", "sure findings"), possible, checked)
	default:
		p.linef("%s in %s.", knowledge.Count(len(sure), "sure finding", "sure findings"), checked)
	}
	if !r.request.Fix && slices.ContainsFunc(sure, drift.Finding.CanFix) {
		advice := "`freshet check --fix` writes the new paths and names for you."
		if slices.ContainsFunc(sure, func(f drift.Finding) bool { return f.Fix == drift.ArchiveFix }) {
			advice = "`freshet check --fix` archives the copies, and writes any new paths and names."
		}
		p.linef("%s", styled{dim, advice})
	}
	if hidden := r.outcome.PossibleNotShown; hidden > 0 {
		p.linef("%s", styled{dim, "`freshet check --all` also shows " + knowledge.Count(hidden, "possible finding.", "possible findings.")})
	}
	if len(sure) > 0 {
		p.linef("%s", styled{dim, "If a finding is wrong, `freshet check --dismiss ID` remembers that."})
	}
}
