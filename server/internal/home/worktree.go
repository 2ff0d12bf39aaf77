package home

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"freshet/server/internal/home/usage"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
)

const mostWorktrees = 100

// These are the folders in a clone's state.
const (
	movesFolder = "moves"
	usageFolder = "delivered"
)

// worktree is what a process has open for one checkout.
type worktree struct {
	// stateDir holds what cannot be worked out again about the clone, and cacheFolder what can.
	stateDir    string
	cacheFolder cache.Clone
	cache       *cache.Cache
	evidence    *evidence.Repository
}

func (h *Home) worktree(c checkout.Checkout) worktree {
	w, _ := cache.Remember(context.Background(), h.opened, cache.KeyOf(c.Root, c.GitDir, c.CommonDir), func() (worktree, error) {
		folder := cache.Clone{Root: h.CacheDir(), Location: cmp.Or(c.CommonDir, c.Root)}
		stateDir := filepath.Join(h.dir, "repositories", knowledge.Digest(folder.Location))
		rescueState(folder.Dir(), stateDir)
		return worktree{stateDir, folder, folder.Open(knowledge.Digest(c.Root)), evidence.Open(c, folder)}, nil
	})
	return w
}

// rescueState moves the state that version 0.2.0 kept in the cache. If that fails, the next process tries again.
func rescueState(cacheDir, stateDir string) {
	for _, name := range []string{movesFolder, usageFolder} {
		if _, err := os.Stat(filepath.Join(cacheDir, name)); err == nil && os.MkdirAll(stateDir, 0o700) == nil {
			_ = os.Rename(filepath.Join(cacheDir, name), filepath.Join(stateDir, name))
		}
	}
}

// CacheOf holds what has been worked out from a worktree's files.
func (h *Home) CacheOf(c checkout.Checkout) *cache.Cache { return h.worktree(c).cache }

// EraseCache removes all that is cached on disk about a repository, and so every copy of a text of any of its worktrees.
func (h *Home) EraseCache(c checkout.Checkout) error {
	// The hooks of version 0.2.0 kept the texts of uncommitted files here.
	hooksErr := os.RemoveAll(filepath.Join(h.CacheDir(), "conversations"))
	return errors.Join(h.worktree(c).cacheFolder.Erase(), hooksErr)
}

// Evidence returns what is known of a worktree.
func (h *Home) Evidence(c checkout.Checkout) *evidence.Repository { return h.worktree(c).evidence }

// MovesFile holds the renames that editors have told of in a worktree.
func (h *Home) MovesFile(c checkout.Checkout) string {
	return filepath.Join(h.worktree(c).stateDir, movesFolder, knowledge.Digest(c.Root))
}

// Usage is what has been delivered in any worktree of a repository.
func (h *Home) Usage(c checkout.Checkout) usage.Log {
	return usage.Log{Dir: filepath.Join(h.worktree(c).stateDir, usageFolder)}
}

// Person returns the user's name in a checkout. Once git has answered, it is not asked again.
func (h *Home) Person(ctx context.Context, c checkout.Checkout) string {
	name, _ := cache.Remember(ctx, h.CacheOf(c), cache.KeyOf("person"), func() (string, error) { return c.Person(ctx) })
	return cmp.Or(name, "unknown")
}

// VerdictsFile holds the verdicts on a worktree's statements that only this machine has.
func (h *Home) VerdictsFile(c checkout.Checkout) string {
	return filepath.Join(h.dir, "verified", c.LastingName()+".jsonl")
}
