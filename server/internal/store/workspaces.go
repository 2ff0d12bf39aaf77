package store

import (
	"context"
	"time"
)

// Workspace describes one workspace of a database.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Folder is where the workspace was made. It may have moved since.
	Folder    string    `json:"folder"`
	CreatedAt time.Time `json:"created_at"`
}

// CreateWorkspace adds a workspace, unless one with its id is there.
func (db *DB) CreateWorkspace(ctx context.Context, w Workspace) error {
	return db.Write(ctx, w.ID, func(tx *Tx) error { return tx.CreateWorkspace(w) })
}

// CreateWorkspace adds the transaction's workspace, unless it is there.
func (tx *Tx) CreateWorkspace(w Workspace) error {
	return tx.exec("INSERT INTO workspaces (id, name, home_folder, created_at) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
		tx.workspace, w.Name, w.Folder, toMillis(w.CreatedAt))
}

func (tx *Tx) workspaces(condition string, args ...any) ([]Workspace, error) {
	columns := func(w *Workspace) []any { return []any{&w.ID, &w.Name, &w.Folder, fromMillis{&w.CreatedAt}} }
	return queryRows(tx, columns, "SELECT id, name, home_folder, created_at FROM workspaces WHERE "+condition+" ORDER BY number", args...)
}

// Workspaces lists all the database's workspaces, oldest first.
func (db *DB) Workspaces(ctx context.Context) (all []Workspace, err error) {
	err = db.ReadOne(ctx, "", func(tx *Tx) (err error) {
		all, err = tx.workspaces("TRUE")
		return err
	})
	return all, err
}

// Workspace returns the transaction's workspace.
func (tx *Tx) Workspace() (Workspace, bool, error) {
	return first(tx.workspaces("id = ?", tx.workspace))
}

// WorkspaceID returns the id of the transaction's workspace.
func (tx *Tx) WorkspaceID() string { return tx.workspace }
