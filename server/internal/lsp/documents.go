package lsp

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// entryScheme is that of an entry's tab: freshet:/ID/Title.md?folder=PATH, with &version=N for a past version.
const entryScheme = "freshet"

// EntryRef names an entry to a command of the editor.
type EntryRef struct {
	Folder    string `json:"folder"`
	ID        string `json:"id"`
	RefreshID string `json:"refresh_id,omitzero"`
	// ClaimedBy is set only in the lens that names a task's holder, so that an editor can word that lens itself.
	ClaimedBy string `json:"claimed_by,omitzero"`
}

// currentEntry reads the URI of an entry's tab. It reports false for a file, and for a read-only view of the past.
func currentEntry(address uri.URI) (EntryRef, bool) {
	query, err := url.ParseQuery(address.Query())
	id, _, _ := strings.Cut(strings.TrimPrefix(address.Path(), "/"), "/")
	return EntryRef{Folder: query.Get("folder"), ID: id}, err == nil && address.Scheme() == entryScheme && !query.Has("version")
}

// DidOpen implements protocol.Server.
func (s *Server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.setText(params.TextDocument.URI, params.TextDocument.Version, params.TextDocument.Text)
	return nil
}

// DidChange implements protocol.Server. Documents are small, so each change carries the whole text.
func (s *Server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.setText(params.TextDocument.URI, params.TextDocument.Version, whole.Text)
		}
	}
	return nil
}

// DidClose implements protocol.Server.
func (s *Server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.documents, params.TextDocument.URI)
	delete(s.versions, params.TextDocument.URI)
	s.scheduleReview(params.TextDocument.URI)
	return nil
}

func (s *Server) setText(address uri.URI, version int32, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[address] = text
	s.versions[address] = version
	s.scheduleReview(address)
}

// DidSave implements protocol.Server. A saved file may be the origin of an open entry.
func (s *Server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	s.reviewAll()
	s.searchFiles()
	return nil
}

// DidChangeWatchedFiles implements protocol.Server.
func (s *Server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	s.storeChanged()
	s.searchFiles()
	return nil
}

// document is an open entry or instruction file, with the text that the editor has.
type document struct {
	uri    uri.URI
	text   string
	caller *app.Session
	// ref has the folder, and for an entry its id. For an instruction file, file has the editor's text.
	ref  EntryRef
	file instructions.File
}

// openDocument returns nil for a document that is closed, or is none of Freshet's business.
func (s *Server) openDocument(ctx context.Context, address uri.URI) (d *document, err error) {
	s.mu.Lock()
	text, isOpen := s.documents[address]
	s.mu.Unlock()
	d = &document{uri: address, text: text}
	var isEntry bool
	d.ref, isEntry = currentEntry(address)
	if isEntry {
		d.caller, err = s.open(ctx, d.ref.Folder)
		return d, err
	}
	if !isOpen || !address.IsFile() {
		return nil, nil
	}
	d.ref = EntryRef{Folder: s.folderOf(address.FsPath())}
	if d.caller, err = s.open(ctx, filepath.Dir(address.FsPath())); err != nil {
		return nil, nil // its folder is gone
	}
	source, isInstructions := sourceOf(ctx, d.caller, address.FsPath())
	if !isInstructions {
		return nil, nil
	}
	d.file = instructions.File{Source: source, Text: text}
	return d, nil
}

// entry reads a tab's entry as the checkout has it, with no check of its references.
func (d *document) entry(ctx context.Context) (api.EntryResult, error) {
	d.caller.CheckTimeout = 0
	return api.GetEntry.Call(ctx, d.caller, api.GetEntryParams{ID: d.ref.ID})
}

// sourceOf reports whether a file is an instruction file: by its name, or because one pulls it in with @.
func sourceOf(ctx context.Context, caller *app.Session, location string) (instructions.Source, bool) {
	path, err := caller.Resolve(ctx, location)
	if _, isAllowed := caller.Checkout.Follow(path); err != nil || !isAllowed {
		return instructions.Source{}, false
	}
	source, isRecognized := instructions.Recognize(path)
	source.Path, err = caller.ResolveFile(ctx, string(path))
	if isRecognized || !caller.IsMarked {
		return source, isRecognized && err == nil
	}
	finder, err := instructions.All(ctx, caller.Folder)
	if err != nil {
		return source, false
	}
	at := slices.IndexFunc(finder.Files, func(file instructions.File) bool { return file.Path == source.Path })
	if at < 0 {
		return source, false
	}
	return finder.Files[at].Source, true
}

// asOpened returns a file's location as the editor names it, which differs if its folder was opened through a link.
func (s *Server) asOpened(location string) string {
	for _, folder := range s.openFolders() {
		below, isInside := strings.CutPrefix(location, textfile.RealPath(folder)+string(filepath.Separator))
		if isInside {
			return filepath.Join(folder, below)
		}
	}
	return location
}

// folderOf returns the window's innermost folder that holds a file, or else the file's own.
func (s *Server) folderOf(file string) (holder string) {
	for _, folder := range s.openFolders() {
		if strings.HasPrefix(file, folder+string(filepath.Separator)) && len(folder) > len(holder) {
			holder = folder
		}
	}
	return cmp.Or(holder, filepath.Dir(file))
}
