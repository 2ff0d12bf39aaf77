package evidence

import "freshet/server/internal/knowledge"

// CurrentText returns a file as the view sees it: on disk, in the index, or in git if a sparse checkout leaves it out.
// What is not text, or is not Freshet's to read, is empty.
func (v *View) CurrentText(file knowledge.Path) string {
	if v.stage == nil && !v.isOnDisk(file) && v.HasHistory() && v.sparse()[file] {
		return v.TextAt(file, v.Head())
	}
	v.stamp(v.checkout.File(file))
	text, _ := v.currentText(file)
	return text
}

// NamesOf lists the names that a path has had from this one on, and reports whether the last is where it is now.
func (v *View) NamesOf(path knowledge.Path) (names []knowledge.Path, isThere bool) {
	names = []knowledge.Path{path}
	if v.isOnDisk(path) || (v.checkout.HasGit() && v.Exists(path)) {
		return names, true
	}
	if !v.checkout.HasGit() || !v.HasHistory() {
		return names, false
	}
	known, ok := v.Lookup(path)
	if !ok {
		return names, false
	}
	fate := v.FateOf(known)
	return append(names, fate.Trail...), fate.MovedTo != ""
}

// WasDeleted reports whether a commit removed a file, and it went nowhere.
func (v *View) WasDeleted(file knowledge.Path) bool {
	if _, isThere := v.NamesOf(file); isThere || !v.checkout.HasGit() || !v.HasHistory() {
		return false
	}
	known, ok := v.Lookup(file)
	return ok && v.IsGone(known) && v.FateOf(known).DeletedIn != ""
}
