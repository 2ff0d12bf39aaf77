package evidence

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
)

const maxMoves = 20

// Fate is what became of a path that the checkout no longer has.
type Fate struct {
	// RemovedIn is the commit that took it from its place, or "" if that is not committed yet.
	RemovedIn string
	// MovedTo is where it is now, after any number of moves.
	MovedTo knowledge.Path
	// LastSeenAs is where it had moved to when it was deleted, and DeletedIn the commit that did it.
	LastSeenAs knowledge.Path
	DeletedIn  string
	// Trail is every place that it moved to, in order.
	Trail []knowledge.Path
}

// IsGone reports whether the checkout has lost a known path: it does not exist, and is not
// merely ignored output, or in a submodule that was not fetched.
func (v *View) IsGone(known Known) bool {
	if v.Exists(known.Path) || v.isInSubmodule(known.Path) {
		return false
	}
	if known.InHead && len(v.status().removed.below(known.Path)) == 0 {
		return false
	}
	return !v.IsIgnored(known.Path, known.IsDir)
}

// RemovedIn returns the commit that removed a gone path, or "" if that is not committed yet.
func (v *View) RemovedIn(known Known) string {
	if known.InHead || known.removedIn != "" {
		return known.removedIn
	}
	head := v.head().Commit
	return v.remember(func() string {
		commit, _ := v.git("--literal-pathspecs", "log", "-1", "--format=%H", "--no-patch", "--full-history", "-m",
			"--diff-filter=D", "--no-renames", "--", known.Path.Rel())
		return cmp.Or(append(strings.Fields(commit), head)...)
	}, "removed in a merge", string(known.Path), head)
}

// FateOf follows a gone path through its renames and folder moves.
func (v *View) FateOf(known Known) Fate {
	fate := Fate{RemovedIn: v.RemovedIn(known)}
	for range maxMoves {
		commit := v.RemovedIn(known)
		next := v.nextPlace(known, commit)
		if next == "" {
			fate.DeletedIn = commit
			break
		}
		fate.Trail = append(fate.Trail, next)
		if v.Exists(next) {
			return Fate{RemovedIn: fate.RemovedIn, MovedTo: next, Trail: fate.Trail}
		}
		fate.LastSeenAs = next
		further, ok := v.Lookup(next)
		if !ok {
			break
		}
		known = further
	}
	return fate
}

// IsFaintMove reports whether a commit gave a file's content another name, and kept barely enough of it for git to call that a rename.
// Such a file was more often split or replaced.
func (v *View) IsFaintMove(known Known) bool {
	stem := func(file knowledge.Path) string {
		name, _, _ := strings.Cut(strings.ToLower(file.Base()), ".")
		return name
	}
	commit := v.RemovedIn(known)
	if known.IsDir || commit == "" {
		return false
	}
	next := v.nextPlace(known, commit)
	if next == "" || stem(known.Path) == stem(next) {
		return false
	}
	return v.rememberIf(func() bool {
		alike, err := v.diffOf(commit, "-M65%", []knowledge.Path{known.Path, next})
		if err != nil {
			v.failed(err)
		}
		return alike.removed[known.Path] == ""
	}, "faint move", commit, string(known.Path))
}

// nextPlace returns where one commit, or with none the uncommitted changes, took a path.
func (v *View) nextPlace(known Known, commit string) knowledge.Path {
	if commit == "" {
		return v.moves().destination(known)
	}
	find := func() string { return string(v.destinationIn(commit, known)) }
	return knowledge.Path(v.remember(find, "moved to", commit, string(known.Path)))
}
