// Package audit remembers which statements were found true, and on the evidence of what code, and says when that code changes.
// It judges nothing itself: verdicts come from people and their assistants.
package audit

import (
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// Statement is a statement with the text that it is in.
type Statement struct {
	knowledge.Statement
	Subject  knowledge.Subject `json:"-"`
	JudgedAt time.Time         `json:"-"`
	// Start is its offset in the subject's text.
	Start int `json:"-"`

	key key
}

// Covers reports whether an offset of the subject's text is in the statement.
func (s Statement) Covers(offset int) bool { return s.Start <= offset && offset < s.Start+len(s.Text) }

// key is what a statement is known by.
type key struct {
	owner
	// Words is a digest. Occurrence counts the equal statements before it in its text.
	Words      string
	Occurrence int
}

// owner is the file or the entry that a statement is in.
type owner struct {
	File    knowledge.Path
	EntryID string
}

func ownerOf(subject knowledge.Subject) owner {
	if subject.IsFile() {
		return owner{File: subject.File}
	}
	return owner{EntryID: subject.Entry.ID}
}

const idMark, idDigits, wordsDigits = "s", 11, 16

func (k key) id() string {
	return idMark + knowledge.Digest(string(k.File), k.EntryID, k.Words, strconv.Itoa(k.Occurrence))[:idDigits]
}

// IsID reports whether text has the form of a statement's id.
func IsID(text string) bool {
	digits, isMarked := strings.CutPrefix(text, idMark)
	return isMarked && len(digits) == idDigits && strings.Trim(digits, "0123456789abcdef") == ""
}

// StatementsOf lists the statements of a text, all unverified.
func StatementsOf(subject knowledge.Subject) (statements []Statement) {
	text, owner, bodyStart := subject.Text, ownerOf(subject), 0
	if subject.IsFile() {
		_, bodyStart = markdown.FrontMatter(text)
	}
	equals := map[string]int{}
	for _, found := range markdown.Statements(text, bodyStart) {
		k := key{owner: owner, Words: knowledge.Digest(found.Words)[:wordsDigits]}
		k.Occurrence = equals[k.Words]
		equals[k.Words]++
		statement := knowledge.Statement{
			ID: k.id(), File: owner.File.Rel(), EntryID: owner.EntryID, Line: found.Line, EndLine: found.EndLine,
			Text: textfile.WithoutCRLF(text[found.Start:found.End]), State: knowledge.Unverified,
		}
		statements = append(statements, Statement{Statement: statement, Subject: subject, Start: found.Start, key: k})
	}
	return statements
}

// SaysTheSame reports whether two statements have the same words, wherever they are.
func (s Statement) SaysTheSame(other Statement) bool { return s.key.Words == other.key.Words }

// Count counts some statements.
func Count(statements []Statement) knowledge.Tally {
	of := map[knowledge.StatementState]int{}
	for _, s := range statements {
		of[s.State]++
	}
	return knowledge.Tally{
		Total: len(statements), Verified: of[knowledge.Verified], Changed: of[knowledge.Changed],
		Unverified: of[knowledge.Unverified], Advice: of[knowledge.Advice], Flagged: of[knowledge.Flagged],
	}
}
