package evidence

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

const (
	maxMoves    = 20
	keptCommits = 64
)

// Fate is what became of a path that the checkout no longer has.
type Fate struct {
	// RemovedIn is the commit that took it from its place, or "" if that is not committed yet.
	RemovedIn string
	// MovedTo is where it is now, after any number of moves.
	MovedTo string
	// LastSeenAs is where it had moved to when it was deleted, and DeletedIn the commit that did it.
	LastSeenAs, DeletedIn string
}

// IsGone reports whether the checkout has lost a known path: it is not on disk, and is not
// merely ignored output, left out of a sparse checkout, or in a submodule that was not fetched.
func (v *View) IsGone(known Known) bool {
	if v.Exists(known.Path) || v.isInSubmodule(known.Path) {
		return false
	}
	return (!known.InHead || len(v.status().deletedBelow(known.Path)) > 0) && !v.IsIgnored(known.Path, known.IsDir)
}

// RemovedIn returns the commit that removed a gone path, or "" if that is not committed yet.
func (v *View) RemovedIn(known Known) string {
	if known.InHead || known.removedIn != "" {
		return known.removedIn
	}
	return v.remember(func() string {
		commit, _ := v.git("", "--literal-pathspecs", "log", "-1", "--format=%H", "--no-patch", "--full-history", "-m", "--diff-filter=D", "--no-renames", "--", known.Path[1:])
		return cmp.Or(append(strings.Fields(commit), v.head().Commit)...)
	}, "removed in a merge", known.Path, v.head().Commit)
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
		if v.Exists(next) {
			return Fate{RemovedIn: fate.RemovedIn, MovedTo: next}
		}
		fate.LastSeenAs = next
		var ok bool
		if known, ok = v.Lookup(next); !ok {
			break
		}
	}
	return fate
}

// nextPlace returns where one commit, or with none the uncommitted changes, took a path.
func (v *View) nextPlace(known Known, commit string) string {
	if commit == "" {
		return v.uncommittedChanges().destination(known)
	}
	return v.remember(func() string { return v.changesOf(commit, known).destination(known) }, "moved to", commit, known.Path)
}

// commitChanges maps each file that a change removed to its new path, or to "" if it was deleted.
type commitChanges map[string]string

func (c commitChanges) deletedBelow(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(file string) bool { return !knowledge.Path(folder).Covers(knowledge.Path(file)) })
}

// destination is a file's new path, or the folder to which at least half of a folder's files went.
func (c commitChanges) destination(known Known) string {
	if !known.IsDir {
		return c[known.Path]
	}
	files, votes, best := c.deletedBelow(known.Path), map[string]int{}, ""
	for _, file := range files {
		if c[file] == "" {
			continue
		}
		// Whatever of its way down from the folder a file kept is not part of the new folder's name.
		from, to := path.Dir(file), path.Dir(c[file])
		for from != known.Path && path.Base(from) == path.Base(to) {
			from, to = path.Dir(from), path.Dir(to)
		}
		if votes[to]++; votes[to] > votes[best] {
			best = to
		}
	}
	if 2*votes[best] < len(files) || best == string(knowledge.Root) {
		return ""
	}
	return best
}

// changesOf has git pair a commit's removed files with its added ones. Unchanged files pair by
// their hash at once, so content is compared only when that leaves the path in question unexplained.
func (v *View) changesOf(commit string, known Known) commitChanges {
	var changes commitChanges
	for _, similarity := range []string{"-M100%", "-M50%"} {
		var done bool
		if changes, done = v.renames[commit+similarity]; !done {
			listing, ok := v.git("", "diff-tree", "-r", "-z", "--name-status", "--diff-filter=DR", "-l0", similarity, commit+"^", commit)
			changes = parseChanges(listing)
			if len(v.renames) >= keptCommits {
				clear(v.renames)
			}
			if ok {
				v.renames[commit+similarity] = changes
			}
		}
		if changes.destination(known) != "" {
			break
		}
	}
	return changes
}

// parseChanges reads --name-status output that lists only deletions and renames.
func parseChanges(listing string) commitChanges {
	changes := commitChanges{}
	for fields := strings.Split(listing, "\x00"); len(fields) > 2; {
		if strings.HasPrefix(fields[0], "R") {
			changes["/"+fields[1]], fields = "/"+fields[2], fields[3:]
		} else {
			changes["/"+fields[1]], fields = "", fields[2:]
		}
	}
	return changes
}
