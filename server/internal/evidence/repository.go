// Package evidence answers what a checkout can prove: which paths existed and where they went,
// and what its manifests said. It knows nothing of entries, and draws no conclusions.
package evidence

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
)

// Repository is one worktree, with what has been learnt about it. Its cache
// folder is disposable: anything in it can be worked out again from git.
type Repository struct {
	checkout checkout.Checkout
	cacheDir string

	mu    sync.Mutex
	facts facts
	// renames is what the last few commits asked about did.
	renames map[string]commitChanges

	// The history has a lock of its own, so that it can be read while other questions are answered.
	historyMu sync.Mutex
	history   *history
}

// Open returns a worktree's evidence. It reads nothing until it is asked.
func Open(c checkout.Checkout, cacheRoot string) *Repository {
	dir := filepath.Join(cacheRoot, knowledge.Digest(c.CommonDir))
	return &Repository{checkout: c, cacheDir: dir, renames: map[string]commitChanges{}, facts: facts{file: filepath.Join(dir, "facts.json")}}
}

// View is the repository at one moment. A question that git cannot
// answer gets the answer that proves nothing, and is listed among the gaps.
type View struct {
	*Repository
	ctx context.Context
	// Gaps say what could not be checked, and why.
	Gaps []string
	// Listed is the checkout's files. A caller that has them already saves the view from listing them again.
	Listed []string

	head      func() checkout.Head
	paths     func() *history
	status    func() workingChanges
	onDisk    map[string]bool
	manifests map[string]*Manifest
	pasts     map[string][]pastManifest
	failures  int
}

// Consult runs ask on a view of the repository, one caller at a time.
func (r *Repository) Consult(ctx context.Context, ask func(*View)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ask(r.newView(ctx))
	r.facts.save()
}

// Prepare reads the history into the cache, and returns the gaps in it. It may run beside Consult.
func (r *Repository) Prepare(ctx context.Context) (gaps []string) {
	v := r.newView(ctx)
	v.paths()
	return v.Gaps
}

func (r *Repository) newView(ctx context.Context) *View {
	v := &View{
		Repository: r, ctx: ctx, onDisk: map[string]bool{},
		manifests: map[string]*Manifest{}, pasts: map[string][]pastManifest{},
	}
	v.head = sync.OnceValue(func() checkout.Head { return r.checkout.Head(ctx) })
	v.paths, v.status = sync.OnceValue(v.loadHistory), sync.OnceValue(v.readStatus)
	switch {
	case !r.checkout.HasGit():
		v.gap("There is no git history here, so paths, scopes, commands, versions and symbols were not checked.")
	case v.shallowStamp() != checkout.NoFile:
		v.gap("This is a shallow clone, so whatever moved or was removed before its first commit was not checked. Run `git fetch --unshallow`.")
	}
	return v
}

// HasHistory reports whether there is any git history to consult.
func (v *View) HasHistory() bool { return v.checkout.HasGit() }

// Checkout returns the worktree.
func (v *View) Checkout() checkout.Checkout { return v.checkout }

// Exists reports whether a root-relative path is on disk now.
func (v *View) Exists(path string) bool {
	exists, known := v.onDisk[path]
	if !known {
		_, err := os.Lstat(v.checkout.File(path))
		exists = err == nil
		v.onDisk[path] = exists
	}
	return exists
}

func (v *View) shallowStamp() string {
	return checkout.FileStamp(filepath.Join(v.checkout.CommonDir, "shallow"))
}

func (v *View) gap(message string) {
	if !slices.Contains(v.Gaps, message) {
		v.Gaps = append(v.Gaps, message)
	}
}

// git runs a command that should succeed.
func (v *View) git(input string, args ...string) (string, bool) {
	out, err := v.checkout.GitWithInput(v.ctx, input, args...)
	if err != nil {
		v.failed(err)
	}
	return out, err == nil
}

// gitMay runs a command for which exit code 1 means "no" or "none".
func (v *View) gitMay(args ...string) string {
	out, err := v.checkout.Git(v.ctx, args...)
	if err != nil && checkout.ExitCode(err) != 1 {
		v.failed(err)
	}
	return out
}

func (v *View) failed(err error) {
	v.failures++
	v.gap("Not everything was checked, because git failed: " + knowledge.Shorten(err.Error(), 200))
}
