package lsp

import (
	"context"
	"os"
	"time"

	"go.lsp.dev/jsonrpc2"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// editWatcher tells the editor of the edits that any process makes to a folder's sections. They are in no workspace's feed.
type editWatcher struct {
	server  *Server
	folder  string
	journal sections.Journal
	timer   *feedTimer
	// last is the latest edit that has been reported.
	last int
}

// watchEdits finds its start before any later request is read, so no edit can fall between a view's load and the watch.
func (s *Server) watchEdits(ctx context.Context, folder string) *feedTimer {
	w := &editWatcher{server: s, folder: folder, timer: newFeedTimer(ctx)}
	caller, err := app.Open(ctx, s.Home, folder, workspace.Options{})
	if err != nil {
		return w.timer // its folder is gone
	}
	w.journal = caller.Pipeline.Library().Journal()
	w.last, _ = w.journal.Last() // one that cannot be read is empty
	go func() {
		for w.timer.wait(ctx, w.pause()) {
			s.logFailure("reading the saved edits", w.look)
		}
	}()
	return w.timer
}

func (w *editWatcher) pause() time.Duration {
	if _, err := os.Stat(w.journal.Dir); err != nil {
		return quietInterval
	}
	return w.timer.follow(w.journal.Dir)
}

func (w *editWatcher) look(ctx context.Context) error {
	edits, err := w.journal.After(w.last)
	if len(edits) == 0 {
		return err
	}
	w.last = edits[len(edits)-1].Number
	notice := Changed{Folder: w.folder, Changes: []api.EntryChange{}}
	for _, edit := range edits {
		notice.Changes = append(notice.Changes, edit.Change())
	}
	w.server.storeChanged()
	return w.server.conn.Notify(ctx, ChangedNotification, jsonrpc2.RawMessage(wire.Marshal(notice)))
}
