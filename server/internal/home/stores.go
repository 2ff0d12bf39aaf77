package home

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/store"
)

type openStore struct {
	db   *store.DB
	file os.FileInfo
}

// StoreFile is where a workspace's database is, or would be.
func (h *Home) StoreFile(id string) string { return filepath.Join(h.dir, "workspaces", id+".db") }

// Store returns a workspace's database, which stays open until the home is closed.
func (h *Home) Store(ctx context.Context, id string) (*store.DB, error) {
	file, err := os.Stat(h.StoreFile(id))
	if errors.Is(err, os.ErrNotExist) {
		return nil, h.notHere(id)
	}
	if err != nil {
		return nil, h.unusable(err)
	}
	return h.keepOpen(h.StoreFile(id), file, func() (*store.DB, error) {
		db, err := store.Open(ctx, h.StoreFile(id))
		if err != nil {
			return nil, err
		}
		if _, err := h.DescribeStore(ctx, db, id); err != nil {
			return nil, errors.Join(err, db.Close())
		}
		return db, nil
	})
}

// keepOpen opens a database, unless this process has that very file open.
func (h *Home) keepOpen(path string, file os.FileInfo, open func() (*store.DB, error)) (*store.DB, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if known, ok := h.stores[path]; ok {
		if os.SameFile(known.file, file) {
			return known.db, nil
		}
		// Another file, such as a backup, was put in its place, and writes to the old one would be lost.
		delete(h.stores, path)
		_ = known.db.Close()
	}
	db, err := open()
	if err != nil {
		return nil, err
	}
	h.stores[path] = openStore{db, file}
	return db, nil
}

func (h *Home) notHere(id string) error {
	return knowledge.Errorf(knowledge.NoWorkspace,
		"This repository belongs to workspace %s, whose data is not in %s: "+
			"it was made under another home, such as outside this container. "+
			"Share that data folder (mount it, or set FRESHET_HOME), join your team with `freshet team join URL`, "+
			"or run `freshet workspace init` to start an empty one here, which leaves the other as it is.", id, h.dir)
}

// EmptyStore answers reads in a repository that has no workspace yet.
func (h *Home) EmptyStore(ctx context.Context) (_ *store.DB, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.empty == nil {
		h.empty, err = store.OpenInMemory(ctx)
	}
	return h.empty, err
}

// CreateStore makes a workspace's database, or completes one that a crash left half made. The caller closes it.
func (h *Home) CreateStore(ctx context.Context, id string, c checkout.Checkout) (*store.DB, error) {
	if err := os.MkdirAll(filepath.Dir(h.StoreFile(id)), 0o700); err != nil {
		return nil, h.unusable(err)
	}
	db, err := store.Open(ctx, h.StoreFile(id))
	if err != nil {
		return nil, err
	}
	if err := db.CreateWorkspace(ctx, store.Workspace{ID: id, Name: c.Name(), Folder: c.Root, CreatedAt: h.Now()}); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// DiscardStore removes a database that no pointer ever named.
func (h *Home) DiscardStore(id string) {
	for _, suffix := range []string{"", "-wal", "-shm"} {
		_ = os.Remove(h.StoreFile(id) + suffix) // a leftover costs only space
	}
}

// DescribeStore returns what a database says of its workspace.
func (h *Home) DescribeStore(ctx context.Context, db *store.DB, id string) (described store.Workspace, err error) {
	err = db.Read(ctx, id, func(tx *store.Tx) (err error) {
		var found bool
		described, found, err = tx.Workspace()
		if err == nil && !found {
			return h.notHere(id)
		}
		return err
	})
	return described, err
}

// WorkspaceIDs lists the workspaces that have a database here.
func (h *Home) WorkspaceIDs() ([]string, error) {
	files, err := os.ReadDir(filepath.Dir(h.StoreFile("")))
	if err != nil && !os.IsNotExist(err) {
		return nil, h.unusable(err)
	}
	var ids []string
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".db"); ok && knowledge.IsID(id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// LogFile is the write-ahead log of a workspace in this home, which every write to it touches.
func (h *Home) LogFile(id string) string { return h.StoreFile(id) + "-wal" }

func (h *Home) closeStores() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, open := range h.stores {
		err = errors.Join(err, open.db.Close())
	}
	if h.empty != nil {
		err = errors.Join(err, h.empty.Close())
	}
	return err
}
