package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Options is what an editor may send as its initializationOptions.
type Options struct {
	// WatchFiles is for an editor that has views of its own, and sends only the files that match instructions.Globs.
	// It gets FilesNotification, and is asked for any other instruction file by a dynamic registration.
	WatchFiles bool `json:"watch_files,omitzero"`
}

// client is what the editor said of itself when it started the server.
type client struct {
	Options
	workspace protocol.WorkspaceClientCapabilities
	edits     protocol.WorkspaceEditClientCapabilities
	// documents is nil for a program that says nothing of them, as a script does.
	documents *protocol.TextDocumentClientCapabilities
}

func newClient(capabilities protocol.ClientCapabilities, options Options) client {
	workspace := orZero(capabilities.Workspace)
	return client{Options: options, workspace: workspace, edits: orZero(workspace.WorkspaceEdit), documents: capabilities.TextDocument}
}

// orZero reads a capability, of which any part may be left out.
func orZero[T any](given *T) (value T) {
	if given != nil {
		return *given
	}
	return value
}

func (s *Server) client() client {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.editor
}

func (c client) appliesEdits() bool { return orZero(c.workspace.ApplyEdit) }

func (c client) refreshesLenses() bool { return orZero(orZero(c.workspace.CodeLens).RefreshSupport) }

// takesDocumentChanges counts annotations too, which only those can carry. Neovim declares no more than that.
func (c client) takesDocumentChanges() bool {
	return orZero(c.edits.DocumentChanges) || c.edits.ChangeAnnotationSupport != nil
}

// takesActionLiterals is false for an editor whose code actions can only be commands.
func (c client) takesActionLiterals() bool {
	return c.documents == nil || orZero(c.documents.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil
}

func (c client) marksPreferredActions() bool {
	return c.documents == nil || orZero(orZero(c.documents.CodeAction).IsPreferredSupport)
}

// registrable lists the methods for which the editor can be asked to send more documents.
func (c client) registrable() []string {
	documents := orZero(c.documents)
	var methods []string
	if orZero(orZero(documents.Synchronization).DynamicRegistration) {
		methods = append(methods, protocol.MethodTextDocumentDidOpen, protocol.MethodTextDocumentDidChange,
			protocol.MethodTextDocumentDidSave, protocol.MethodTextDocumentDidClose)
	}
	for method, isDynamic := range map[string]*bool{
		protocol.MethodTextDocumentCodeLens:     orZero(documents.CodeLens).DynamicRegistration,
		protocol.MethodTextDocumentCodeAction:   orZero(documents.CodeAction).DynamicRegistration,
		protocol.MethodTextDocumentHover:        orZero(documents.Hover).DynamicRegistration,
		protocol.MethodTextDocumentDocumentLink: orZero(documents.DocumentLink).DynamicRegistration,
	} {
		if orZero(isDynamic) {
			methods = append(methods, method)
		}
	}
	slices.Sort(methods)
	return methods
}

// tabChange is some edits to one document. Its version is nil if the editor's number for the text is not known.
type tabChange struct {
	address uri.URI
	version *int32
	edits   []protocol.TextEdit
}

// workspaceEdit names the versions that it is for where the editor allows, which then refuses it if the person has typed since.
func (c client) workspaceEdit(changes ...tabChange) (edit protocol.WorkspaceEdit) {
	if !c.takesDocumentChanges() {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
		for _, change := range changes {
			edit.Changes[change.address] = change.edits
		}
		return edit
	}
	for _, change := range changes {
		versioned := &protocol.TextDocumentEdit{}
		versioned.TextDocument.URI, versioned.TextDocument.Version = change.address, change.version
		for _, text := range change.edits {
			versioned.Edits = append(versioned.Edits, &text)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, versioned)
	}
	return edit
}
