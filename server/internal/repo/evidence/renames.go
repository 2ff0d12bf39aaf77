package evidence

import (
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

const (
	keptCommits = 64
	// More paths than this do not fit on every system's command line.
	maxPathArguments = 200
)

// commitChanges maps each file that a change removed to its new path, or to "" if it was deleted.
type commitChanges map[knowledge.Path]knowledge.Path

// below lists the removed files at or below a path.
func (c commitChanges) below(folder knowledge.Path) []knowledge.Path {
	files := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(file knowledge.Path) bool { return !folder.Covers(file) })
	slices.Sort(files)
	return files
}

// origins maps each new path to the old.
func (c commitChanges) origins() map[knowledge.Path]knowledge.Path {
	origins := map[knowledge.Path]knowledge.Path{}
	for old, moved := range c {
		origins[moved] = old
	}
	return origins
}

// destination is a file's new path, or the one folder to which at least half of a folder's files went.
func (c commitChanges) destination(known Known) knowledge.Path {
	if !known.IsDir {
		return c[known.Path]
	}
	files := c.below(known.Path)
	votes := map[knowledge.Path]int{}
	var best knowledge.Path
	for _, file := range files {
		if c[file] == "" {
			continue
		}
		// Whatever of its way down from the folder a file kept is not part of the new folder's name.
		from, to := file.Dir(), c[file].Dir()
		for from != known.Path && from.Base() == to.Base() {
			from, to = from.Dir(), to.Dir()
		}
		votes[to]++
		if votes[to] > votes[best] {
			best = to
		}
	}
	isSplitEvenly := len(votes) == 2 && 2*slices.Min(slices.Collect(maps.Values(votes))) == len(files)
	if 2*votes[best] < len(files) || isSplitEvenly || best == knowledge.Root {
		return ""
	}
	return best
}

// diff is what one commit removed, and what it added that is no removed file's new name. Nobody may change it, since it is shared.
type diff struct {
	removed commitChanges
	added   []knowledge.Path
}

// parseDiff reads --name-status output that lists additions, deletions and renames.
func parseDiff(listing string) diff {
	parsed := diff{removed: commitChanges{}}
	for fields := strings.Split(listing, "\x00"); len(fields) > 2; fields = fields[2:] {
		file := knowledge.FromRoot(fields[1])
		switch fields[0] {
		case "A":
			parsed.added = append(parsed.added, file)
		case "D":
			parsed.removed[file] = ""
		default:
			parsed.removed[file] = knowledge.FromRoot(fields[2])
			fields = fields[1:]
		}
	}
	return parsed
}

// destinationIn has git pair a commit's removed files with its added ones. Unchanged files pair by
// their hash at once, so content is compared only when that leaves the path in question unexplained.
func (v *View) destinationIn(commit string, known Known) knowledge.Path {
	exact, err := v.diffOf(commit, "-M100%", nil)
	if err != nil {
		v.failed(err)
		return ""
	}
	if moved := exact.removed.destination(known); moved != "" || len(exact.added) == 0 {
		return moved
	}
	if likely := exact.likelyPairs(known); likely != nil {
		if few, err := v.diffOf(commit, "-M50%", likely); err == nil && few.removed.destination(known) != "" {
			return few.removed.destination(known)
		}
	}
	similar, err := v.diffOf(commit, "-M50%", nil)
	if err != nil && len(exact.added) < maxPathArguments {
		// The blob that cannot be read may be that of another file, which the commit also removed.
		similar, err = v.diffOf(commit, "-M50%", append([]knowledge.Path{known.Path}, exact.added...))
	}
	if err != nil {
		v.failed(err)
	}
	return similar.removed.destination(known)
}

// likelyPairs returns some removed files at or below a path, each with the one added file whose path ends most as its own does.
// It returns nil unless the diff is so large that comparing every removed file with every added one would be slow.
func (d diff) likelyPairs(known Known) (paths []knowledge.Path) {
	const quickComparisons = 250_000
	if len(d.removed)*len(d.added) <= quickComparisons {
		return nil
	}
	files := []knowledge.Path{known.Path}
	if known.IsDir {
		files = d.removed.below(known.Path)
	}
	// An even sample stands for a large folder.
	for i := 0; i < len(files); i += 1 + 2*len(files)/maxPathArguments {
		paths = append(paths, files[i])
		best, most, isTied := knowledge.Path(""), 0, true
		for _, added := range d.added {
			if shared := sharedSegments(files[i], added); shared > most {
				best, most, isTied = added, shared, false
			} else if shared == most {
				isTied = true
			}
		}
		if !isTied {
			paths = append(paths, best)
		}
	}
	return paths
}

// sharedSegments counts the segments with which two paths both end.
func sharedSegments(a, b knowledge.Path) (count int) {
	for i := 1; i <= min(len(a), len(b)) && a[len(a)-i] == b[len(b)-i]; i++ {
		if a[len(a)-i] == '/' {
			count++
		}
	}
	return count
}

// diffOf returns what a commit did to some paths, or with none to all.
func (v *View) diffOf(commit, similarity string, only []knowledge.Path) (diff, error) {
	args := []string{"--literal-pathspecs", "diff-tree", "-r", "-z", "--name-status", "--diff-filter=ADR", "-l0", similarity}
	args = append(args, commit+"^", commit, "--")
	for _, path := range only {
		args = append(args, path.Rel())
	}
	return cache.Remember(v.ctx, v.repository.diffs, cache.KeyOf(strings.Join(args, "\x00")), func() (diff, error) {
		listing, err := v.gitOnBlobs("", args...)
		if err != nil {
			return diff{}, err
		}
		return parseDiff(listing), nil
	})
}
