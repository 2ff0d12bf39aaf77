package check

import (
	"context"
	"slices"
	"strings"
	"sync"

	"freshet/server/internal/check/audit"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/review"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/codename"
)

// Past this many files a change is a sweep, such as a reformatting, and its words say little.
const mostReviewedFiles = 1000

// mostDoubts leaves room for the passages that no finding can reach.
const mostDoubts = 2

// toReview lists every verified statement whose citation a change broke, and then a few guesses among the unverified ones.
func (p Pipeline) toReview(
	ctx context.Context, view *evidence.View, change evidence.Change, j job, shown, hidden []drift.Finding,
) []review.Item {
	var changed []evidence.ChangedFile
	if !view.Try(func() { changed = view.FilesOf(change) }) {
		view.AddGap("No statements are named for review, since git could not show the change.")
		return []review.Item{}
	}
	record := audit.Open(ctx, view, p.Home.VerdictsFile(p.Folder.Checkout))
	for _, problem := range record.Problems() {
		view.AddGap(problem)
	}
	items := []review.Item{}
	if !view.Try(func() { items = append(items, citing(record.BrokenBy(change, changed, j.subjects()))...) }) {
		view.AddGap("Some citations may not have been checked, since git could not show the change.")
	}
	if j.noGuesses {
		return items
	}
	return append(items, guesses(view, change, changed, j, record, shown, hidden)...)
}

func (j job) subjects() (subjects []knowledge.Subject) {
	for _, file := range j.files {
		subjects = append(subjects, knowledge.FileSubject(file.Path, file.Text))
	}
	for _, entry := range j.entries {
		subjects = append(subjects, knowledge.EntrySubject(entry))
	}
	return subjects
}

func citing(statements []audit.Statement) (items []review.Item) {
	for _, s := range statements {
		item := review.Item{
			Cause: review.Citation, StatementID: s.ID, File: s.File, EntryID: s.EntryID, Line: s.Line, EndLine: s.EndLine,
			Excerpt: s.Text, Cites: s.ChangedCites, Basis: s.JudgedAt.String(),
			Message: "It was verified against " + strings.Join(s.ChangedCites, " and ") + ", which changed.",
		}
		if entry := s.Subject.Entry; entry != nil {
			item.EntryTitle = entry.Title
		}
		items = append(items, item)
	}
	return items
}

// verdictsIn returns a test of whether the statement on a line of a text has a verdict. Few texts are ever asked, so it parses late.
func verdictsIn(record *audit.Record, subject knowledge.Subject) func(line int) bool {
	statements := sync.OnceValue(func() []audit.Statement { return audit.StatementsOf(subject) })
	return func(line int) bool {
		isJudged := func(s audit.Statement) bool { return s.Line <= line && line <= s.EndLine && record.HasVerdict(s) }
		return !record.IsEmpty() && slices.ContainsFunc(statements(), isJudged)
	}
}

// guesses finds the passages that speak of what a change touched, and show no finding.
// The possible findings that it caused, and that are hidden, come first: they are the best evidence that there is.
func guesses(
	view *evidence.View, change evidence.Change, changed []evidence.ChangedFile, j job, record *audit.Record, shown, hidden []drift.Finding,
) []review.Item {
	items := []review.Item{}
	var asked []drift.Finding
	for _, f := range hidden {
		isSameLine := func(other drift.Finding) bool { return other.Subject.Key() == f.Subject.Key() && other.Line == f.Line }
		isCaused := f.Uncommitted || change.Commits[f.RemovedIn]
		if len(items) == mostDoubts || !isCaused || f.Field != "" || slices.ContainsFunc(shown, isSameLine) ||
			slices.ContainsFunc(asked, isSameLine) || verdictsIn(record, f.Subject)(f.Line) {
			continue
		}
		item := review.Item{Cause: review.Words, File: f.File, Line: f.Line, EndLine: f.Line, Message: f.Message, Excerpt: f.LineText}
		if !f.Subject.IsFile() {
			item.EntryID, item.EntryTitle = f.EntryID, f.EntryTitle
		}
		items, asked = append(items, item), append(asked, f)
	}
	items = append(items, sharingWords(view, change, changed, j, record, slices.Concat(shown, asked))...)
	return items[:min(len(items), review.Most)]
}

// sharingWords ranks the passages that have none of some findings by the words that they share with a change.
func sharingWords(
	view *evidence.View, change evidence.Change, changed []evidence.ChangedFile, j job, record *audit.Record, findings []drift.Finding,
) []review.Item {
	isInstruction := func(path knowledge.Path) bool {
		return slices.ContainsFunc(j.files, func(file instructions.File) bool { return file.Path == path })
	}
	isSound := view.Try(func() {
		changed = slices.DeleteFunc(changed, func(file evidence.ChangedFile) bool {
			return !isInstruction(file.Path) && (!codename.IsCode(file.Path) || codename.IsAside(file.Path))
		})
		changed = view.WithTexts(change, changed[:min(len(changed), mostReviewedFiles)])
	})
	if !isSound {
		view.AddGap("No passages are named for review, since git could not show the change.")
		return nil
	}
	var code []review.File
	before := map[knowledge.Path]*string{}
	for _, file := range changed {
		if isInstruction(file.Path) {
			before[file.Path] = new(textfile.UnixLines(file.Before))
		} else if max(len(file.Before), len(file.After)) <= codename.MaxFileBytes {
			code = append(code, review.File{Path: file.Path, Before: file.Before, After: file.After})
		}
	}
	var texts []review.Text
	for _, file := range j.files {
		texts = append(texts, review.Text{Subject: knowledge.FileSubject(file.Path, file.Text), Before: before[file.Path]})
	}
	for _, entry := range j.entries {
		texts = append(texts, review.Text{Subject: knowledge.EntrySubject(entry)})
	}
	for i := range texts {
		texts[i].HasVerdict = verdictsIn(record, texts[i].Subject)
		for _, f := range findings {
			if f.Subject.Key() == texts[i].Subject.Key() && f.Field == "" {
				texts[i].Settled = append(texts[i].Settled, f.Line)
			}
		}
	}
	return review.Find(texts, code)
}
