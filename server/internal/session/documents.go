package session

import (
	"context"

	"freshet/server/internal/api"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// ReadDocumentParams names an entry, or one Version of it.
type ReadDocumentParams struct {
	ID      string `json:"id"`
	Version *int   `json:"version,omitzero"`
}

// Document is an entry as the Markdown that a person edits.
type Document struct {
	Entry knowledge.Entry `json:"entry"`
	Text  string          `json:"text"`
}

// ReadDocument returns an entry as a document.
func (s *Session) ReadDocument(ctx context.Context, p ReadDocumentParams) (Document, error) {
	entry, err := s.EntryAt(ctx, p.ID, p.Version)
	return Document{Entry: entry.Entry, Text: formats.Document(entry.Fields)}, err
}

// EntryAt returns an entry as it stands, or as it stood at a version. Either way it carries today's warnings.
func (s *Session) EntryAt(ctx context.Context, id string, version *int) (api.EntryResult, error) {
	if version == nil {
		return api.GetEntry.Call(ctx, s, api.GetEntryParams{ID: id})
	}
	history, err := api.GetHistory.Call(ctx, s, api.HistoryParams{ID: id, Version: version})
	if err != nil {
		return api.EntryResult{}, err
	}
	entry := history.Versions[0].Entry()
	entry.Warnings = history.Current.Warnings
	return api.EntryResult{Entry: entry, References: history.References}, nil
}

// SaveDocumentParams is an edited document, and the version that the edit started from.
type SaveDocumentParams struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	api.Guard
}

// SaveDocument makes a version of an edited document. It is refused if the entry has changed since the base.
func (s *Session) SaveDocument(ctx context.Context, p SaveDocumentParams) (api.WriteResult, error) {
	if p.ExpectedVersion == 0 && p.ExpectedVersionID == "" {
		return api.WriteResult{}, knowledge.Errorf(knowledge.InvalidArgs, "Saving a document needs the version that it was opened at. Pass expected_version.")
	}
	entry, err := s.EntryAt(ctx, p.ID, nil)
	if err != nil {
		return api.WriteResult{}, err
	}
	fields, faults := formats.ParseDocument(p.Text, entry.Fields)
	if err := formats.FirstFault(p.Text, faults); err != nil {
		return api.WriteResult{}, err
	}
	return api.UpdateEntry.Call(ctx, s, api.UpdateParams{ID: entry.ID, Patch: fields.AsPatch(), Guard: p.Guard})
}
