// Package evidence answers what a checkout can prove: which paths existed and where they went,
// and what its manifests said. It knows nothing of entries, and draws no conclusions.
package evidence

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Repository is one worktree, with what has been learnt about it. Requests share it, and each asks through a View of its own.
// Its cache folder is disposable: anything in it can be worked out again from git.
type Repository struct {
	checkout checkout.Checkout
	cacheDir string

	// history and names are the snapshots that were last read. Each is replaced, and never changed.
	history atomic.Pointer[history]
	names   atomic.Pointer[nameIndex]
	facts   facts
	renames renames
	turns   turns
}

// Open returns a worktree's evidence. It reads nothing until it is asked.
func Open(c checkout.Checkout, cacheRoot string) *Repository {
	dir := CacheDirOf(c, cacheRoot)
	return &Repository{checkout: c, cacheDir: dir, facts: facts{file: filepath.Join(dir, "facts.json")}}
}

// CacheDirOf is the folder for all that is cached about a clone, which its worktrees share.
func CacheDirOf(c checkout.Checkout, cacheRoot string) string {
	return filepath.Join(cacheRoot, knowledge.Digest(cmp.Or(c.CommonDir, c.Root)))
}

// sweep notes which clone its own cache is for, and removes the caches of clones that have been deleted.
func (r *Repository) sweep() {
	const note = "clone"
	writeCache(filepath.Join(r.cacheDir, note), []byte(r.checkout.CommonDir))
	root := filepath.Dir(r.cacheDir)
	caches, _ := os.ReadDir(root)
	for _, cache := range caches {
		clone, err := os.ReadFile(filepath.Join(root, cache.Name(), note))
		if _, statErr := os.Stat(string(clone)); err == nil && errors.Is(statErr, fs.ErrNotExist) {
			_ = os.RemoveAll(filepath.Join(root, cache.Name()))
		}
	}
}

// Prepare reads the history into the cache, and returns the gaps in it.
func (r *Repository) Prepare(ctx context.Context) (gaps []string) {
	v := r.View(ctx)
	v.paths()
	return v.Gaps
}

// turns keeps two requests from working out the same answer at once. Nobody waits for an answer that they do not need.
type turns struct {
	mu   sync.Mutex
	busy map[string]chan struct{}
}

// take waits until nobody else is working on key, or ctx is done.
func (t *turns) take(ctx context.Context, key string) (release func(), err error) {
	for {
		t.mu.Lock()
		done, isBusy := t.busy[key]
		if !isBusy {
			if t.busy == nil {
				t.busy = map[string]chan struct{}{}
			}
			done = make(chan struct{})
			t.busy[key] = done
		}
		t.mu.Unlock()
		if !isBusy {
			return func() { t.release(key, done) }, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *turns) release(key string, done chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.busy, key)
	close(done)
}
