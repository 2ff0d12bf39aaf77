package evidence

import (
	"slices"
	"strconv"
	"strings"
	"weak"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
)

// editLog is what each commit in HEAD's history did to each file, newest first. A merge does nothing.
// It is the one pass over the history: what else is asked about the past is looked up here, and then read from the blobs.
type editLog struct {
	head string
	all  []edit
	// commits has each one's place in all, and byFile the places of each file's edits.
	commits map[string]span
	byFile  map[string]*fileEdits
}

type fileEdits struct {
	file   knowledge.Path
	places []int32
}

type span struct{ start, end int }

// edit is one commit's change to one file. A blob's id is empty where there was no file, or a link or a submodule.
type edit struct {
	commit string
	at     int64
	// place is where it is in the log, so that of two edits the newer has the lower.
	place         int
	file          knowledge.Path
	before, after string
	status        string
}

const (
	commitMark = "\x01"
	// The format leaves rename detection off, which reads no file content. Fate asks about the few commits that matter.
	logFormat = "--format=%x01%H %ct"
)

// loadEdits returns the log for HEAD. It may be large, so views share it, and it stays in memory only while one of them has it.
func (v *View) loadEdits() *editLog {
	log := &editLog{head: v.head().Commit + v.shallowStamp(), commits: map[string]span{}, byFile: map[string]*fileEdits{}}
	unlock, err := v.repository.cache.Lock(v.ctx, "edits")
	if err != nil {
		v.failed(err)
		return log
	}
	defer unlock()
	if shared := v.repository.edits.Value(); shared != nil && shared.head == log.head {
		return shared
	}
	var records string
	if v.Try(func() { records = v.loadRecords() }) {
		v.repository.edits = weak.Make(log)
	}
	log.all = make([]edit, 0, strings.Count(records, "\x00")/2)
	for record := range strings.SplitSeq(records, commitMark) {
		log.add(record)
	}
	return log
}

// loadRecords returns what git log says of HEAD. That is saved for all of a clone's worktrees, and is moved by the commits between theirs.
func (v *View) loadRecords() string {
	head, key := v.head().Commit, cache.KeyOf("edits", v.shallowStamp())
	if head == "" {
		return ""
	}
	saved, _ := cache.Load[string](v.repository.cache, key)
	from, records, _ := strings.Cut(saved, "\n")
	if from == head {
		return records
	}
	if !v.Try(func() { saved = v.moveRecords(records, from, head) }) {
		return ""
	}
	cache.Save(v.repository.cache, key, saved)
	return saved[len(head)+1:]
}

// moveRecords returns a line that names head, and then its records.
func (v *View) moveRecords(earlier, from, head string) string {
	revisions, parts := []string{head}, []string{head + "\n", ""}
	if left, ok := v.leftBehind(from, head); ok {
		for record := range strings.SplitSeq(earlier, commitMark) {
			if commit, _, _ := strings.Cut(record, " "); commit != "" && !left[commit] {
				parts = append(parts, commitMark, record)
			}
		}
		revisions = append(revisions, "^"+from)
	} else {
		v.repository.folder.Sweep()
	}
	options := []string{"log", "-z", "--root", "--raw", "--no-abbrev", "--no-renames", logFormat}
	parts[1], _ = v.git(slices.Concat(options, revisions, []string{"--"})...)
	return strings.Join(parts, "")
}

// leftBehind lists the commits that from has and head lacks. It reports false if there is no such commit, or git has thrown it away.
func (v *View) leftBehind(from, head string) (map[string]bool, bool) {
	if from == "" {
		return nil, false
	}
	listed, err := v.checkout.Git(v.ctx, "rev-list", from, "^"+head, "--")
	return knowledge.SetOf(listed), err == nil
}

// add reads one commit's record: its header, and then for each file the details and the path.
func (l *editLog) add(record string) {
	header, rest, _ := strings.Cut(record, "\x00")
	commit, seconds, _ := strings.Cut(header, " ")
	at, _ := strconv.ParseInt(seconds, 10, 64) // git wrote it
	start := len(l.all)
	for rest != "" {
		e, file, after := cutEdit(rest)
		rest = after
		own := l.byFile[file]
		if own == nil {
			own = &fileEdits{file: knowledge.FromRoot(file)}
			l.byFile[file] = own
		}
		e.commit, e.at, e.place, e.file = commit, at, len(l.all), own.file
		own.places = append(own.places, int32(e.place))
		l.all = append(l.all, e)
	}
	if commit != "" {
		l.commits[commit] = span{start, len(l.all)}
	}
}

// cutEdit takes one file from the start of git's raw listing: two modes, two blobs and a status, and then its name.
func cutEdit(listing string) (e edit, name, rest string) {
	details, rest, _ := strings.Cut(listing, "\x00")
	name, rest, _ = strings.Cut(rest, "\x00")
	var fields [5]string
	details = strings.TrimLeft(details, "\n:")
	for i := range fields {
		fields[i], details, _ = strings.Cut(details, " ")
	}
	e.status = fields[4]
	// Links and submodules have other modes.
	if strings.HasPrefix(fields[0], "100") {
		e.before = fields[2]
	}
	if strings.HasPrefix(fields[1], "100") {
		e.after = fields[3]
	}
	return e, name, rest
}

// of lists the edits of one file.
func (l *editLog) of(file knowledge.Path) (edits []edit) {
	if own := l.byFile[file.Rel()]; own != nil {
		for _, place := range own.places {
			edits = append(edits, l.all[place])
		}
	}
	return edits
}

// in lists the edits of one commit.
func (l *editLog) in(commit string) []edit {
	return l.all[l.commits[commit].start:l.commits[commit].end]
}

// placeOf returns where a commit is in the log. One that is not in it comes last.
func (l *editLog) placeOf(commit string) int {
	if at, isThere := l.commits[commit]; isThere {
		return at.start
	}
	return len(l.all)
}

// Within runs ask with the past cut down to what one change did, so that only its losses are looked for. With nil it is the whole past.
func (v *View) Within(change *Change, ask func()) {
	outer := v.within
	v.within = change
	ask()
	v.within = outer
}

// IsWithin reports whether a commit, or with none the uncommitted work, is part of the past that is being asked about.
func (v *View) IsWithin(commit string) bool {
	return v.within == nil || commit == "" || v.within.Commits[commit]
}

// horizon names, for the cache, the past that is being asked about.
func (v *View) horizon() string {
	if v.within == nil {
		return ""
	}
	return v.within.Base
}
