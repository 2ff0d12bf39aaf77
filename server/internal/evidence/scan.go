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
	"freshet/server/internal/lazy"
	"freshet/server/internal/markdown"
)

// A few histories are kept, so that switching branches extends a near one instead of starting again.
const keptHistories = 6

func (v *View) loadHistory() *history {
	head := v.head().Commit
	if head == "" {
		if v.checkout.HasGit() {
			v.git("", "rev-parse", "--git-dir") // tells a repository with no commit yet from a git that will not run
		}
		return &history{}
	}
	series := "history-" + knowledge.Digest(cacheFormat, v.shallowStamp())[:8] + "-"
	v.historyMu.Lock()
	defer v.historyMu.Unlock()
	if v.history != nil && v.history.key == series+head {
		return v.history
	}
	loaded := &history{key: series + head}
	if lines, err := readString(filepath.Join(v.cacheDir, loaded.key)); err == nil && isHistory(lines) {
		loaded.lines = lines
	} else if lines, ok := v.scan(head, series); ok {
		loaded.lines = lines
		writeCache(filepath.Join(v.cacheDir, loaded.key), []byte(lines))
	} else {
		return loaded
	}
	v.history = loaded
	return loaded
}

var historyLine = lazy.Regexp(`^[^\t\n]+/\t[dhs]*\t[0-9a-f]*\t-?\d+\n$`)

// isHistory looks at both ends of a cached file, so that one which was cut short or overwritten is made again.
func isHistory(lines string) bool {
	return lines == "" || (historyLine().MatchString(lines[:markdown.LineEnd(lines, 0)]) && historyLine().MatchString(lines[markdown.LineStart(lines, len(lines)-1):]))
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

// scan reads history in one pass of git log, from the newest cached ancestor if there is one. It leaves
// rename detection off, which reads no file content; Fate asks about the few commits that matter.
func (v *View) scan(head, series string) (string, bool) {
	base, earlier := v.cachedAncestor(head, series)
	revisions := []string{head}
	if base != "" {
		revisions = append(revisions, "^"+base)
	}
	log, logged := v.git("", slices.Concat(
		[]string{"log", "-z", "--root", "--no-renames", "--name-status", "--diff-filter=AD", "--format=%x01%H %ct"}, revisions, []string{"--"})...)
	tree, listed := v.git("", "ls-tree", "-r", "-t", "-z", head)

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
	return strings.Join(lines, ""), logged && listed
}

// cachedAncestor returns the most recently cached history that leads to head, and removes the oldest.
func (v *View) cachedAncestor(head, series string) (commit, lines string) {
	files, _ := os.ReadDir(v.cacheDir) // no folder, no cache
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return !strings.HasPrefix(file.Name(), "history-") })
	savedAt := func(file os.DirEntry) time.Time {
		if info, err := file.Info(); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	slices.SortFunc(files, func(a, b os.DirEntry) int { return savedAt(b).Compare(savedAt(a)) })
	for i, file := range files {
		location := filepath.Join(v.cacheDir, file.Name())
		if candidate, ok := strings.CutPrefix(file.Name(), series); ok && commit == "" && knowledge.IsID(candidate) {
			// This also fails for a commit that git has since thrown away, which is no gap in the evidence.
			if _, err := v.checkout.Git(v.ctx, "merge-base", "--is-ancestor", candidate, head); err == nil {
				if cached, err := readString(location); err == nil && isHistory(cached) {
					commit, lines = candidate, cached
				}
			}
		}
		if i >= keptHistories-1 {
			_ = os.Remove(location)
		}
	}
	return commit, lines
}

// pathSet collects paths from newest to oldest. The first word on a path stands.
type pathSet map[string]Known

func (s pathSet) add(known Known) bool {
	_, seen := s[known.Path]
	if !seen && !strings.ContainsAny(known.Path, "\t\n") {
		s[known.Path] = known
	}
	return !seen
}

func (s pathSet) addTree(listing string) {
	for entry := range strings.SplitSeq(listing, "\x00") {
		if details, file, ok := strings.Cut(entry, "\t"); ok {
			isSubmodule := strings.Contains(details, " commit ")
			s.add(Known{Path: "/" + file, InHead: true, IsDir: isSubmodule || strings.Contains(details, " tree "), isSubmodule: isSubmodule})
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
		known := Known{Path: "/" + field, RemovedAt: at}
		if status == "D" {
			known.removedIn = commit
		}
		// A folder goes with the last of its files.
		for s.add(known) && strings.LastIndexByte(known.Path, '/') > 0 {
			known.Path, known.IsDir = known.Path[:strings.LastIndexByte(known.Path, '/')], true
		}
		status = ""
	}
}
