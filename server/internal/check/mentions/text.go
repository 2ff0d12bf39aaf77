// Package mentions reads what a text says about a repository: paths, commands, versions, deadlines and symbols,
// and the wording around each. It does no I/O, and does not know whether any of it is true.
package mentions

import (
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"freshet/server/internal/text/markdown"
)

// Text is a document with the mentions that every check needs. Each list is in the order of the text.
type Text struct {
	*markdown.Document
	Paths    []Mention
	Commands []Command
	Versions []Version
	// CodeNames and QualifiedNames are read when they are first asked for, since only the checks of history need them.
	CodeNames      func() []Name
	QualifiedNames func() []Qualified
	// Unchecked says which lines are past a limit, and so have no mentions.
	Unchecked []string

	// title stands for the heading of whatever comes before the first.
	title string
}

// Read finds the mentions of a document.
func Read(document *markdown.Document, title string) *Text {
	t := &Text{Document: document, title: title}
	t.leaveOutLongLines()
	t.Paths = t.readMentions()
	t.leaveOutExcessPaths()
	t.Commands = t.readCommands()
	t.Versions = t.readVersions()
	t.CodeNames, t.QualifiedNames = sync.OnceValue(t.readCodeNames), sync.OnceValue(t.readQualifiedNames)
	return t
}

// LineAt returns the line that holds an offset, without the space around it.
func (t *Text) LineAt(offset int) string {
	return strings.TrimSpace(t.Text[markdown.LineStart(t.Text, offset):markdown.LineEnd(t.Text, offset)])
}

// matchesInLines yields a pattern's submatch offsets in the body. The pattern is slow, so it sees only the lines that mayMatch.
func (t *Text) matchesInLines(pattern *regexp.Regexp, mayMatch func(line string) bool) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		end := t.BodyStart
		for line := range strings.Lines(t.Text[t.BodyStart:]) {
			start := end
			end += len(line)
			if !mayMatch(line) {
				continue
			}
			for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
				for i := range match {
					if match[i] >= 0 {
						match[i] += start
					}
				}
				if !yield(match) {
					return
				}
			}
		}
	}
}

func containsAny(phrases ...string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
	}
}

// PathsIn returns the mentions of paths that start within a part of the text.
func (t *Text) PathsIn(part markdown.Span) []Mention {
	firstFrom := func(offset int) int {
		return sort.Search(len(t.Paths), func(i int) bool { return t.Paths[i].Start >= offset })
	}
	return t.Paths[firstFrom(part.Start):firstFrom(part.End)]
}
