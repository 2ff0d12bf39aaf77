package evidence

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

const (
	// Some histories are kept, so that another branch or worktree extends a near one instead of starting again.
	keptHistories = 16
	// One is also kept for a commit this far back, from which a rebased branch can be extended.
	anchorDistance = 200
	anchorSuffix   = ".anchor"
)

// loadHistory returns the snapshot for HEAD: the one in memory, the one in the cache, or a new one. A failed scan is not kept.
func (v *View) loadHistory() *history {
	head := v.head().Commit
	if head == "" {
		return &history{}
	}
	series := "history-" + knowledge.Digest(cacheFormat, v.shallowStamp())[:8] + "-"
	key := series + head
	shared := &v.repository.history
	if current := shared.Load(); current != nil && current.key == key {
		return current
	}
	release, err := v.repository.turns.take(v.ctx, key)
	if err != nil {
		v.failed(err)
		return &history{}
	}
	defer release()
	if current := shared.Load(); current != nil && current.key == key {
		return current
	}
	file := filepath.Join(v.repository.cacheDir, key)
	lines, err := readString(file)
	if err != nil || !isHistory(lines) {
		if !v.Try(func() { lines = v.scan(head, series) }) {
			return &history{}
		}
		writeCache(file, []byte(lines))
	}
	loaded := &history{key: key, lines: lines}
	shared.Store(loaded)
	return loaded
}

var historyLine = lazy.Regexp(`^[^\t\n]+/\t[dhs]*\t[0-9a-f]*\t-?\d+\n$`)

// isHistory looks at both ends of a cached file, so that one which was cut short or overwritten is made again.
func isHistory(lines string) bool {
	if lines == "" {
		return true
	}
	first := lines[:markdown.LineEnd(lines, 0)]
	last := lines[markdown.LineStart(lines, len(lines)-1):]
	return historyLine().MatchString(first) && historyLine().MatchString(last)
}

// readString reads a file without holding it twice, as converting os.ReadFile's bytes would.
func readString(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, err = io.Copy(&text, file)
	return text.String(), errors.Join(err, file.Close())
}

// scan reads history from the newest cached ancestor. If there is none, it makes an anchor on its way.
func (v *View) scan(head, series string) string {
	base, earlier := v.cachedAncestor(head, series)
	if base != "" {
		return v.extend(base, earlier, head)
	}
	v.repository.sweep()
	anchor, _ := v.git("rev-list", "--first-parent", "--skip="+strconv.Itoa(anchorDistance), "-1", head, "--")
	if base = strings.TrimSpace(anchor); base != "" && v.Try(func() { earlier = v.extend("", "", base) }) {
		writeCache(filepath.Join(v.repository.cacheDir, series+base+anchorSuffix), []byte(earlier))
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
func (v *View) cachedAncestor(head, series string) (commit, lines string) {
	files, _ := os.ReadDir(v.repository.cacheDir) // no folder, no cache
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return !strings.HasPrefix(file.Name(), "history-") })
	savedAt := func(file os.DirEntry) time.Time {
		if info, err := file.Info(); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	slices.SortFunc(files, func(a, b os.DirEntry) int { return savedAt(b).Compare(savedAt(a)) })
	var heads, anchors int
	for _, file := range files {
		name, isAnchor := strings.CutSuffix(file.Name(), anchorSuffix)
		count := &heads
		if isAnchor {
			count = &anchors
		}
		location := filepath.Join(v.repository.cacheDir, file.Name())
		if candidate, ok := strings.CutPrefix(name, series); ok && commit == "" && knowledge.IsID(candidate) {
			// This also fails for a commit that git has since thrown away, which is no gap in the evidence.
			if _, err := v.checkout.Git(v.ctx, "merge-base", "--is-ancestor", candidate, head); err == nil {
				if cached, err := readString(location); err == nil && isHistory(cached) {
					commit, lines = candidate, cached
				}
			}
		}
		if *count++; *count >= keptHistories {
			_ = os.Remove(location)
		}
	}
	return commit, lines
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
