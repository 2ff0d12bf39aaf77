package checkout

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/repo/cache"
)

// Head is where a worktree stands. Branch is empty when detached, and Commit before the first one.
type Head struct{ Branch, Commit string }

// heads remembers git's answer for each worktree, for as long as its HeadStamp is the same.
var heads = cache.InMemory(1000)

// Head returns the worktree's branch and commit. A failure is not remembered, so the next call asks again.
func (c Checkout) Head(ctx context.Context) (Head, error) {
	if !c.HasGit() {
		return Head{}, nil
	}
	return cache.Remember(ctx, heads, cache.KeyOf(c.GitDir, c.HeadStamp()), func() (Head, error) { return c.readHead(ctx) })
}

func (c Checkout) readHead(ctx context.Context) (Head, error) {
	out, err := c.Git(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	commit, ref, _ := strings.Cut(strings.TrimSpace(out), "\n")
	if err != nil {
		// That also fails before the first commit, which is told from a real failure by asking again, one thing at a time.
		commit, err = c.gitMay(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
		if err != nil {
			return Head{}, err
		}
		ref, err = c.gitMay(ctx, "symbolic-ref", "--quiet", "HEAD")
	}
	head := Head{Commit: commit}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		head.Branch = branch
	}
	if err != nil || head == (Head{}) {
		return Head{}, cmp.Or(err, errors.New("git cannot say what HEAD is"))
	}
	return head, nil
}

// HeadStamp changes whenever HEAD may have moved, whichever way the repository keeps its refs.
func (c Checkout) HeadStamp() string {
	head, _ := os.ReadFile(filepath.Join(c.GitDir, "HEAD")) // a missing file is a state like any other
	stamp := string(head)
	if ref, ok := strings.CutPrefix(strings.TrimSpace(stamp), "ref: "); ok {
		loose, _ := os.ReadFile(filepath.Join(c.CommonDir, ref))
		stamp += string(loose)
	}
	stamp += FileStamp(filepath.Join(c.CommonDir, "packed-refs"))
	stamp += FileStamp(filepath.Join(c.CommonDir, "reftable", "tables.list"))
	return stamp + FileStamp(filepath.Join(c.GitDir, "reftable", "tables.list"))
}
