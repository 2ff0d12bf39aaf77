// Package drift finds what a repository can prove stale in a text: it reads
// mentions from Markdown, weighs them against the evidence, and reports findings.
package drift

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
)

// FindingKind says how a text has decayed.
type FindingKind string

// The kinds of finding.
const (
	PathMoved      FindingKind = "path_moved"
	PathDeleted    FindingKind = "path_deleted"
	ScopeEmpty     FindingKind = "scope_empty"
	CommandMissing FindingKind = "command_missing"
	VersionDrift   FindingKind = "version_drift"
	DatePassed     FindingKind = "date_passed"
	SymbolMissing  FindingKind = "symbol_missing"
	Duplicate      FindingKind = "duplicate"
	OriginDiffers  FindingKind = "origin_differs"
)

// Values lists every kind.
func (FindingKind) Values() []string {
	return knowledge.Names(PathMoved, PathDeleted, ScopeEmpty, CommandMissing, VersionDrift, DatePassed, SymbolMissing, Duplicate, OriginDiffers)
}

// Confidence says whether a finding is proved or only suggested.
type Confidence string

// Only Sure findings are shown unasked.
const (
	Sure     Confidence = "sure"
	Possible Confidence = "possible"
)

// Values lists both confidences.
func (Confidence) Values() []string { return knowledge.Names(Sure, Possible) }

func sureIf(proved bool) Confidence {
	if proved {
		return Sure
	}
	return Possible
}

// Finding is one stale thing in an instruction file or an entry, with its evidence.
type Finding struct {
	// ID stays the same until the line's text or the evidence changes. A dismissal names it.
	ID         string      `json:"id"`
	Kind       FindingKind `json:"kind"`
	Confidence Confidence  `json:"confidence"`
	Message    string      `json:"message"`
	// Ref is the stale words as written. Line and Column count from 1, in characters.
	Ref    string `json:"ref"`
	Line   int    `json:"line"`
	Column int    `json:"column"`

	File       string `json:"file,omitzero"`
	EntryID    string `json:"entry_id,omitzero"`
	EntryTitle string `json:"entry_title,omitzero"`
	// Field is set when the finding is about an entry's scope or origin, not its content.
	Field string `json:"field,omitzero"`

	MovedTo   string `json:"moved_to,omitzero"`
	RemovedIn string `json:"removed_in,omitzero"`
	// Replacement is what to write in place of Ref.
	Replacement string `json:"replacement,omitzero"`
	// Uncommitted is set when the evidence is a change that is not committed, and Unmerged when it has not reached the default branch.
	Uncommitted bool `json:"uncommitted,omitzero"`
	Unmerged    bool `json:"unmerged,omitzero"`

	// Start is the byte offset of Ref in the text.
	Start int `json:"-"`
	// LineText is the whole line that Ref is on.
	LineText string `json:"-"`
	// OldPath is the root-relative path that is gone.
	OldPath string `json:"-"`
	// evidence is what the ID depends on beside the text. It names no commit, since a rebase changes those.
	evidence string
}

// End is the byte offset just past Ref.
func (f Finding) End() int { return f.Start + len(f.Ref) }

// HasChange reports whether the evidence is a change to the repository, which a branch may lack.
func (f Finding) HasChange() bool { return f.RemovedIn != "" || f.Uncommitted }

// CanFix reports whether the finding is a sure rename that can be written back.
func (f Finding) CanFix() bool { return f.Confidence == Sure && f.Replacement != "" }

func (f *Finding) causedBy(commit string) {
	f.RemovedIn, f.Uncommitted = commit, commit == ""
}

// inCommit is the end of a sentence that says when something happened.
func inCommit(commit string) string {
	if commit == "" {
		return " (not committed yet)"
	}
	return " in " + commit[:min(len(commit), 8)]
}

// place fills in where a finding is, and its ID.
func (f Finding) place(d *Document) Finding {
	f.File, f.EntryID, f.EntryTitle = strings.TrimPrefix(d.File, "/"), d.Entry.ID, d.Entry.Title
	f.Line, f.Column = 1, 1
	if f.Field == "" {
		lineStart := markdown.LineStart(d.Text, f.Start)
		f.Line, f.Column = 1+strings.Count(d.Text[:f.Start], "\n"), 1+len([]rune(d.Text[lineStart:f.Start]))
		f.LineText = d.lineAt(f.Start)
	}
	f.ID = knowledge.Digest(string(f.Kind), cmp.Or(f.EntryID, f.File), cmp.Or(f.OldPath, f.Ref), f.LineText, f.evidence)[:12]
	return f
}

// Fix returns text with the replacements of its findings, which must be in order. No other byte changes.
func Fix(text string, findings []Finding) string {
	var fixed strings.Builder
	done := 0
	for _, f := range findings {
		if f.Field == "" && f.Start >= done {
			fixed.WriteString(text[done:f.Start] + f.Replacement)
			done = f.End()
		}
	}
	return fixed.String() + text[done:]
}

// FixEntry returns an entry's fields with the replacements of its findings, in its scope and its content.
func FixEntry(fields knowledge.Fields, findings []Finding) knowledge.Fields {
	replaced := func(field, value string) string {
		for _, f := range findings {
			if f.Field == field && f.Ref == value {
				return f.Replacement
			}
		}
		return value
	}
	each := func(field string, values []string) []string {
		fixed := make([]string, len(values))
		for i, value := range values {
			fixed[i] = replaced(field, value)
		}
		return fixed
	}
	fields.Content, fields.NodePath = Fix(fields.Content, findings), knowledge.Path(replaced(nodePathField, string(fields.NodePath)))
	fields.Globs, fields.RelatedPaths = each(globsField, fields.Globs), knowledge.AsPaths(each(relatedPathsField, knowledge.Names(fields.RelatedPaths...)))
	return fields
}
