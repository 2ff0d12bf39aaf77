// Package session joins a checkout on this machine to its workspace. The local doors
// call it, and it calls the service: all that needs both the files and the store is here.
package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"freshet/server/internal/checkout"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
	"freshet/server/internal/store"
)

// Home is Freshet's data folder, and the stores that this process has open in it.
type Home struct {
	dir   string
	clock func() time.Time

	mu     sync.Mutex
	stores map[string]openStore
	// empty answers reads in a repository that has no workspace yet.
	empty  *store.DB
	people map[string]string
	// repositories has the drift evidence of each worktree, by its root.
	repositories map[string]*evidence.Repository
	origins      drift.Origins

	// scans are checks that went on after their caller stopped waiting.
	scans     sync.WaitGroup
	lifetime  context.Context
	stopScans context.CancelFunc
}

type openStore struct {
	db   *store.DB
	file os.FileInfo
}

// NewHome returns the home in dir. Nothing is created until something is written.
func NewHome(dir string, clock func() time.Time) *Home {
	h := &Home{dir: dir, clock: clock, stores: map[string]openStore{}, people: map[string]string{}, repositories: map[string]*evidence.Repository{}}
	h.lifetime, h.stopScans = context.WithCancel(context.Background())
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

// Close closes every store.
func (h *Home) Close() error {
	h.stopScans()
	h.scans.Wait()
	h.mu.Lock()
	defer h.mu.Unlock()
	var err error
	for _, open := range h.stores {
		err = errors.Join(err, open.db.Close())
	}
	if h.empty != nil {
		err = errors.Join(err, h.empty.Close())
	}
	return err
}

func (h *Home) storeFile(id string) string { return filepath.Join(h.dir, "workspaces", id+".db") }

// serviceOf returns the service of a workspace that a pointer names.
func (h *Home) serviceOf(ctx context.Context, id string) (*service.Service, error) {
	db, err := h.storeOf(ctx, id)
	return service.New(db, id, h.clock), err
}

func (h *Home) storeOf(ctx context.Context, id string) (*store.DB, error) {
	file, err := os.Stat(h.storeFile(id))
	if errors.Is(err, os.ErrNotExist) {
		return nil, h.notHere(id)
	} else if err != nil {
		return nil, h.unusable(err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if open, ok := h.stores[id]; ok {
		if os.SameFile(open.file, file) {
			return open.db, nil
		}
		// A backup was put in its place, and writes to the old file would be lost.
		delete(h.stores, id)
		_ = open.db.Close()
	}
	db, err := store.Open(ctx, h.storeFile(id))
	if err != nil {
		return nil, err
	}
	if _, err := h.describeStore(ctx, db, id); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	h.stores[id] = openStore{db, file}
	return db, nil
}

func (h *Home) notHere(id string) error {
	return knowledge.Errorf(knowledge.NoWorkspace, "This repository belongs to workspace %s, whose data is not in %s: it was made under another home, such as outside this container. "+
		"Share that data folder (mount it, or set FRESHET_HOME), join your team with `freshet team join URL`, or run `freshet workspace init` to start an empty one here, which leaves the other as it is.", id, h.dir)
}

func (h *Home) unusable(err error) error {
	return knowledge.Errorf(knowledge.PermissionDenied, "Freshet's data folder cannot be used (%v). Check its permissions, or set FRESHET_HOME to another folder.", err)
}

func (h *Home) emptyService(ctx context.Context) (_ *service.Service, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.empty == nil {
		h.empty, err = store.OpenInMemory(ctx)
	}
	return service.New(h.empty, "", h.clock), err
}

// createStore makes a workspace's database, or completes one that a crash left half made. The caller closes it.
func (h *Home) createStore(ctx context.Context, id string, c checkout.Checkout) (*store.DB, error) {
	if err := os.MkdirAll(filepath.Dir(h.storeFile(id)), 0o700); err != nil {
		return nil, h.unusable(err)
	}
	db, err := store.Open(ctx, h.storeFile(id))
	if err != nil {
		return nil, err
	}
	if err := db.CreateWorkspace(ctx, store.Workspace{ID: id, Name: c.Name(), Folder: c.Root, CreatedAt: h.clock()}); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// discardStore removes a database that no pointer ever named.
func (h *Home) discardStore(id string) {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(h.storeFile(id) + suffix) // a leftover costs only space
	}
}

// person asks git once a checkout for the user's name.
func (h *Home) person(ctx context.Context, c checkout.Checkout) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.people[c.Root] == "" {
		h.people[c.Root] = c.Person(context.WithoutCancel(ctx))
	}
	return h.people[c.Root]
}
