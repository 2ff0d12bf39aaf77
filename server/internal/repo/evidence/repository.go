// Package evidence answers what a checkout can prove: which paths existed and where they went,
// and what its manifests said. It knows nothing of entries, and draws no conclusions.
package evidence

import (
	"context"
	"errors"
	"weak"

	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
)

// Repository is one worktree, with what has been learnt about it. Requests share it, and each asks through a View of its own.
type Repository struct {
	checkout checkout.Checkout
	folder   cache.Clone
	// cache is on disk for all of the clone's worktrees. diffs has the last few commits that were asked about.
	cache, diffs *cache.Cache
	facts        facts
	// edits is guarded by the cache's lock of that name.
	edits weak.Pointer[editLog]
}

// Open returns a worktree's evidence. It reads nothing until it is asked.
func Open(c checkout.Checkout, folder cache.Clone) *Repository {
	saved := folder.Open("")
	return &Repository{checkout: c, folder: folder, cache: saved, diffs: cache.InMemory(keptCommits), facts: facts{cache: saved}}
}

// Prepare reads the history into the cache, and returns the gaps in it.
func (r *Repository) Prepare(ctx context.Context) (gaps []string) {
	v := r.View(ctx)
	v.paths()
	return v.Gaps
}

// PrepareCode reads into the cache what a check of everything also needs: the names in the code, and the packages' past.
func (r *Repository) PrepareCode(ctx context.Context) {
	v := r.View(ctx)
	v.names()
	v.lastDrops()
}

// errNoted stands for a failure that the view has counted already.
var errNoted = errors.New("git failed")

// snapshot returns what requests share about HEAD, or works it out. After a failure it is the zero value, and is not kept.
func snapshot[T any](v *View, name string, work func(head string) T) (none T) {
	head := v.head().Commit
	if head == "" {
		return none
	}
	result, err := cache.Remember(v.ctx, v.repository.cache, cache.KeyOf(name, head, v.shallowStamp()), func() (result T, err error) {
		if !v.Try(func() { result = work(head) }) {
			return none, errNoted
		}
		return result, nil
	})
	if err != nil && !errors.Is(err, errNoted) {
		v.failed(err)
	}
	return result
}
