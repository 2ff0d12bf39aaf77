package lsp

import (
	"context"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// A log is written a moment before its commit can be read, so the feed is read eagerly for a while after.
	eagerInterval = 20 * time.Millisecond
	eagerFor      = time.Second
	// pollInterval is for a feed whose log cannot be watched, and quietInterval catches what a watch misses.
	pollInterval  = 150 * time.Millisecond
	quietInterval = time.Second
)

// feedTimer says when to read a feed again. Waking often enough to feel live would keep an idle editor's core busy.
type feedTimer struct {
	// files is nil where the system has no watch to spare.
	files *fsnotify.Watcher
	// wake is nudged by a write.
	wake       chan struct{}
	eagerUntil time.Time
}

func newFeedTimer(ctx context.Context) *feedTimer {
	t := &feedTimer{wake: make(chan struct{}, 1)}
	files, err := fsnotify.NewWatcher()
	if err != nil {
		return t
	}
	t.files = files
	go func() {
		defer func() { _ = files.Close() }()
		for {
			select {
			case <-ctx.Done():
				return
			case <-files.Events:
			case <-files.Errors:
			}
			nudge(t.wake)
		}
	}()
	return t
}

// follow watches a store's log, and returns how long to wait if nothing touches it. The database itself
// is never watched: on macOS a watch opens its file, and closing that would drop SQLite's locks.
func (t *feedTimer) follow(log string) time.Duration {
	switch {
	case t.files == nil:
		return pollInterval
	case slices.Contains(t.files.WatchList(), log):
		return quietInterval
	}
	for _, earlier := range t.files.WatchList() {
		_ = t.files.Remove(earlier) // it may be gone already
	}
	_ = t.files.Add(log) // it is tried again after the wait
	return pollInterval
}

// wait reports false once ctx is done.
func (t *feedTimer) wait(ctx context.Context, longest time.Duration) bool {
	if time.Now().Before(t.eagerUntil) {
		time.Sleep(eagerInterval)
		longest = 0
	}
	select {
	case <-ctx.Done():
		return false
	case <-t.wake:
		t.eagerUntil = time.Now().Add(eagerFor)
	case <-time.After(longest):
	}
	return true
}
