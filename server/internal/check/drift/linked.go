package drift

import (
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/lazy"
)

// A record tells how things were, or were meant to become, so what it names need not be there now.
var recordName = lazy.Regexp(`(?i)(?:^|[/_. -])(?:change-?logs?|changes|changesets?|history|news|releases?[-_ ]notes|blog|archived?|` +
	`adrs?|rfcs?|decisions?|proposals?|plans?|specs?|roadmap|(?:done)?todos?|backlog|migrat\w+|upgrad\w+|postmortems?|` +
	`report|(?:dev|work)[-_]?log|phase[-_]?\d+|\d{4}[-_]\d\d[-_]\d\d)(?:$|[/_. -])`)

var wordStart = lazy.Regexp(`([a-z])([A-Z])`)

func isNamedAsARecord(file knowledge.Path) bool {
	return recordName().MatchString(wordStart().ReplaceAllString(file.Rel(), "$1-$2"))
}

// LinkedDocuments lists the Markdown files that a text sends its reader to, apart from records and samples.
func LinkedDocuments(d *Document, in checkout.Checkout) (files []knowledge.Path) {
	if d.isForOtherProjects() {
		return nil
	}
	for _, m := range d.Paths {
		isReference := m.Form == mentions.InLink || m.Form <= mentions.InSpan
		if !isReference || m.IsGlob() || !evidence.IsMarkdown(m.Path) || d.InComment(m.Start) {
			continue
		}
		file := d.target(m, in.Has)
		if file != "" && !isNamedAsARecord(file) && !isInSample(file.Dir()) {
			files = append(files, file)
		}
	}
	return files
}
