package console

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// merger joins two edits of an entry, field by field. Where both changed the same thing, mine stays.
type merger struct{ hasConflict bool }

// mergeFields returns my edit of base with theirs in it, and whether the two could both be kept.
func mergeFields(base, theirs, mine knowledge.Fields) (knowledge.Fields, bool) {
	m := &merger{}
	mine.Title = mergeValue(m, base.Title, theirs.Title, mine.Title)
	mine.NodePath = mergeValue(m, base.NodePath, theirs.NodePath, mine.NodePath)
	mine.Activation = mergeValue(m, base.Activation, theirs.Activation, mine.Activation)
	mine.Priority = mergeValue(m, base.Priority, theirs.Priority, mine.Priority)
	mine.Globs = mergeList(m, base.Globs, theirs.Globs, mine.Globs)
	mine.RelatedPaths = mergeList(m, base.RelatedPaths, theirs.RelatedPaths, mine.RelatedPaths)
	mine.Description = m.mergeText(base.Description, theirs.Description, mine.Description)
	mine.Content = m.mergeText(base.Content, theirs.Content, mine.Content)
	return mine, !m.hasConflict
}

func mergeValue[T comparable](m *merger, base, theirs, mine T) T {
	if mine == base {
		return theirs
	}
	m.hasConflict = m.hasConflict || (theirs != base && theirs != mine)
	return mine
}

func mergeList[T comparable](m *merger, base, theirs, mine []T) []T {
	if slices.Equal(mine, base) {
		return theirs
	}
	m.hasConflict = m.hasConflict || (!slices.Equal(theirs, base) && !slices.Equal(theirs, mine))
	return mine
}

// mergeText also gives back the stored line ends, which a browser does not keep.
func (m *merger) mergeText(base, theirs, mine string) string {
	merged, ok := textfile.Merge(textfile.UnixLines(base), textfile.UnixLines(theirs), mine)
	switch {
	case !ok:
		m.hasConflict = true
		return mine
	case merged == textfile.UnixLines(theirs):
		return theirs
	}
	return textfile.KeepLineEnds(theirs, merged)
}
