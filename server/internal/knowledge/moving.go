package knowledge

import (
	"slices"
	"strings"
)

// Globs are written from the root and only narrow an entry's place, so an entry that moved without them would apply nowhere.

// WithBranchMoved returns the fields of an entry at or below from, once all that is there has moved.
func (f Fields) WithBranchMoved(from, to Path) Fields {
	f.NodePath = to.Join(f.NodePath.Below(from))
	f.Globs = slices.Clone(f.Globs)
	for i, glob := range f.Globs {
		f.Globs[i] = movedGlob(glob, from, to)
	}
	return f
}

// MovedTo returns the fields of one entry at another place. A glob that can match there stays as it is.
func (f Fields) MovedTo(to Path) (Fields, error) {
	from := f.NodePath
	f.NodePath = to
	f.Globs = slices.Clone(f.Globs)
	canMatch := func(glob string) bool { return CanMatchUnder(glob, to) }
	for i, glob := range f.Globs {
		// A glob of an entry at the root may name any folder, so there is no telling which part of it is the place.
		if from != Root && !canMatch(glob) {
			f.Globs[i] = movedGlob(glob, from, to)
		}
	}
	if from != to && len(f.Globs) > 0 && !slices.ContainsFunc(f.Globs, canMatch) {
		return f, Errorf(InvalidArgs, "%s would apply nowhere at %s, since its glob %s matches nothing there. Change its globs first.",
			Quote(f.Title), to, Quote(f.Globs[0]))
	}
	return f, nil
}

func movedGlob(glob string, from, to Path) string {
	pattern := FromRoot(glob)
	if !from.Covers(pattern) || to.Join(pattern.Below(from)) == Root {
		return glob
	}
	return to.Join(pattern.Below(from)).Rel()
}

// CanMatchUnder reports false only if a glob matches neither a place nor anything below it.
func CanMatchUnder(glob string, place Path) bool {
	if place == Root {
		return true
	}
	parts := strings.Split(glob, "/")
	for i, name := range strings.Split(place.Rel(), "/") {
		if i == len(parts) {
			return false
		}
		spansFolders := strings.Contains(parts[i], "**") || strings.Count(parts[i], "{") != strings.Count(parts[i], "}")
		if spansFolders {
			return true
		}
		if !MatchesGlob(parts[i], FromRoot(name)) {
			return false
		}
	}
	return true
}
