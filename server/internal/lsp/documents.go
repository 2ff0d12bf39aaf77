package lsp

import (
	"context"
	"net/url"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// entryScheme is that of an entry's tab: freshet:/ID/Title.md?folder=PATH, with &version=N for a past version.
const entryScheme = "freshet"

// EntryRef names an entry to a command of the editor.
type EntryRef struct {
	Folder    string `json:"folder"`
	ID        string `json:"id"`
	RefreshID string `json:"refresh_id,omitzero"`
}

// currentEntry reads the URI of an entry's tab. It reports false for a file, and for a read-only view of the past.
func currentEntry(document uri.URI) (EntryRef, bool) {
	query, err := url.ParseQuery(document.Query())
	id, _, _ := strings.Cut(strings.TrimPrefix(document.Path(), "/"), "/")
	return EntryRef{Folder: query.Get("folder"), ID: id}, err == nil && document.Scheme() == entryScheme && !query.Has("version")
}

// DidOpen implements protocol.Server.
func (s *Server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.setText(params.TextDocument.URI, params.TextDocument.Text)
	return nil
}

// DidChange implements protocol.Server. Documents are small, so each change carries the whole text.
func (s *Server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.setText(params.TextDocument.URI, whole.Text)
		}
	}
	return nil
}

// DidClose implements protocol.Server.
func (s *Server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.documents, params.TextDocument.URI)
	return nil
}

func (s *Server) setText(document uri.URI, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.documents[document] = text
}
