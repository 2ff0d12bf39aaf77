package lsp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
)

// FilesNotification tells the editor that a folder's sections, their history or their verdicts may differ, with no change to its workspace.
const FilesNotification = "freshet/filesChanged"

// FilesChanged is the params of FilesNotification.
type FilesChanged struct {
	Folder string `json:"folder"`
}

// settlingPause gathers the many file events of a checkout or a build into one search.
const settlingPause = 200 * time.Millisecond

// fileWatcher follows a folder's instruction files. It checks those that it knows by itself, since they may be above
// the folder, where the editor sees nothing. It searches for new ones when the editor says that files came or went.
type fileWatcher struct {
	server *Server
	folder string
	wake   chan struct{}

	// known is the locations of the files that the last search found.
	known []string
	// stamp is how things stood just before that search, and digest what the editor was last told of.
	stamp, digest string
}

// watchFiles returns the channel that asks for a search.
func (s *Server) watchFiles(ctx context.Context, folder string) chan struct{} {
	w := &fileWatcher{server: s, folder: folder, wake: make(chan struct{}, 1)}
	if s.client().WatchFiles {
		go w.run(ctx)
	}
	return w.wake
}

// searchFiles has every folder's watcher look for instruction files again.
func (s *Server) searchFiles() {
	s.watchers.Range(func(_, w any) bool {
		nudge(w.(*watcher).searchDue)
		return true
	})
}

func (w *fileWatcher) run(ctx context.Context) {
	defer w.server.candidates.Delete(w.folder)
	mustSearch := true
	for {
		w.server.logFailure("looking for instruction files", func(context.Context) error { return w.look(ctx, mustSearch) })
		select {
		case <-ctx.Done():
			return
		case <-w.wake:
			time.Sleep(settlingPause)
			mustSearch = true
		case <-time.After(quietInterval):
			mustSearch = false
		}
	}
}

// look always reports its first search, since the views may have loaded before it.
func (w *fileWatcher) look(ctx context.Context, mustSearch bool) error {
	caller, err := app.Open(ctx, w.server.Home, w.folder, workspace.Options{})
	if err != nil {
		return nil // its folder is gone
	}
	history := historyStamp(ctx, caller) + verdictsStamp(caller)
	stamp := history + w.filesStamp(caller.Checkout)
	if stamp == w.stamp && !mustSearch {
		return nil
	}
	w.stamp = stamp
	files := w.search(ctx, caller)
	var found strings.Builder
	w.known = nil
	for _, file := range files {
		w.known = append(w.known, caller.Checkout.File(file.Path))
		fmt.Fprintln(&found, file.Path, file.Scope, file.Also, knowledge.TextHash(file.Text))
	}
	digest := knowledge.Digest(history + found.String())
	if digest == w.digest {
		return nil
	}
	w.digest = digest
	w.server.logFailure("asking for imported documents", func(context.Context) error {
		return w.server.askForDocuments(ctx, caller, files)
	})
	w.server.storeChanged()
	return w.server.conn.Notify(ctx, FilesNotification, jsonrpc2.RawMessage(wire.Marshal(FilesChanged{Folder: w.folder})))
}

func (w *fileWatcher) filesStamp(in checkout.Checkout) string {
	var stamp strings.Builder
	stamp.WriteString(checkout.FileStamp(in.File("/" + checkout.ConfigFile)))
	for _, location := range w.known {
		stamp.WriteString(checkout.FileStamp(location))
	}
	return stamp.String()
}

// historyStamp changes with a commit, a switch of branch, and a purge of saved edits.
func historyStamp(ctx context.Context, caller *app.Session) string {
	head, _ := caller.Checkout.Head(ctx) // a failure is a state like any other
	return head.Branch + " " + head.Commit + " " + checkout.FileStamp(caller.Pipeline.Library().Journal().Dir)
}

// verdictsStamp changes with a verdict, whichever process gives it.
func verdictsStamp(caller *app.Session) string {
	shared := caller.Checkout.File(knowledge.FromRoot(audit.RecordFile))
	return checkout.FileStamp(shared) + checkout.FileStamp(caller.Home.VerdictsFile(caller.Checkout))
}

// search returns no files if it fails. The views then load again, and say why.
func (w *fileWatcher) search(ctx context.Context, caller *app.Session) []instructions.File {
	var finder *instructions.Finder
	var err error
	if caller.IsMarked {
		finder, err = instructions.All(ctx, caller.Folder)
	} else {
		// A folder that is no checkout may be a whole home, which is too much to walk at every save.
		finder, err = instructions.Around(caller.Checkout, []knowledge.Path{knowledge.Root})
	}
	if err == nil && len(finder.Walked) >= instructions.LargeCheckout {
		w.server.candidates.Store(w.folder, finder.Candidates())
	} else {
		w.server.candidates.Delete(w.folder)
	}
	if err != nil {
		return nil
	}
	return finder.Files
}
