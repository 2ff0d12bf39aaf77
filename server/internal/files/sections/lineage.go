package sections

import (
	"slices"

	"freshet/server/internal/knowledge"
)

// ownEdits returns the saved edits of one section, oldest first. Its id cannot tell them: that changes with its heading,
// and passes from one namesake to the next as they come and go. So its place is followed back through each edit.
func (l *Library) ownEdits(origin knowledge.Origin, isThere bool) (own []Edit, err error) {
	edits, err := l.Edits()
	// awaited is the deletion that a restore of it took back, if that is known.
	awaited := 0
	for _, edit := range slices.Backward(edits) {
		switch {
		case edit.Number != awaited && (awaited != 0 || !edit.leadsTo(origin)):
			if isThere {
				origin.Occurrence = edit.occurrenceBefore(origin)
			}
			continue
		case edit.Before != nil:
			origin, isThere, awaited = edit.Before.Origin, true, 0
		default:
			isThere, awaited = false, edit.Undoes
		}
		own = append(own, edit)
	}
	slices.Reverse(own)
	return own, err
}

// leadsTo reports whether the edit is one of the section that was at an origin just after it, or had been until then.
func (e Edit) leadsTo(origin knowledge.Origin) bool {
	edited := e.Section().Origin
	if !isNamesake(edited, origin) || edited.Occurrence != origin.Occurrence {
		return false
	}
	// Only its text tells a deleted section from the namesake that took its place.
	hasSuccessor := e.After == nil && edited.Occurrence <= e.Namesakes
	return !hasSuccessor || edited.Hash == origin.Hash
}

// occurrenceBefore is which of its namesakes a section was before an edit to another.
func (e Edit) occurrenceBefore(origin knowledge.Origin) int {
	occurrence := origin.Occurrence
	if e.After != nil && isNamesake(e.After.Origin, origin) && e.After.Origin.Occurrence < occurrence {
		occurrence--
	}
	wasLeft := e.After != nil || occurrence <= e.Namesakes
	if e.Before != nil && isNamesake(e.Before.Origin, origin) && e.Before.Origin.Occurrence <= occurrence && wasLeft {
		occurrence++
	}
	return occurrence
}

func isNamesake(a, b knowledge.Origin) bool {
	return a.File == b.File && slices.Equal(a.Heading, b.Heading)
}
