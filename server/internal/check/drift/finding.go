// Package drift finds what a repository can prove stale in a text: its checkers weigh the text's mentions against the evidence.
package drift

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// FindingKind says how a text has decayed. Each is declared beside its checker.
type FindingKind string

// Values lists every kind.
func (FindingKind) Values() (kinds []string) {
	for _, checker := range Checkers {
		kinds = append(kinds, knowledge.Names(checker.Kinds...)...)
	}
	return kinds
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

// FixKind is a way to mend a finding, other than by replacing its words.
type FixKind string

// ArchiveFix archives an entry that a section can replace.
const ArchiveFix FixKind = "archive"

// Values lists every kind of fix.
func (FixKind) Values() []string { return knowledge.Names(ArchiveFix) }

// Finding is one stale thing in an instruction file or an entry, with its evidence.
type Finding struct {
	// ID stays the same until the line's text or the evidence changes. A dismissal names it.
	ID         string      `json:"id"`
	Kind       FindingKind `json:"kind"`
	Confidence Confidence  `json:"confidence"`
	// Doubt is why it is only possible.
	Doubt   Doubt  `json:"doubt,omitzero"`
	Message string `json:"message"`
	// Ref is the stale words as written. Line and Column count from 1, in characters.
	Ref    string `json:"ref"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Text is the line that Ref is on.
	Text string `json:"text,omitzero"`

	File       string `json:"file,omitzero"`
	EntryID    string `json:"entry_id,omitzero"`
	EntryTitle string `json:"entry_title,omitzero"`
	// SectionID is the section of the file that it is in.
	SectionID string `json:"section_id,omitzero"`
	// Field is set when the finding is about an entry's scope or the whole of it, not some words of its content.
	Field string `json:"field,omitzero"`

	MovedTo   string `json:"moved_to,omitzero"`
	RemovedIn string `json:"removed_in,omitzero"`
	// CommitSubject and CommitDate are those of RemovedIn.
	CommitSubject string `json:"commit_subject,omitzero"`
	CommitDate    string `json:"commit_date,omitzero"`
	// Replacement is what to write in place of Ref.
	Replacement string `json:"replacement,omitzero"`
	// GeneratedFrom is the file in which to mend a finding in a generated one.
	GeneratedFrom string `json:"generated_from,omitzero"`
	// Fix is set if the finding is mended in some other way.
	Fix FixKind `json:"fix,omitzero"`
	// Uncommitted is set when the evidence is a change that is not committed, and Unmerged when it has not reached the default branch.
	Uncommitted bool `json:"uncommitted,omitzero"`
	Unmerged    bool `json:"unmerged,omitzero"`

	// Subject is the text as it was checked, which a fix must start from.
	Subject knowledge.Subject `json:"-"`
	// Aliases are the ids of the same finding in the entries that came from a file, or in the file that an entry came from.
	Aliases []string `json:"-"`
	// Original is the section that ArchiveFix hands the entry's task to.
	Original *knowledge.SectionRef `json:"-"`
	// Start is the byte offset of Ref in the text.
	Start int `json:"-"`
	// LineText is the whole line that Ref is on.
	LineText string `json:"-"`
	// OldPath is the path that is gone.
	OldPath knowledge.Path `json:"-"`
	// IsOfTheChange is set if it was found by looking at the change under check.
	IsOfTheChange bool `json:"-"`
	// also is what else its fix changes, such as the label of a link. The offsets are from Start.
	also []Replacement
	// evidence is what the ID depends on beside the text. It names no commit, since a rebase changes those.
	evidence string
}

// End is the byte offset just past Ref.
func (f Finding) End() int { return f.Start + len(f.Ref) }

// HasChange reports whether the evidence is a change to the repository, which a branch may lack.
func (f Finding) HasChange() bool { return f.RemovedIn != "" || f.Uncommitted }

// CanFix reports whether the finding is sure, and can be mended with no judgement.
func (f Finding) CanFix() bool { return f.Doubt == "" && (f.Replacement != "" || f.Fix != "") }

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
	f.Confidence = Sure
	if f.Doubt != "" {
		f.Confidence = Possible
	}
	f.Subject = d.Subject
	f.File = d.Subject.File.Rel()
	if entry := d.Subject.Entry; entry != nil {
		f.EntryID, f.EntryTitle = entry.ID, entry.Title
	}
	f.Line, f.Column = 1, 1
	if f.Field == "" {
		text := d.Subject.Text
		f.Line = markdown.LineNumber(text, f.Start)
		f.Column = 1 + utf8.RuneCountInString(text[markdown.LineStart(text, f.Start):f.Start])
		f.LineText = d.LineAt(f.Start)
		f.Text = f.LineText
	}
	f.ID = f.IDIn(d.Subject.Key())
	return f
}

// IDIn is the id that the finding has in the subject with some key. Dismissals hold it, so what it is made of must not change.
func (f Finding) IDIn(subjectKey string) string {
	return knowledge.Digest(string(f.Kind), subjectKey, cmp.Or(string(f.OldPath), f.Ref), f.LineText, f.evidence)[:12]
}

// IsAmong reports whether one of some ids is the finding's.
func (f Finding) IsAmong(ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return id == f.ID || slices.Contains(f.Aliases, id) })
}
