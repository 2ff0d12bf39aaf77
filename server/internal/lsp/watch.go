package lsp

import (
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"freshet/server/internal/service"
	"freshet/server/internal/wire"
)

// ChangedNotification tells the editor that some process has changed a folder's workspace.
const ChangedNotification = "freshet/didChange"

const (
	pollInterval = 150 * time.Millisecond
	// Past this many changes, a view does better to reload what it shows.
	maxChangesPerNotice = 200
)

// Changed is the params of ChangedNotification.
type Changed struct {
	Folder  string                `json:"folder"`
	Changes []service.EntryChange `json:"changes"`
	// Incomplete is set when there were more changes than are listed, or the folder has another workspace now.
	Incomplete bool `json:"incomplete"`
}

// feedPosition is how far a folder's feed has been reported.
type feedPosition struct {
	workspaceID string
	cursor      int64
	// problem is why the feed could not be read.
	problem string
}

// watcher follows the change feed of each folder. The database is all that processes share, so it polls.
type watcher struct {
	server    *Server
	positions map[string]feedPosition
}

func (w *watcher) run(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-w.server.wake:
		}
		w.look(ctx)
	}
}

func (w *watcher) look(ctx context.Context) {
	var panicked error
	defer w.server.survivePanic(&panicked)
	for _, folder := range w.server.openFolders() {
		before, known := w.positions[folder]
		now, changes := w.read(ctx, folder, before.cursor, known)
		if w.positions[folder] = now; now == before || !known {
			continue
		}
		sameFeed := now.problem == before.problem && (now.workspaceID == before.workspaceID || before.workspaceID == "")
		if !sameFeed {
			changes = []service.EntryChange{}
		}
		notice := Changed{Folder: folder, Changes: changes, Incomplete: len(changes) == 0 || changes[len(changes)-1].Cursor != now.cursor}
		_ = w.server.conn.Notify(ctx, ChangedNotification, jsonrpc2.RawMessage(wire.Marshal(notice))) // fails only once the editor has gone
		w.server.storeChanged()
	}
}

func (w *watcher) read(ctx context.Context, folder string, cursor int64, known bool) (feedPosition, []service.EntryChange) {
	params := service.ChangesParams{Limit: maxChangesPerNotice}
	if known {
		params.After = &cursor
	}
	caller, err := w.server.Home.Open(ctx, folder)
	var list service.ChangeList
	if err == nil {
		caller.MayInit = true // a folder with no workspace yet has an empty feed, not a problem
		list, err = service.ListChanges.Call(ctx, caller, params)
	}
	if err != nil {
		return feedPosition{problem: err.Error()}, nil
	}
	return feedPosition{workspaceID: list.WorkspaceID, cursor: list.Cursor}, list.Changes
}

// storeChanged has the editor ask again for what standard LSP shows.
func (s *Server) storeChanged() {
	s.reviewAll()
	s.mu.Lock()
	workspace := s.capabilities.Workspace
	s.mu.Unlock()
	if workspace != nil && workspace.CodeLens != nil && workspace.CodeLens.RefreshSupport != nil && *workspace.CodeLens.RefreshSupport {
		s.inBackground("refreshing code lenses", func(ctx context.Context) error {
			_, err := s.conn.Call(ctx, protocol.MethodWorkspaceCodeLensRefresh, nil, nil)
			return err
		})
	}
}
