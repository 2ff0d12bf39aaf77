package lsp

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
)

// ChangedNotification tells the editor that some process has changed a folder's workspace.
const ChangedNotification = "freshet/didChange"

// Past this many changes, a view does better to reload what it shows.
const maxChangesPerNotice = 200

// Changed is the params of ChangedNotification.
type Changed struct {
	Folder  string            `json:"folder"`
	Changes []api.EntryChange `json:"changes"`
	// Incomplete is set when there were more changes than are listed, or the folder has another workspace now.
	Incomplete bool `json:"incomplete"`
	// Problem is set while the workspace cannot be read, as when a team's server is down.
	Problem knowledge.Code `json:"problem,omitzero"`
}

const notYetRead knowledge.Code = "not yet read"

// watcher follows the change feed of one folder.
type watcher struct {
	server *Server
	folder string
	stop   context.CancelFunc
	// timer is that of the feed, and editsTimer that of the folder's saved edits.
	timer, editsTimer *feedTimer
	// searchDue has the folder's instruction files looked for again.
	searchDue chan struct{}

	// workspaceID and cursor are how far the feed has been reported. They outlast an outage, after which it catches up.
	workspaceID string
	cursor      int64
	// problem is why the feed could not be read.
	problem knowledge.Code
	inTeam  bool
	// isFromCopy is set if the last read was answered by this machine's copy, for a server that is out of reach.
	isFromCopy bool
}

// watchFolders starts and stops watchers, to match the window's folders.
func (s *Server) watchFolders() {
	folders := s.openFolders()
	s.watchers.Range(func(folder, w any) bool {
		if !slices.Contains(folders, folder.(string)) {
			w.(*watcher).stop()
			s.watchers.Delete(folder)
		}
		return true
	})
	for _, folder := range folders {
		if _, watched := s.watchers.Load(folder); watched {
			continue
		}
		ctx, stop := context.WithCancel(s.lifetime)
		w := &watcher{server: s, folder: folder, stop: stop, timer: newFeedTimer(ctx), editsTimer: s.watchEdits(ctx, folder)}
		w.searchDue = s.watchFiles(ctx, folder)
		s.watchers.Store(folder, w)
		w.findStart(ctx)
		go w.run(ctx)
		go s.watchForMerges(ctx, folder)
	}
}

func (s *Server) wakeWatcher(folder string) {
	if w, ok := s.watchers.Load(folder); ok {
		nudge(w.(*watcher).timer.wake)
		nudge(w.(*watcher).editsTimer.wake)
	}
}

// findStart runs before any later request is read, so no change can fall between a view's load and the feed.
// A team's server must not hold up the editor: its feed starts as after an outage, and the views load again.
func (w *watcher) findStart(ctx context.Context) {
	if folder, err := checkout.OpenFolder(ctx, w.folder); err == nil {
		if joined, _ := folder.Checkout.Team(); joined.URL != "" {
			w.problem = notYetRead
			return
		}
	}
	list, err := w.read(ctx, api.ChangesParams{})
	w.workspaceID, w.cursor, w.problem = list.WorkspaceID, list.Cursor, knowledge.CodeOf(err)
}

func (w *watcher) run(ctx context.Context) {
	for w.timer.wait(ctx, w.pause()) {
		w.look(ctx)
	}
}

func (w *watcher) pause() time.Duration {
	switch {
	case w.problem == notYetRead:
		return 0
	case w.problem != "" || w.workspaceID == "":
		return quietInterval
	case w.inTeam:
		return pollInterval
	}
	return w.timer.follow(w.server.Home.LogFile(w.workspaceID))
}

func (w *watcher) look(ctx context.Context) {
	var panicked error
	defer w.server.survivePanic(&panicked)
	list, err := w.read(ctx, api.ChangesParams{After: &w.cursor, Limit: maxChangesPerNotice})
	problem := knowledge.CodeOf(err)
	if err == nil && w.isFromCopy {
		problem = knowledge.Offline
	}
	hasMoved := err == nil && (list.WorkspaceID != w.workspaceID || list.Cursor != w.cursor)
	if errors.Is(err, context.Canceled) || (problem == w.problem && !hasMoved) {
		return
	}
	notice := Changed{Folder: w.folder, Changes: []api.EntryChange{}, Incomplete: true, Problem: problem}
	isSameFeed := list.WorkspaceID == w.workspaceID || (w.workspaceID == "" && w.problem == "" && !w.inTeam)
	if isSameFeed && problem == "" && len(list.Changes) > 0 {
		notice.Changes, notice.Incomplete = list.Changes, w.problem != "" || list.Changes[len(list.Changes)-1].Cursor != list.Cursor
	}
	w.problem = problem
	if err == nil {
		w.workspaceID, w.cursor = list.WorkspaceID, list.Cursor
	}
	_ = w.server.conn.Notify(ctx, ChangedNotification, jsonrpc2.RawMessage(wire.Marshal(notice))) // fails only once the editor has gone
	w.server.storeChanged()
}

func (w *watcher) read(ctx context.Context, params api.ChangesParams) (api.ChangeList, error) {
	// A folder with no workspace yet has an empty feed, not a problem.
	caller, err := app.Open(ctx, w.server.Home, w.folder, workspace.Options{MayInit: true})
	if err != nil {
		return api.ChangeList{}, err
	}
	defer func() { w.isFromCopy = caller.Freshness().Offline }()
	joined, _ := caller.Checkout.Team()
	// A new team, or the end of an outage, is news in itself.
	w.inTeam = joined.URL != ""
	if w.inTeam && joined.WorkspaceID == w.workspaceID && w.problem == "" {
		return caller.Workspace.AwaitChanges(ctx, joined, params)
	}
	return api.ListChanges.Call(ctx, caller.Workspace, params)
}

// storeChanged has the editor ask again for what standard LSP shows.
func (s *Server) storeChanged() {
	s.reviewAll()
	s.refreshLenses()
}

func (s *Server) refreshLenses() {
	if s.client().refreshesLenses() {
		s.inBackground("refreshing code lenses", func(ctx context.Context) error {
			_, err := s.conn.Call(ctx, protocol.MethodWorkspaceCodeLensRefresh, nil, nil)
			return err
		})
	}
}
