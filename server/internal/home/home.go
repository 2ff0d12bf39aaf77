// Package home is Freshet's data folder, and what one process has open in it: stores, credentials and caches.
package home

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/store"
)

// Home is the data folder. All the requests of a process share one.
type Home struct {
	dir string
	// Now is the clock, and Log where a bug in background work is told.
	Now func() time.Time
	Log *slog.Logger

	// mu guards the stores.
	mu     sync.Mutex
	stores map[string]openStore
	// empty answers reads in a repository that has no workspace yet.
	empty *store.DB

	// opened has what is open for each worktree.
	opened *cache.Cache

	// starting keeps work from being added to background while Stop waits for it.
	starting   sync.Mutex
	background sync.WaitGroup
	lifetime   context.Context
	stop       context.CancelFunc
}

// New returns the home in dir. Nothing is created until something is written.
func New(dir string, clock func() time.Time) *Home {
	h := &Home{dir: dir, Now: clock, Log: slog.Default(), stores: map[string]openStore{}, opened: cache.InMemory(mostWorktrees)}
	h.lifetime, h.stop = context.WithCancel(context.Background())
	return h
}

// DefaultDir is $FRESHET_HOME, or Freshet's folder in the user's data folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("FRESHET_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	variable, fallback := "XDG_DATA_HOME", ".local/share"
	switch runtime.GOOS {
	case "windows":
		variable, fallback = "LOCALAPPDATA", "AppData/Local"
	case "darwin":
		variable, fallback = "", "Library/Application Support"
	}
	if data := os.Getenv(variable); filepath.IsAbs(data) {
		return filepath.Join(data, "freshet"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", knowledge.Errorf(knowledge.NoWorkspace, "There is no home folder to keep data in (%v). Set FRESHET_HOME.", err)
	}
	return filepath.Join(home, fallback, "freshet"), nil
}

// Dir is the data folder.
func (h *Home) Dir() string { return h.dir }

// CacheDir holds what can be thrown away and worked out again.
func (h *Home) CacheDir() string { return filepath.Join(h.dir, "cache") }

// ConversationsDir holds what the hooks have told each conversation, and how its turn began.
func (h *Home) ConversationsDir() string { return filepath.Join(h.dir, "conversations") }

// Stop cancels the background work, and so the git that it runs. ended is closed once all of it has returned.
func (h *Home) Stop() (ended <-chan struct{}) {
	h.starting.Lock()
	defer h.starting.Unlock()
	h.stop()
	done := make(chan struct{})
	go func() {
		h.background.Wait()
		close(done)
	}()
	return done
}

// Close stops the background work, and closes every store.
func (h *Home) Close() error {
	<-h.Stop()
	return h.closeStores()
}

// InBackground runs work that may outlast the request that started it. done is closed when it ends, even by a panic.
func (h *Home) InBackground(work func(context.Context)) (done <-chan struct{}) {
	ended := make(chan struct{})
	h.starting.Lock()
	defer h.starting.Unlock()
	if h.lifetime.Err() != nil {
		close(ended)
		return ended
	}
	h.background.Go(func() {
		defer close(ended)
		defer func() {
			if recovered := recover(); recovered != nil {
				h.Log.Error("panic", "cause", recovered, "stack", string(debug.Stack()))
			}
		}()
		work(h.lifetime)
	})
	return ended
}

func (h *Home) unusable(err error) error {
	return knowledge.Errorf(knowledge.PermissionDenied,
		"Freshet's data folder cannot be used (%v). Check its permissions, or set FRESHET_HOME to another folder.", err)
}
