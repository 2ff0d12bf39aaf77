// Package report arranges a check's findings for their readers, and writes them in the formats that code hosts read.
package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/check/drift"
)

// Cause is the findings that one fact explains, such as every mention of one removed name. They share a message.
type Cause []drift.Finding

// Causes groups findings, the sure ones first, and otherwise in the order in which each cause first appears.
func Causes(findings []drift.Finding) (causes []Cause) {
	type key struct {
		confidence     drift.Confidence
		message, doubt string
	}
	known := map[key]int{}
	for _, f := range sureFirst(findings) {
		k := key{f.Confidence, f.Message, string(f.Doubt)}
		if _, ok := known[k]; !ok {
			known[k] = len(causes)
			causes = append(causes, nil)
		}
		causes[known[k]] = append(causes[known[k]], f)
	}
	return causes
}

// sureFirst puts at the front what must survive where a report is cut short.
func sureFirst(findings []drift.Finding) []drift.Finding {
	isSure := func(f drift.Finding) bool { return f.Confidence == drift.Sure }
	isPossible := func(f drift.Finding) bool { return !isSure(f) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(findings), isPossible), slices.DeleteFunc(slices.Clone(findings), isSure))
}

// CommitOf gives the date and subject of the commit that made a finding stale, or "" if none is known.
func CommitOf(f drift.Finding) string {
	if f.CommitSubject == "" {
		return ""
	}
	return f.CommitDate + ", " + f.CommitSubject
}

// SubjectOf names the file or entry that a finding is in.
func SubjectOf(f drift.Finding) string {
	if f.Subject.IsFile() {
		return f.File
	}
	return fmt.Sprintf("entry %s \"%s\"", f.EntryID, f.EntryTitle)
}

// PlaceOf says where a finding is: in a file, as terminals and editors make a link of.
func PlaceOf(f drift.Finding) string {
	switch {
	case f.Subject.IsFile():
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	case f.Field != "":
		return SubjectOf(f)
	}
	return fmt.Sprintf("%s, line %d", SubjectOf(f), f.Line)
}

// messageOf names a finding's entry, since its location cannot.
func messageOf(f drift.Finding) string {
	if f.Subject.IsFile() {
		return explain(f)
	}
	return SubjectOf(f) + ": " + explain(f)
}

// explain gives a finding's message, doubt and commit on one line.
func explain(f drift.Finding) string {
	text := f.Message
	if f.Doubt != "" {
		text += " But " + string(f.Doubt) + "."
	}
	if commit := CommitOf(f); commit != "" {
		text += " Commit: " + commit
	}
	return text
}

// endColumn is just past the stale words, or past as much of them as is on their first line.
func endColumn(f drift.Finding) int {
	firstLine, _, _ := strings.Cut(f.Ref, "\n")
	return f.Column + utf8.RuneCountInString(strings.TrimSuffix(firstLine, "\r"))
}
