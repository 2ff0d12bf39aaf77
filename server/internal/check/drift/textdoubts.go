package drift

import (
	"cmp"
	"slices"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// doubtWhole adds the doubts that come from what sort of text a document is, to those of its findings that are sure so far.
func doubtWhole(view *evidence.View, d *Document, findings []Finding) {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Doubt == "" }) || d.source.Format == "" {
		return
	}
	isLinkedPage := d.source.IsLinked && d.isForPeople()
	isAbandoned := isLinkedPage && view.IsAbandoned(d.source.Path)
	ofAll := cmp.Or(doubtIf(d.isARecord(), InRecord), doubtIf(isAbandoned, IsAbandoned))
	tracksWork := isLinkedPage && d.TracksWork()
	home, ofProcedure := doubtProcedure(view, d, findings)
	for i, f := range findings {
		// A procedure from elsewhere was written for any repository, but for what it says of its own files.
		isOwn := f.Kind == AnchorMissing || f.Kind == FrontMatterIgnored || f.Kind == ScopeEmpty || home.Covers(f.OldPath)
		isSpared := isOwn || (ofProcedure == IsGeneral && d.failsWhenTried(f))
		ofItsPlace := cmp.Or(doubtIf(!isSpared, ofProcedure), doubtIf(tracksWork && !d.failsWhenTried(f), TracksWork))
		if doubt := cmp.Or(f.Doubt, ofAll, ofItsPlace); doubt != "" {
			findings[i].Doubt, findings[i].Confidence = doubt, Possible
		}
	}
}

// failsWhenTried reports whether a finding is of a link or a command, which is broken for its reader whenever it was written.
func (d *Document) failsWhenTried(f Finding) bool {
	isItsLink := func(m mentions.Mention) bool { return m.Form >= mentions.InLink }
	here := d.PathsIn(markdown.Span{Start: f.Start, End: f.Start + 1})
	return f.Kind == AnchorMissing || f.Kind == CommandMissing || slices.ContainsFunc(here, isItsLink)
}

// isARecord reports whether a whole file tells how things were, or were meant to become.
func (d *Document) isARecord() bool {
	// An assistant keeps the notes of each piece of work among its memories.
	name, format := d.source.Path.Base(), d.source.Format
	isWorkNote := format == instructions.Serena && recordName().MatchString(name)
	isAmongNotes := format == instructions.Serena || format == instructions.KiroRule || d.source.IsLinked
	isReport := (isAmongNotes && reportName().MatchString(name)) || (d.isForPeople() && d.IsALog())
	return d.Subject.IsFile() && (isWorkNote || isReport || archiveName().MatchString(d.source.Path.Dir().Rel()))
}

// reportName is that of a document about one piece of work.
var reportName = lazy.Regexp(`(?i)(?:^|[_. -])(?:changelog|phase[-_]?\d+|summary|hand-?o(?:ff|ver)|progress|audit|analysis|` +
	`investigation|redesign|refactor(?:ing)?|planning|retrospective)[_. -]`)

// archiveName is a folder of instructions that have been put away. Outside the folders of documents and tools, most such names may be
// those of a part of the program.
var archiveName = lazy.Regexp(`(?i)^archives?(?:$|/)|/archive/\d{4}-|(?:^|/)[._]?archived(?:$|[/_-])|(?:^|/)(?:docs|\.\w+)/(?:.*/)?` +
	`(?:[._]|(?:skills|rules|commands|agents|prompts)[._-])?(?:archives?|deprecated|retired|obsolete|disabled|old|backups?)(?:$|/)`)
