package lsp

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/app"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge/wire"
)

// documentOptions serves as the options of each method that is registered.
type documentOptions struct {
	Selector        []documentFilter              `json:"documentSelector"`
	SyncKind        protocol.TextDocumentSyncKind `json:"syncKind"`
	CodeActionKinds []protocol.CodeActionKind     `json:"codeActionKinds"`
}

type documentFilter struct {
	Scheme  string          `json:"scheme"`
	Pattern relativePattern `json:"pattern"`
}

type relativePattern struct {
	Base    string `json:"baseUri"`
	Pattern string `json:"pattern"`
}

// LSP's patterns have no escape, so a character that is special in one is matched as any character.
var globEscaper = strings.NewReplacer("[", "?", "]", "?", "{", "?", "}", "?", "*", "?")

// askForDocuments has the editor send the instruction files that its own patterns miss. One that @ brings in can have any name.
// None is ever given back, since a document that has stopped being one is simply found to have nothing to show.
func (s *Server) askForDocuments(ctx context.Context, caller *app.Session, files []instructions.File) error {
	methods := s.client().registrable()
	if len(methods) == 0 {
		return nil
	}
	options := documentOptions{
		SyncKind: protocol.TextDocumentSyncKindFull, CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix},
	}
	globs := instructions.Globs()
	for _, file := range files {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file.Path.Rel()) }) {
			continue
		}
		location := s.asOpened(caller.Checkout.File(file.Path))
		if _, wasAsked := s.askedFor.LoadOrStore(location, true); wasAsked {
			continue
		}
		pattern := relativePattern{Base: uri.File(filepath.Dir(location)).String(), Pattern: globEscaper.Replace(filepath.Base(location))}
		options.Selector = append(options.Selector, documentFilter{Scheme: "file", Pattern: pattern})
	}
	if len(options.Selector) == 0 {
		return nil
	}
	var params protocol.RegistrationParams
	for _, method := range methods {
		registration := protocol.Registration{ID: rand.Text(), Method: method, RegisterOptions: wire.Marshal(options)}
		params.Registrations = append(params.Registrations, registration)
	}
	_, err := s.conn.Call(ctx, protocol.MethodClientRegisterCapability, &params, nil)
	return err
}
