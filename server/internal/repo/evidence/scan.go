package evidence

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

// Some histories are kept, for other branches and worktrees.
const keptHistories, historyPrefix = 16, "history-"

// loadHistory returns the snapshot for HEAD: the one in memory, the one on disk, or a new one.
func (v *View) loadHistory() *history {
	return &history{lines: snapshot(v, "history", func(head string) string {
		key := cache.KeyOf(historyPrefix+head, v.shallowStamp())
		lines, isSaved := cache.Load[string](v.repository.cache, key)
		if !isSaved && v.Try(func() { lines = v.scan(head) }) {
			cache.Save(v.repository.cache, key, lines)
			v.repository.cache.Trim(historyPrefix, keptHistories)
		}
		return lines
	})}
}

// scan lists the paths that head has, and those that came and went before it.
func (v *View) scan(head string) string {
	edits := v.edits()
	tree, _ := v.git("ls-tree", "-r", "-t", "-z", head)
	paths := pathSet{}
	paths.addTree(tree)
	paths.addLog(edits)
	lines := make([]string, 0, len(paths))
	for _, known := range paths {
		lines = append(lines, known.line())
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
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

func (s pathSet) addLog(log *editLog) {
	for _, e := range log.all {
		if e.status != "A" && e.status != "D" {
			continue
		}
		// A path that HEAD lacks though it was last added was dropped in a merge, which the log does not show.
		known := Known{Path: e.file, RemovedAt: e.at}
		if e.status == "D" {
			known.removedIn = e.commit
		}
		// A folder goes with the last of its files.
		for s.add(known) && known.Path.Depth() > 1 {
			known.Path = known.Path.Dir()
			known.IsDir = true
		}
	}
}
