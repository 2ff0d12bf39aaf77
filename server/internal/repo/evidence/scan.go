package evidence

import (
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

const (
	// Some histories are kept, so that another branch or worktree extends a near one instead of starting again.
	keptHistories = 16
	// One is also kept for a commit this far back, from which a rebased branch can be extended.
	anchorDistance = 200

	historyPrefix, anchorPrefix = "history-", "anchor-"
)

// loadHistory returns the snapshot for HEAD: the one in memory, the one on disk, or a new one.
func (v *View) loadHistory() *history {
	return &history{lines: snapshot(v, "history", func(head string) string {
		key := cache.KeyOf(historyPrefix+head, v.shallowStamp())
		lines, isSaved := cache.Load[string](v.repository.cache, key)
		if !isSaved && v.Try(func() { lines = v.scan(head) }) {
			cache.Save(v.repository.cache, key, lines)
		}
		return lines
	})}
}

// scan reads history from the newest cached ancestor. If there is none, it makes an anchor on its way.
func (v *View) scan(head string) string {
	base, earlier := v.cachedAncestor(head)
	if base != "" {
		return v.extend(base, earlier, head)
	}
	v.repository.folder.Sweep()
	anchor, _ := v.git("rev-list", "--first-parent", "--skip="+strconv.Itoa(anchorDistance), "-1", head, "--")
	if base = strings.TrimSpace(anchor); base != "" && v.Try(func() { earlier = v.extend("", "", base) }) {
		cache.Save(v.repository.cache, cache.KeyOf(anchorPrefix+base, v.shallowStamp()), earlier)
	}
	return v.extend(base, earlier, head)
}

// extend adds the commits after base to its history, in one pass of git log. It leaves rename
// detection off, which reads no file content; Fate asks about the few commits that matter.
func (v *View) extend(base, earlier, head string) string {
	revisions := []string{head}
	if base != "" {
		revisions = append(revisions, "^"+base)
	}
	options := []string{"log", "-z", "--root", "--no-renames", "--name-status", "--diff-filter=AD", "--format=%x01%H %ct"}
	log, _ := v.git(slices.Concat(options, revisions, []string{"--"})...)
	tree, _ := v.git("ls-tree", "-r", "-t", "-z", head)

	paths := pathSet{}
	paths.addTree(tree)
	paths.addLog(log)
	for line := range strings.Lines(earlier) {
		known := parseKnown(line)
		known.InHead = false
		paths.add(known)
	}
	lines := make([]string, 0, len(paths))
	for _, known := range paths {
		lines = append(lines, known.line())
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// cachedAncestor returns the most recently cached history that leads to head, and removes the oldest.
func (v *View) cachedAncestor(head string) (commit, lines string) {
	saved := v.repository.cache
	for _, name := range slices.Concat(saved.Trim(historyPrefix, keptHistories), saved.Trim(anchorPrefix, keptHistories)) {
		_, candidate, _ := strings.Cut(name, "-")
		// This also fails for a commit that git has since thrown away, which is no gap in the evidence.
		if _, err := v.checkout.Git(v.ctx, "merge-base", "--is-ancestor", "--end-of-options", candidate, head); err != nil {
			continue
		}
		if lines, ok := cache.Load[string](saved, cache.KeyOf(name, v.shallowStamp())); ok {
			return candidate, lines
		}
	}
	return "", ""
}

// pathSet collects paths from newest to oldest. What is first known of a path stands.
type pathSet map[knowledge.Path]Known

func (s pathSet) add(known Known) bool {
	_, seen := s[known.Path]
	if !seen && !strings.ContainsAny(string(known.Path), "\t\n") {
		s[known.Path] = known
	}
	return !seen
}

func (s pathSet) addTree(listing string) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		if details, file, ok := strings.Cut(entry, "\t"); ok {
			isSubmodule := strings.Contains(details, " commit ")
			isDir := isSubmodule || strings.Contains(details, " tree ")
			s.add(Known{Path: knowledge.FromRoot(file), InHead: true, IsDir: isDir, isSubmodule: isSubmodule})
		}
	}
}

func (s pathSet) addLog(log string) {
	var commit, status string
	var at int64
	for field := range strings.SplitSeq(log, "\x00") {
		if status == "" {
			if header, ok := strings.CutPrefix(field, "\x01"); ok {
				var seconds string
				commit, seconds, _ = strings.Cut(header, " ")
				at, _ = strconv.ParseInt(seconds, 10, 64) // git wrote it
			} else {
				status = strings.TrimSpace(field)
			}
			continue
		}
		// A path that HEAD lacks though it was last added was dropped in a merge, which this log does not show.
		known := Known{Path: knowledge.FromRoot(field), RemovedAt: at}
		if status == "D" {
			known.removedIn = commit
		}
		// A folder goes with the last of its files.
		for s.add(known) && known.Path.Depth() > 1 {
			known.Path = known.Path.Dir()
			known.IsDir = true
		}
		status = ""
	}
}
