package guard

import (
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// Edit is a change to one file. Before and After may be its whole texts, or only the part that changes.
type Edit struct {
	Path          knowledge.Path
	Before, After string
	// IsUnread is set if the edit is too large to read, so that any guard of its file may be broken.
	IsUnread bool
}

// Verdict is why an edit is stopped.
type Verdict struct {
	Action  Action
	Message string
}

const (
	settingsMessage = "This file holds the repository's guards, so a person must approve a change to it."
	unreadMessage   = "The edit is too large for the guard to read. Make it in smaller steps."
)

// Judge reports whether an edit is stopped. The verdict has the message of every guard that stops it, and denies if any does.
func (s Set) Judge(edit Edit) (verdict Verdict, isStopped bool) {
	var messages []string
	verdict.Action = Ask
	whole := texts{textfile.UnixLines(edit.Before), textfile.UnixLines(edit.After)}
	changed := whole.changedLines()
	for _, g := range s.Guards {
		if !g.Covers(edit.Path) || (g.pattern != nil && !edit.IsUnread && !g.addsMatch(whole, changed)) {
			continue
		}
		message := g.Message
		if g.pattern != nil && edit.IsUnread {
			message = unreadMessage
		}
		if !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
		if g.Action == Deny {
			verdict.Action = Deny
		}
	}
	// Some file systems ignore case.
	if !s.IsEmpty() && strings.EqualFold(edit.Path.Rel(), checkout.ConfigFile) {
		messages = append(messages, settingsMessage)
	}
	if len(messages) == 0 {
		return Verdict{}, false
	}
	verdict.Message = fmt.Sprintf(
		"A guard in %s stops this edit of %s. %s", checkout.ConfigFile, edit.Path.Rel(), strings.Join(messages, " "))
	return verdict, true
}

// JudgeUnread is Judge for a call so large that not even its files are known, which any guard may stop.
func (s Set) JudgeUnread() (verdict Verdict, isStopped bool) {
	verdict = Verdict{Action: Ask, Message: fmt.Sprintf("A guard in %s stops this edit. %s", checkout.ConfigFile, unreadMessage)}
	if slices.ContainsFunc(s.Guards, func(g Guard) bool { return g.Action == Deny }) {
		verdict.Action = Deny
	}
	return verdict, len(s.Guards) > 0
}

// Added returns where a new text has matches of Forbid beyond those of the old, so moving or rewording one adds none.
// The offsets are in after with its lines ended by "\n".
func (g Guard) Added(before, after string) (added []markdown.Span) {
	if g.pattern == nil {
		return nil
	}
	before, after = textfile.UnixLines(before), textfile.UnixLines(after)
	oldMatches, newMatches := g.pattern.FindAllStringIndex(before, -1), g.pattern.FindAllStringIndex(after, -1)
	extra := len(newMatches) - len(oldMatches)
	if extra <= 0 {
		return nil
	}
	// The ones to name are on lines that the old text lacks.
	oldLines := map[string]int{}
	for _, match := range oldMatches {
		oldLines[lineAt(before, match[0])]++
	}
	for _, match := range newMatches {
		line := lineAt(after, match[0])
		if oldLines[line]--; oldLines[line] < 0 {
			added = append(added, markdown.Span{Start: match[0], End: match[1]})
		}
	}
	return added[len(added)-extra:]
}

// lineAt returns enough of a line to tell it by. A minified file is one line, with any number of matches.
func lineAt(text string, offset int) string {
	const reach = 200
	lead, rest := text[max(0, offset-reach):offset], text[offset:min(len(text), offset+reach)]
	rest, _, _ = strings.Cut(rest, "\n")
	return strings.TrimSpace(lead[strings.LastIndexByte(lead, '\n')+1:] + rest)
}
