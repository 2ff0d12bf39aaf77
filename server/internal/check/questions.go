package check

import (
	"slices"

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

// toReview finds the passages that speak of what a change touched, and show no finding.
// The possible findings that it caused, and that are hidden, come first: they are the best evidence that there is.
func toReview(view *evidence.View, change evidence.Change, j job, shown, hidden []drift.Finding) []review.Item {
	items := []review.Item{}
	var asked []drift.Finding
	for _, f := range hidden {
		isSameLine := func(other drift.Finding) bool { return other.Subject.Key() == f.Subject.Key() && other.Line == f.Line }
		isCaused := f.Uncommitted || change.Commits[f.RemovedIn]
		if len(items) == mostDoubts || !isCaused || f.Field != "" || slices.ContainsFunc(shown, isSameLine) ||
			slices.ContainsFunc(asked, isSameLine) {
			continue
		}
		item := review.Item{File: f.File, Line: f.Line, EndLine: f.Line, Message: f.Message, Excerpt: f.LineText}
		if !f.Subject.IsFile() {
			item.EntryID, item.EntryTitle = f.EntryID, f.EntryTitle
		}
		items, asked = append(items, item), append(asked, f)
	}
	items = append(items, sharingWords(view, change, j, slices.Concat(shown, asked))...)
	return items[:min(len(items), review.Most)]
}

// sharingWords ranks the passages that have none of some findings by the words that they share with a change.
func sharingWords(view *evidence.View, change evidence.Change, j job, findings []drift.Finding) []review.Item {
	var changed []evidence.ChangedFile
	isInstruction := func(path knowledge.Path) bool {
		return slices.ContainsFunc(j.files, func(file instructions.File) bool { return file.Path == path })
	}
	isSound := view.Try(func() {
		changed = slices.DeleteFunc(view.FilesOf(change), func(file evidence.ChangedFile) bool {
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
		for _, f := range findings {
			if f.Subject.Key() == texts[i].Subject.Key() && f.Field == "" {
				texts[i].Settled = append(texts[i].Settled, f.Line)
			}
		}
	}
	return review.Find(texts, code)
}
