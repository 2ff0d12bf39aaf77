package sections

import (
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

var (
	conflictMarker = lazy.Regexp(`(?m)^(?:<{7}|>{7}) \S.*`)
	// Tools that keep a block of the file up to date find it by such comments.
	blockStart = lazy.Regexp(`(?i)<!--[^>\n]*(?:\b|_)(?:start|begin)(?:\b|_)[^>\n]*-->`)
	blockEnd   = lazy.Regexp(`(?i)<!--[^>\n]*(?:\b|_)end(?:\b|_)[^>\n]*-->`)
)

const conflictMessage = "It is within the markers of a merge conflict, which has to be settled in the file."

// conflictsIn returns the stretches of a text from the first marker of each merge conflict to its last.
// A sample that is whole within one code fence is no conflict.
func conflictsIn(text string) (conflicts []markdown.Span) {
	if !strings.Contains(text, "<<<<<<<") && !strings.Contains(text, ">>>>>>>") {
		return nil
	}
	document := markdown.ParseFile(text)
	isOpen := false
	for _, marker := range conflictMarker().FindAllStringIndex(text, -1) {
		opens := text[marker[0]] == '<'
		if isOpen && !opens {
			conflicts[len(conflicts)-1].End = marker[1]
		} else {
			conflicts = append(conflicts, markdown.Span{Start: marker[0], End: marker[1]})
		}
		isOpen = opens
	}
	return slices.DeleteFunc(conflicts, func(conflict markdown.Span) bool {
		code, _ := document.CodeAt(conflict.Start)
		return code.IsFenced && conflict.End <= code.End
	})
}

// HasConflict reports whether a text has the markers of a merge conflict.
func HasConflict(text string) bool { return len(conflictsIn(text)) > 0 }

func overlaps(conflicts []markdown.Span, start, end int) bool {
	return slices.ContainsFunc(conflicts, func(conflict markdown.Span) bool { return conflict.Start < end && start < conflict.End })
}

// checkSettled refuses to write a section that is on either side of a conflict.
func (d *draft) checkSettled(s instructions.Located) error {
	if overlaps(d.parse().conflicts, startOf(d.source, s), s.End) {
		return knowledge.Errorf(knowledge.Conflict, "%s in %s was left alone. %s", knowledge.Quote(s.Title), d.file.Name, conflictMessage)
	}
	return nil
}

// checkNoConflict refuses to write anywhere in a file that has a conflict.
func (d *draft) checkNoConflict() error {
	if HasConflict(d.text) {
		return knowledge.Errorf(knowledge.Conflict,
			"%s has the markers of a merge conflict, and was left alone. Settle that first.", d.file.Name)
	}
	return nil
}

// looseMarkers returns the comments in a section's text that start or end a tool's block whose other end is outside it.
func looseMarkers(content string) []string {
	var markers, open []string
	for line := range strings.Lines(content) {
		open = append(open, blockStart().FindAllString(line, -1)...)
		for _, end := range blockEnd().FindAllString(line, -1) {
			if len(open) == 0 {
				markers = append(markers, end)
			}
			open = open[:max(0, len(open)-1)]
		}
	}
	return append(markers, open...)
}

// checkKeepsMarkers refuses to give a section a content, or with "" none, that takes one end of a tool's block and leaves the other.
func (d *draft) checkKeepsMarkers(s instructions.Located, content string) error {
	for _, marker := range looseMarkers(s.Content) {
		if !strings.Contains(content, marker) && blockStart().MatchString(d.text) && blockEnd().MatchString(d.text) {
			return knowledge.Errorf(knowledge.InvalidArgs,
				"%s has the comment that starts or ends a block of %s, which a tool may look for. "+
					"Keep %s in its text, or edit the file itself.",
				knowledge.Quote(s.Title), d.file.Name, marker)
		}
	}
	return nil
}

// withoutFrontMatter takes a corrected copy of a whole rule file for its text. The front matter must be as it is.
func (d *draft) withoutFrontMatter(content string) (string, error) {
	header, bodyStart := markdown.FrontMatter(content)
	if bodyStart == 0 || !d.source.IsOneSection() {
		return content, nil
	}
	if own, _ := markdown.FrontMatter(d.text); textfile.UnixLines(own) != textfile.UnixLines(header) {
		return "", knowledge.Errorf(knowledge.InvalidArgs,
			"That text starts with other front matter than %s has. Give the text below it, and change front matter in the file.",
			d.file.Name)
	}
	return content[bodyStart:], nil
}
