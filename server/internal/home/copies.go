package home

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/store"
)

// CopyFile is the database that copies a team's workspace. Each token has its own, which is erased when it is refused.
func (h *Home) CopyFile(credential string) string {
	return filepath.Join(h.CacheDir(), "teams", credential, "copy.db")
}

// QueueDir holds somebody's flags that have yet to reach a team. It is the same with a new token, and at a new address.
func (h *Home) QueueDir(workspaceID, email string) string {
	return filepath.Join(h.dir, "queue", knowledge.Digest(workspaceID, email))
}

// SetAsideDir holds what a team's server has lost by going back to a backup. It is no cache: it may be the last that is left.
func (h *Home) SetAsideDir(workspaceID string) string {
	return filepath.Join(h.dir, "set-aside", knowledge.Digest(workspaceID))
}

// Copy returns the database of a copy, which stays open until the home is closed. It is nil if there is none.
func (h *Home) Copy(ctx context.Context, joined checkout.TeamPointer) (*store.DB, error) {
	path := h.CopyFile(joined.Credential)
	file, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		h.closeStore(path)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return h.keepOpen(path, file, func() (*store.DB, error) { return store.OpenCopy(ctx, path) })
}

// CreateCopy is Copy, and makes an empty one if there is none.
func (h *Home) CreateCopy(ctx context.Context, joined checkout.TeamPointer) (*store.DB, error) {
	// The checkout may have left the team while this process waited for the server.
	if _, err := h.Credential(joined); err != nil {
		return nil, err
	}
	path := h.CopyFile(joined.Credential)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// The file is never opened but by SQLite: closing any other handle on it would free this process's locks.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		db, err := store.OpenCopy(ctx, path)
		if err != nil {
			return nil, err
		}
		if err := db.Close(); err != nil {
			return nil, err
		}
	}
	db, err := h.Copy(ctx, joined)
	if db == nil && err == nil {
		err = os.ErrNotExist
	}
	return db, err
}

// EraseCopy removes a copy, if this home has it.
func (h *Home) EraseCopy(credential string) {
	path := h.CopyFile(credential)
	h.closeStore(path)
	if os.RemoveAll(filepath.Dir(path)) == nil {
		return
	}
	// Windows keeps a file that another process has open, so it is emptied instead. If that fails too, the next refusal tries again.
	if db, err := store.OpenCopy(h.lifetime, path); err == nil {
		_ = db.Write(h.lifetime, "", (*store.Tx).EmptyCopy)
		_ = db.Close()
	}
}

func (h *Home) closeStore(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if open, ok := h.stores[path]; ok {
		delete(h.stores, path)
		_ = open.db.Close() // its file is going, or gone
	}
}
