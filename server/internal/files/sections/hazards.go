package sections

import (
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

var (
	conflictMarker = lazy.Regexp(`(?m)^(?:<{7}|>{7}) \S`)
	// Tools that keep a block of the file up to date find it by such comments.
	blockStart = lazy.Regexp(`(?i)<!--[^>\n]*(?:\b|_)(?:start|begin)(?:\b|_)[^>\n]*-->`)
	blockEnd   = lazy.Regexp(`(?i)<!--[^>\n]*(?:\b|_)end(?:\b|_)[^>\n]*-->`)
)

const conflictMessage = "It has the markers of a merge conflict, which has to be settled in the file."

// hasConflict does not take a sample in a code fence for one.
func hasConflict(content string) bool {
	if !strings.Contains(content, "<<<<<<<") && !strings.Contains(content, ">>>>>>>") {
		return false
	}
	return conflictMarker().MatchString(markdown.Parse(content).WithoutFences(markdown.Span{End: len(content)}))
}

// checkSettled refuses to write over both sides of a conflict.
func checkSettled(s instructions.Located) error {
	if hasConflict(s.Content) {
		return knowledge.Errorf(knowledge.Conflict,
			"%s in %s was left alone. %s", knowledge.Quote(s.Title), s.Origin.File.Rel(), conflictMessage)
	}
	return nil
}

// checkDeletable refuses to take one end of a tool's block and leave the other.
func checkDeletable(s instructions.Located, file string) error {
	isOpenEnded := len(blockStart().FindAllString(s.Content, -1)) != len(blockEnd().FindAllString(s.Content, -1))
	if isOpenEnded && blockStart().MatchString(file) && blockEnd().MatchString(file) {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"%s has the comment that starts or ends a block of %s, which a tool may look for. Edit the file itself instead.",
			knowledge.Quote(s.Title), s.Origin.File.Rel())
	}
	return checkSettled(s)
}
