// Package turn works out what was edited in a worktree during one turn of an assistant, by whatever tool. It leaves out
// what was uncommitted before, and what a pull or a switch of branch brought.
package turn

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// A start is taken at every prompt, so it reads only so much. The edits of the other files are told by their stamps.
const (
	maxFileBytes = 512 << 10
	maxKeptBytes = 4 << 20
	maxKeptFiles = 500
)

// Start is a worktree as a turn found it.
type Start struct {
	// At is when the turn began. If nothing else was noted then, the rest is worked out from it.
	At     time.Time
	Commit string
	// LastMove is the newest line of HEAD's reflog.
	LastMove string
	// Stamps has each uncommitted file's time and size, or "" for one that was removed.
	Stamps map[knowledge.Path]string
	// Texts has what some of those files said. An edit of any other is compared with the commit.
	Texts map[knowledge.Path]string `json:"-"`
}

// Begin notes how a worktree stands.
func Begin(ctx context.Context, in checkout.Checkout, at time.Time) (Start, error) {
	head, err := in.Head(ctx)
	if err != nil || head.Commit == "" {
		return Start{At: at}, err
	}
	start := Start{At: at, Commit: head.Commit}
	if moves := recentMoves(ctx, in, 1); len(moves) > 0 {
		start.LastMove = moves[0]
	}
	paths, err := uncommitted(ctx, in)
	start.note(in, paths)
	return start, err
}

// Resume returns the start of a turn that was never checked, for the next turn to use. What has been edited since last is the person's.
func (s Start) Resume(ctx context.Context, in checkout.Checkout, last time.Time) (Start, error) {
	s, err := s.complete(ctx, in)
	if err != nil {
		return s, err
	}
	paths, err := uncommitted(ctx, in)
	s.note(in, filter(paths, func(path knowledge.Path) bool { return in.Has(path) && changedAt(in, path).After(last) }))
	return s, err
}

// complete works out a start that nobody noted, as in a worktree that the turn made, from the times in the reflog and on the files.
func (s Start) complete(ctx context.Context, in checkout.Checkout) (Start, error) {
	if s.Commit != "" {
		return s, nil
	}
	head, err := in.Head(ctx)
	if err != nil {
		return s, err
	}
	s.Commit = head.Commit
	for _, line := range recentMoves(ctx, in, maxMoves) {
		s.LastMove, s.Commit = line, parseMove(line).commit
		if parseMove(line).at < s.At.Unix() {
			break
		}
	}
	paths, err := uncommitted(ctx, in)
	s.note(in, filter(paths, func(path knowledge.Path) bool { return changedAt(in, path).Before(s.At) }))
	return s, err
}

// note takes some uncommitted files, as they are now, for what the turn found.
func (s *Start) note(in checkout.Checkout, paths []knowledge.Path) {
	if s.Stamps == nil {
		s.Stamps = map[knowledge.Path]string{}
	}
	if s.Texts == nil {
		s.Texts = map[knowledge.Path]string{}
	}
	kept := 0
	for i, path := range paths {
		s.Stamps[path] = stampOf(in, path)
		delete(s.Texts, path)
		if i >= maxKeptFiles || kept >= maxKeptBytes {
			continue
		}
		if found := onDisk(in, path, maxFileBytes); found.exists && !found.isUnread {
			s.Texts[path] = found.text
			kept += len(found.text)
		}
	}
}

func filter(paths []knowledge.Path, keep func(knowledge.Path) bool) (kept []knowledge.Path) {
	for _, path := range paths {
		if keep(path) {
			kept = append(kept, path)
		}
	}
	return kept
}

// uncommitted lists the files that differ from HEAD, with those that git does not track yet.
func uncommitted(ctx context.Context, in checkout.Checkout) (paths []knowledge.Path, err error) {
	listing, err := in.Git(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
	for line := range strings.SplitSeq(listing, "\x00") {
		// A name that ends in a slash is another repository.
		if len(line) > len("XY ") && !strings.HasSuffix(line, "/") {
			paths = append(paths, knowledge.FromRoot(line[len("XY "):]))
		}
	}
	return paths, err
}

func stampOf(in checkout.Checkout, path knowledge.Path) string {
	info, err := os.Lstat(in.File(path))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), " ", info.Size())
}

// changedAt is when a file was written. For one that is gone it is when its folder last changed, which cannot be before it went.
func changedAt(in checkout.Checkout, path knowledge.Path) time.Time {
	for _, place := range path.Lineage() {
		if info, err := os.Lstat(in.File(place)); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// content is what is at a path. The zero value is no file.
type content struct {
	exists bool
	text   string
	// isUnread is set if text is empty because the file is too large, or is not text.
	isUnread bool
}

func onDisk(in checkout.Checkout, path knowledge.Path, mostBytes int64) content {
	info, err := os.Lstat(in.File(path))
	if err != nil {
		return content{}
	}
	if _, isInside := in.Follow(path); !isInside || !info.Mode().IsRegular() || info.Size() > mostBytes {
		return content{exists: true, isUnread: true}
	}
	return contentOf(textfile.Read(in.File(path)))
}

// current is what is at a path now.
func current(in checkout.Checkout, path knowledge.Path) content {
	return onDisk(in, path, textfile.MaxFileBytes)
}

// contentOf evens out line endings, which git may change on the way to the disk.
func contentOf(text textfile.Text, err error) content {
	return content{exists: true, text: strings.ReplaceAll(text.Content, "\r\n", "\n"), isUnread: err != nil}
}
