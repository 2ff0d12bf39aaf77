package evidence

import (
	"iter"
	"strconv"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
)

// Revision is a file as one commit left it.
type Revision struct {
	Commit, Person string
	At             time.Time
	// Path is what the file was called then.
	Path knowledge.Path
}

// Revisions lists the commits that changed a file, newest first and through its renames.
// It follows first parents, so that each revision is a change of the one after it.
func (v *View) Revisions(file knowledge.Path) (revisions []Revision) {
	head := v.head().Commit
	if head == "" {
		return nil
	}
	log := v.remember(func() string {
		log, _ := v.git("--literal-pathspecs", "log", "-z", "--follow", "--first-parent", "-m", "--root", "--name-only",
			"--format=%x01%H %ct %aN", head, "--", file.Rel())
		return log
	}, "revisions", string(file), head)
	for record := range strings.SplitSeq(log, "\x01") {
		header, names, _ := strings.Cut(record, "\x00")
		name, _, _ := strings.Cut(strings.TrimPrefix(names, "\n"), "\x00")
		if fields := strings.SplitN(header, " ", 3); len(fields) == 3 && name != "" {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64) // git wrote it
			revisions = append(revisions, Revision{fields[0], fields[2], time.Unix(seconds, 0).UTC(), knowledge.FromRoot(name)})
		}
	}
	return revisions
}

// Texts yields the text of each revision, which is empty where the commit deleted the file.
func (v *View) Texts(revisions []Revision) iter.Seq2[Revision, string] {
	return func(yield func(Revision, string) bool) {
		for _, revision := range revisions {
			if !yield(revision, v.TextAt(revision.Path, revision.Commit)) {
				return
			}
		}
	}
}

// Derive caches what a caller works out from HEAD's history. The question must name all else that it depends on.
func (v *View) Derive(work func() string, question ...string) string {
	return v.remember(work, append(question, v.head().Commit)...)
}

// EverHad reports whether some version of a file passes a test: in HEAD's history, or with anyBranch in all of this clone's.
// what names the test, for the cache.
func (v *View) EverHad(file knowledge.Path, anyBranch bool, what string, had func(text string) bool) bool {
	start := v.head().Commit
	if start == "" {
		return false
	}
	if anyBranch {
		start = "--all"
	}
	search := func() bool {
		for _, text := range v.Texts(v.everyRevision(file, start)) {
			if had(text) {
				return true
			}
		}
		return false
	}
	if anyBranch {
		return search() // any ref may have moved, so the answer is not kept
	}
	return v.rememberIf(search, "ever had", string(file), what, start)
}

// everyRevision lists a file's revisions on every side of every merge.
func (v *View) everyRevision(file knowledge.Path, start string) []Revision {
	key := string(file) + "\x00" + start
	if v.revisions[key] == nil {
		v.revisions[key] = once(v, func() (revisions []Revision) {
			listed, _ := v.git("--literal-pathspecs", "rev-list", "--full-history", start, "--", file.Rel())
			for commit := range strings.FieldsSeq(listed) {
				revisions = append(revisions, Revision{Commit: commit, Path: file})
			}
			return revisions
		})
	}
	return v.revisions[key]()
}

// Includes reports whether a commit, which another machine may have recorded, is in HEAD's history.
func (v *View) Includes(commit string) bool {
	head := v.head().Commit
	return commit == head || v.rememberIf(func() bool {
		_, isInLog := v.edits().commits[commit]
		return isInLog
	}, "includes", commit, head)
}

// Branch is the name of the branch that is checked out, or "".
func (v *View) Branch() string { return v.head().Branch }

// PlaceOf returns where a file is now, after any moves and links, or "" if it is gone.
func (v *View) PlaceOf(file knowledge.Path) knowledge.Path {
	if v.Exists(file) {
		target, _ := v.checkout.Follow(file)
		return target
	}
	if known, ok := v.Lookup(file); ok {
		return v.FateOf(known).MovedTo
	}
	return ""
}
