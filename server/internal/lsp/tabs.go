package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/textfile"
	"freshet/server/internal/wire"
)

// SaveRequest asks the editor to save a tab that had no unsaved changes until Freshet edited it. Its params are a SaveParams.
const SaveRequest = "freshet/saveFile"

// SaveParams names the tab. If that has any other text by now, the person has typed in it, and it is not to be saved.
type SaveParams struct {
	URI  string `json:"uri"`
	Text string `json:"text"`
}

// tabs implements textfile.Buffers with the files that the editor has open.
type tabs struct{ server *Server }

// find looks through links, since CLAUDE.md may be open for the AGENTS.md that it points at.
func (t tabs) find(location string) (address uri.URI, text string, isOpen bool) {
	t.server.mu.Lock()
	documents := maps.Clone(t.server.documents)
	offered := t.server.capabilities.Workspace
	t.server.mu.Unlock()
	if offered == nil || offered.ApplyEdit == nil || !*offered.ApplyEdit {
		return "", "", false
	}
	for _, address := range slices.Sorted(maps.Keys(documents)) {
		if address.IsFile() && textfile.RealPath(address.FsPath()) == textfile.RealPath(location) {
			return address, documents[address], true
		}
	}
	return "", "", false
}

func (t tabs) Text(location string) (string, bool) {
	_, text, isOpen := t.find(location)
	return text, isOpen
}

// read returns a tab's text, with the editor's number for it if that is known.
func (t tabs) read(address uri.URI) (text string, version *int32) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if number, isKnown := t.server.versions[address]; isKnown {
		version = &number
	}
	return t.server.documents[address], version
}

// workspaceEdit names the version that it is for where the editor allows, which then refuses it if the person has typed since.
func (t tabs) workspaceEdit(address uri.URI, version *int32, edits []protocol.TextEdit) protocol.WorkspaceEdit {
	t.server.mu.Lock()
	offered := t.server.capabilities.Workspace.WorkspaceEdit
	t.server.mu.Unlock()
	if offered == nil || offered.DocumentChanges == nil || !*offered.DocumentChanges {
		return protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{address: edits}}
	}
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI, change.TextDocument.Version = address, version
	for _, edit := range edits {
		change.Edits = append(change.Edits, &edit)
	}
	return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{change}}
}

func (t tabs) Edit(ctx context.Context, location, before, after string, save bool) error {
	address, _, isOpen := t.find(location)
	text, version := t.read(address)
	if !isOpen || text != before {
		return knowledge.Errorf(knowledge.Conflict,
			"%s has just changed in the editor, and was left alone. Try again.", filepath.Base(location))
	}
	var edits []protocol.TextEdit
	for _, edit := range udiff.Lines(before, after) {
		edits = append(edits, protocol.TextEdit{Range: rangeOf(before, edit.Start, edit.End), NewText: edit.New})
	}
	var answer protocol.ApplyWorkspaceEditResult
	params := protocol.ApplyWorkspaceEditParams{Edit: t.workspaceEdit(address, version, edits)}
	if _, err := t.server.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, &params, &answer); err != nil {
		return err
	}
	if !answer.Applied {
		return knowledge.Errorf(knowledge.Conflict, "The editor did not take the change to %s. Try again.", filepath.Base(location))
	}
	// The editor's own notice of the change may come after the next call.
	t.server.mu.Lock()
	if t.server.documents[address] == before {
		t.server.documents[address] = after
		delete(t.server.versions, address)
	}
	t.server.mu.Unlock()
	if save {
		// An editor that does not know this request leaves the tab unsaved, as it would after any edit.
		_, _ = t.server.conn.Call(ctx, SaveRequest, jsonrpc2.RawMessage(wire.Marshal(SaveParams{URI: address.String(), Text: after})), nil)
	}
	return nil
}
