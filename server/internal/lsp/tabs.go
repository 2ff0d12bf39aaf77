package lsp

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/textfile"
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
	t.server.mu.Unlock()
	if !t.server.client().appliesEdits() {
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

func (t tabs) Edit(ctx context.Context, location, before, after string, save bool) error {
	address, _, isOpen := t.find(location)
	if !isOpen {
		return changedInEditor(filepath.Base(location))
	}
	if err := t.replace(ctx, address, before, after); err != nil {
		return err
	}
	if save {
		// An editor that does not know this request leaves the tab unsaved, as it would after any edit.
		_, _ = t.server.conn.Call(ctx, SaveRequest, jsonrpc2.RawMessage(wire.Marshal(SaveParams{URI: address.String(), Text: after})), nil)
	}
	return nil
}

// replace edits the lines in which two texts differ, if a tab still has the first.
func (t tabs) replace(ctx context.Context, address uri.URI, before, after string) error {
	name := path.Base(address.Path())
	text, version := t.read(address)
	if text != before {
		return changedInEditor(name)
	}
	change := tabChange{address: address, version: version}
	for _, edit := range udiff.Lines(before, after) {
		change.edits = append(change.edits, protocol.TextEdit{Range: rangeOf(before, edit.Start, edit.End), NewText: edit.New})
	}
	var answer protocol.ApplyWorkspaceEditResult
	params := protocol.ApplyWorkspaceEditParams{Edit: t.server.client().workspaceEdit(change)}
	if _, err := t.server.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, &params, &answer); err != nil {
		return err
	}
	if !answer.Applied {
		return knowledge.Errorf(knowledge.Conflict, "The editor did not take the change to %s. Try again.", name)
	}
	// The editor's own notice of the change may come after the next call.
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if t.server.documents[address] == before {
		t.server.documents[address] = after
		delete(t.server.versions, address)
	}
	return nil
}

func changedInEditor(name string) error {
	return knowledge.Errorf(knowledge.Conflict, "%s has just changed in the editor, and was left alone. Try again.", name)
}
