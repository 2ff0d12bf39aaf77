// Package turn works out what was edited in a worktree during one turn of an assistant, by whatever tool. It leaves out
// what was uncommitted before, and what a pull or a switch of branch brought.
package turn

import (
	"context"
	"os"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
)

// A start is taken at every prompt, so it reads only so much. An uncommitted file that is left out is never counted as edited.
const (
	maxFileBytes = 512 << 10
	maxKeptBytes = 4 << 20
	maxKeptFiles = 500
)

// Start is a worktree as a turn found it.
type Start struct {
	Commit string
	// LastMove is the newest line of HEAD's reflog.
	LastMove    string
	Uncommitted map[knowledge.Path]content
}

// content is what is at a path. The zero value is no file.
type content struct {
	Exists bool   `json:",omitzero"`
	Text   string `json:",omitzero"`
	// IsUnread is set if Text is empty because the file is too large, or is not text.
	IsUnread bool `json:",omitzero"`
}

// Begin notes how a worktree stands.
func Begin(ctx context.Context, in checkout.Checkout) (Start, error) {
	head, err := in.Head(ctx)
	if err != nil || head.Commit == "" {
		return Start{}, err
	}
	start := Start{Commit: head.Commit, Uncommitted: map[knowledge.Path]content{}}
	if moves := recentMoves(ctx, in, 1); len(moves) > 0 {
		start.LastMove = moves[0]
	}
	paths, err := uncommitted(ctx, in)
	kept := 0
	for i, path := range paths {
		if i >= maxKeptFiles || kept >= maxKeptBytes {
			start.Uncommitted[path] = content{Exists: in.Has(path), IsUnread: true}
			continue
		}
		start.Uncommitted[path] = onDisk(in, path)
		kept += len(start.Uncommitted[path].Text)
	}
	return start, err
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

func onDisk(in checkout.Checkout, path knowledge.Path) content {
	info, err := os.Lstat(in.File(path))
	if err != nil {
		return content{}
	}
	if _, isInside := in.Follow(path); !isInside || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return content{Exists: true, IsUnread: true}
	}
	text, err := textfile.Read(in.File(path))
	return contentOf(text.Content, err)
}

// contentOf evens out line endings, which git may change on the way to the disk.
func contentOf(text string, err error) content {
	return content{Exists: true, Text: strings.ReplaceAll(text, "\r\n", "\n"), IsUnread: err != nil}
}
