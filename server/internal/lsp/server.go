package lsp

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/checkout"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
	"freshet/server/internal/workspace"
)

// Server serves one editor window, with any number of folders.
type Server struct {
	protocol.UnimplementedServer
	Home *home.Home
	// Dir is the folder for an editor that names none.
	Dir     string
	Version string
	Log     *slog.Logger

	conn    jsonrpc2.Conn
	methods map[string]Method
	// lifetime is for work that outlasts a request, whose own context is pooled.
	lifetime context.Context
	stop     context.CancelFunc
	// working is read-locked by all such work, so that the server can wait for it to end.
	working sync.RWMutex
	// watchers has a *watcher for each folder.
	watchers sync.Map
	// askedFor has the location of each document that the editor has been asked to send.
	askedFor sync.Map

	mu           sync.Mutex
	folders      []string
	documents    map[uri.URI]string
	capabilities protocol.ClientCapabilities
	options      Options
	// versions has the editor's number for the text of each document, unless Freshet has edited it since.
	versions map[uri.URI]int32
	// unreviewed is the documents whose diagnostics are due, and reviewDue wakes the reviewer.
	unreviewed map[uri.URI]bool
	reviewDue  chan struct{}
}

// Options is what an editor may send as its initializationOptions.
type Options struct {
	// WatchFiles is for an editor that has views of its own, and sends only the files that match instructions.Globs.
	// It gets FilesNotification, and is asked for any other instruction file by a dynamic registration.
	WatchFiles bool `json:"watch_files,omitzero"`
}

func (s *Server) start(lifetime context.Context, stop context.CancelFunc) {
	s.lifetime, s.stop, s.documents = lifetime, stop, map[uri.URI]string{}
	s.versions = map[uri.URI]int32{}
	s.unreviewed, s.reviewDue = map[uri.URI]bool{}, make(chan struct{}, 1)
	if s.methods == nil {
		s.methods = map[string]Method{}
	}
	for _, method := range Methods() {
		s.methods[method.Name] = method
	}
}

// Initialize implements protocol.Server.
func (s *Server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.capabilities, s.folders = params.Capabilities, nil
	_ = json.Unmarshal(params.InitializationOptions, &s.options) // most editors send none
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.folders = append(s.folders, folder.URI.FsPath())
	}
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some editors send nothing newer
		s.folders = []string{root.FsPath()}
	}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "freshet", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Save: protocol.Boolean(true), Change: new(protocol.TextDocumentSyncKindFull),
			},
			CodeLensProvider: &protocol.CodeLensOptions{},
			CodeActionProvider: &protocol.CodeActionOptions{
				CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
			},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{" ", "/"}},
			DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{flagFindingCommand, dismissFindingCommand}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
					Supported: new(true), ChangeNotifications: protocol.Boolean(true),
				},
				FileOperations: &protocol.FileOperationOptions{
					DidRename: protocol.FileOperationRegistrationOptions{
						Filters: []protocol.FileOperationFilter{{Pattern: protocol.FileOperationPattern{Glob: "**"}}},
					},
				},
			},
		},
	}, nil
}

// Initialized implements protocol.Server.
func (s *Server) Initialized(context.Context, *protocol.InitializedParams) error {
	s.watchFolders()
	go s.reviewWhenDue(s.lifetime)
	return nil
}

// Shutdown implements protocol.Server. Every write is already on disk.
func (*Server) Shutdown(context.Context) error { return nil }

// Exit implements protocol.Server.
func (s *Server) Exit(context.Context) error {
	s.stop()
	return nil
}

// DidChangeWorkspaceFolders implements protocol.Server.
func (s *Server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	defer s.watchFolders()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(folder string) bool { return folder == removed.URI.FsPath() })
	}
	for _, added := range params.Event.Added {
		s.folders = append(s.folders, added.URI.FsPath())
	}
	return nil
}

func (s *Server) openFolders() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.folders)
}

// open starts a session in a folder: by default, the window's first. In one of the window's own, a first write may make a workspace.
func (s *Server) open(ctx context.Context, folder string) (*session.Session, error) {
	folders := s.openFolders()
	if folder == "" {
		folder = append(folders, s.Dir)[0]
	}
	dir, err := checkout.RealDir(folder)
	if err != nil {
		return nil, err
	}
	isOwn := slices.ContainsFunc(folders, func(open string) bool {
		resolved, _ := checkout.RealDir(open) // a folder that is gone matches nothing
		return resolved == dir
	})
	return session.Open(ctx, s.Home, dir, workspace.Options{MayInit: isOwn, Buffers: tabs{s}})
}

// inBackground runs work that no request waits for.
func (s *Server) inBackground(what string, work func(context.Context) error) {
	go s.logFailure(what, work)
}

func (s *Server) logFailure(what string, work func(context.Context) error) {
	var err error
	defer func() {
		if err != nil && s.lifetime.Err() == nil && knowledge.CodeOf(err) != knowledge.NoWorkspace {
			s.Log.Warn(what+" failed", "error", err)
		}
	}()
	defer s.survivePanic(&err)
	if !s.working.TryRLock() {
		return
	}
	defer s.working.RUnlock()
	err = work(s.lifetime)
}

// endBackgroundWork returns once nothing is running git or writing the cache. No more is started.
func (s *Server) endBackgroundWork() {
	s.stop()
	s.working.Lock()
}

// nudge wakes whoever waits on a channel, unless it is about to wake anyway.
func nudge(waiting chan struct{}) {
	select {
	case waiting <- struct{}{}:
	default:
	}
}
