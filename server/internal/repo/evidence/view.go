package evidence

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/ecosystem"
)

// View is the repository as one request sees it, and is for one goroutine. A question that git cannot
// answer gets the answer that proves nothing, and counts as a failure: see Try.
type View struct {
	repository *Repository
	checkout   checkout.Checkout
	ctx        context.Context

	// Gaps say what could not be checked, and why.
	Gaps []string
	// GitFailed is set when git could not so much as name HEAD.
	GitFailed bool
	// Listed is the checkout's files. A caller that has them already saves the view from listing them again.
	Listed []knowledge.Path

	head        func() checkout.Head
	paths       func() *history
	status      func() workingChanges
	moves       func() commitChanges
	sparse      func() map[knowledge.Path]bool
	partial     func() bool
	lacksCode   func() bool
	names       func() *nameIndex
	uncommitted func() uncommittedCode
	// readCommits has the code that some commits changed, and readBytes its size.
	readCommits map[string][]ChangedFile
	readBytes   int

	edits func() *editLog
	// blobs is nil until the first is read.
	blobs     *blobReader
	areAbsent map[string]bool
	compacted map[string]string
	// within is set while only one change's commits are asked about.
	within *Change

	// stage is set if the view looks at the index, and not at the files on disk.
	stage *stage

	onDisk    map[knowledge.Path]bool
	manifests map[ManifestFile]func() *ecosystem.Manifest
	parsed    map[manifestVersion]*ecosystem.Manifest
	revisions map[string]func() []Revision
	failures  int

	manifestFaults map[ManifestFile]string
	holders        func() map[string][]knowledge.Path
	drops          map[*Change]func() map[string]*drop
	ignored        map[string]bool
	expected       func() []Known

	// These are for Basis.
	headStamp   string
	stamps      map[string]string
	witnesses   map[string]Witness
	hasSurveyed bool
}

// View starts a request's questions. Close it after the last.
func (r *Repository) View(ctx context.Context) *View {
	v := &View{
		repository: r, checkout: r.checkout, ctx: ctx, onDisk: map[knowledge.Path]bool{},
		manifests: map[ManifestFile]func() *ecosystem.Manifest{}, parsed: map[manifestVersion]*ecosystem.Manifest{},
		revisions: map[string]func() []Revision{}, stamps: map[string]string{}, witnesses: map[string]Witness{},
	}
	v.head = once(v, v.readHead)
	v.paths = once(v, v.loadHistory)
	v.status = once(v, v.readStatus)
	v.moves = once(v, v.readMoves)
	v.sparse = once(v, v.readSparse)
	v.names = once(v, v.loadNames)
	v.uncommitted = once(v, v.readUncommitted)
	v.edits = once(v, v.loadEdits)
	v.manifestFaults = map[ManifestFile]string{}
	v.ignored, v.areAbsent = map[string]bool{}, map[string]bool{}
	v.holders = once(v, v.loadHolders)
	v.drops = map[*Change]func() map[string]*drop{}
	v.partial = sync.OnceValue(v.isPartialClone)
	v.lacksCode = once(v, v.mayLackCode)
	switch {
	case !r.checkout.HasGit():
		v.AddGap("There is no git history here, so paths, scopes, commands, versions and symbols were not checked.")
	case v.IsShallow():
		v.AddGap("This is a shallow clone, so whatever moved or was removed before its first commit was not checked. " +
			"Run `git fetch --unshallow`.")
	}
	return v
}

// Another starts a second view of the files on disk, for another goroutine of the same request.
func (v *View) Another() *View {
	other := v.repository.View(v.ctx)
	other.Listed = v.Listed
	return other
}

// Close ends the view's git, and saves what it has learnt for other processes.
func (v *View) Close() {
	v.stopBlobReader()
	v.repository.facts.save()
}

// Try runs ask, and reports whether git answered all that it was asked. If not, what ask concluded is not to be trusted.
func (v *View) Try(ask func()) bool {
	before := v.failures
	ask()
	return v.failures == before
}

// Tolerate is Try for what a caller can do without. The gap is told, but what else the caller concludes still stands.
func (v *View) Tolerate(ask func()) bool {
	before := v.failures
	isSound := v.Try(ask)
	v.failures, v.hasSurveyed = before, v.hasSurveyed || !isSound
	return isSound
}

// once works a value out at most once for a view. If that met a failure, so does every later use of the value.
func once[T any](v *View, work func() T) func() T {
	var value T
	var isKnown, isSound bool
	return func() T {
		if !isKnown {
			isSound = v.Try(func() { value = work() })
			isKnown = true
		} else if !isSound {
			v.failures++
		}
		return value
	}
}

// HasHistory reports whether there is a git repository, and a git that can read it.
func (v *View) HasHistory() bool { return v.checkout.HasGit() && v.Try(func() { v.head() }) }

// Head is the commit that is checked out, or "" before the first.
func (v *View) Head() string { return v.head().Commit }

// Checkout returns the worktree.
func (v *View) Checkout() checkout.Checkout { return v.checkout }

// AddGap notes something that could not be checked.
func (v *View) AddGap(message string) {
	if !slices.Contains(v.Gaps, message) {
		v.Gaps = append(v.Gaps, message)
	}
}

func (v *View) readHead() checkout.Head {
	v.headStamp = v.checkout.HeadStamp()
	head, err := v.checkout.Head(v.ctx)
	if err != nil {
		v.GitFailed = true
		v.failed(err)
	}
	return head
}

// IsShallow reports whether the clone lacks the start of its history.
func (v *View) IsShallow() bool { return v.shallowStamp() != checkout.NoFile }

func (v *View) shallowStamp() string {
	return v.stamp(filepath.Join(v.checkout.CommonDir, "shallow"))
}

// git runs a command that should succeed.
func (v *View) git(args ...string) (string, bool) {
	out, err := v.gitAsItIs("", args...)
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

const gitFailedGap = "Not everything was checked, because git failed: "

// IsGitFailure tells a gap that a later check may not have from one that lasts, such as a shallow clone's.
func IsGitFailure(gap string) bool { return strings.HasPrefix(gap, gitFailedGap) }

func (v *View) failed(err error) {
	v.failures++
	if !v.GitFailed && v.partial() {
		v.AddGap("This is a partial clone, and Freshet fetches nothing, so what rests on the missing objects was not checked. " +
			"Clone without --filter.")
		return
	}
	v.AddGap(gitFailedGap + knowledge.Shorten(err.Error(), 200))
}
