package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// Server serves one editor window, with any number of folders.
type Server struct {
	protocol.UnimplementedServer
	Home *home.Home
	// Dir is the folder for an editor that names none.
	Dir     string
	Version string
	Log     *slog.Logger

	// checkTimeout replaces app.DefaultCheckTimeout, if it is set.
	checkTimeout time.Duration

	conn    jsonrpc2.Conn
	methods map[string]Method
	// serving ends with the connection.
	serving context.Context
	stop    context.CancelCauseFunc
	// lifetime is for work that outlasts a request, whose own context is pooled. It ends at the shutdown.
	lifetime    context.Context
	endLifetime context.CancelFunc
	// working is read-locked by all such work and by each call, so that the server can wait for them to end.
	working sync.RWMutex
	// watchers has a *watcher for each folder.
	watchers sync.Map
	// candidates has, for each folder of a large checkout, the files that may be instructions, as its watcher last found them.
	candidates sync.Map
	// askedFor has the location of each document that the editor has been asked to send.
	askedFor sync.Map
	renames  renames

	mu        sync.Mutex
	phase     phase
	folders   []string
	documents map[uri.URI]string
	editor    client
	// versions has the editor's number for the text of each document, unless Freshet has edited it since.
	versions map[uri.URI]int32
	// unreviewed is the documents whose diagnostics are due, and reviewDue wakes the reviewer.
	unreviewed map[uri.URI]bool
	reviewDue  chan struct{}
	// lensesDue is when the editor will next be asked to draw its lenses again.
	lensesDue time.Time
}

func (s *Server) start(serving context.Context, stop context.CancelCauseFunc) {
	s.serving, s.stop = serving, stop
	s.lifetime, s.endLifetime = context.WithCancel(serving)
	s.documents, s.versions = map[uri.URI]string{}, map[uri.URI]int32{}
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
	var options Options
	_ = json.Unmarshal(params.InitializationOptions, &options) // most editors send none
	s.editor, s.phase = newClient(params.Capabilities, options), initializing
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.folders = append(s.folders, folder.URI.FsPath())
	}
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // some editors send nothing newer
		s.folders = []string{root.FsPath()}
	}
	everyFile := protocol.FileOperationRegistrationOptions{
		Filters: []protocol.FileOperationFilter{{Scheme: new("file"), Pattern: protocol.FileOperationPattern{Glob: "**"}}},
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
			HoverProvider:          protocol.Boolean(true),
			DocumentLinkProvider:   &protocol.DocumentLinkOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: findingCommands},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
					Supported: new(true), ChangeNotifications: protocol.Boolean(true),
				},
				FileOperations: &protocol.FileOperationOptions{DidRename: everyFile},
			},
		},
	}, nil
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
func (s *Server) open(ctx context.Context, folder string) (*app.Session, error) {
	return s.openWith(ctx, folder, nil)
}

// openForView is open, with the files that the folder's watcher last found. When it finds others, it has the views load again.
func (s *Server) openForView(ctx context.Context, folder string) (*app.Session, error) {
	kept, _ := s.candidates.Load(folder)
	candidates, _ := kept.([]knowledge.Path)
	return s.openWith(ctx, folder, candidates)
}

func (s *Server) openWith(ctx context.Context, folder string, candidates []knowledge.Path) (*app.Session, error) {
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
	options := workspace.Options{MayInit: isOwn, Buffers: tabs{s}, Candidates: candidates, ReadsWithoutStore: s.client().WatchFiles}
	session, err := app.Open(ctx, s.Home, dir, options)
	if err != nil {
		return nil, err
	}
	session.CheckTimeout = cmp.Or(s.checkTimeout, app.DefaultCheckTimeout)
	return session, nil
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

// nudge wakes whoever waits on a channel, unless it is about to wake anyway.
func nudge(waiting chan struct{}) {
	select {
	case waiting <- struct{}{}:
	default:
	}
}
