package exchange

import (
	"context"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// ReadDocumentParams names an entry, or one Version of it.
type ReadDocumentParams struct {
	ID      string `json:"id"`
	Version *int   `json:"version,omitzero"`
	// Archived is that of api.HistoryParams, and goes with a Version.
	Archived bool `json:"archived,omitzero"`
}

// Document is an entry as the Markdown that a person edits.
type Document struct {
	Entry knowledge.Entry `json:"entry"`
	Text  string          `json:"text"`
}

// ReadDocument returns an entry as a document.
func ReadDocument(ctx context.Context, in api.Caller, p ReadDocumentParams) (Document, error) {
	entry, err := entryAt(ctx, in, api.HistoryParams{ID: p.ID, Version: p.Version, Archived: p.Archived})
	return Document{Entry: entry.Entry, Text: Render(entry.Fields)}, err
}

// EntryAt returns an entry as it stands, or as it stood at a version. Either way it carries today's warnings.
func EntryAt(ctx context.Context, in api.Caller, id string, version *int) (api.EntryResult, error) {
	return entryAt(ctx, in, api.HistoryParams{ID: id, Version: version})
}

func entryAt(ctx context.Context, in api.Caller, p api.HistoryParams) (api.EntryResult, error) {
	if p.Version == nil {
		return api.GetEntry.Call(ctx, in, api.GetEntryParams{ID: p.ID})
	}
	history, err := api.GetHistory.Call(ctx, in, p)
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
	api.Precondition
}

// SaveDocument makes a version of an edited document. It is refused if the entry has changed since the base.
func SaveDocument(ctx context.Context, in api.Caller, p SaveDocumentParams) (api.WriteResult, error) {
	if p.ExpectedVersion == 0 && p.ExpectedVersionID == "" {
		return api.WriteResult{}, knowledge.Errorf(knowledge.InvalidArgs,
			"Saving a document needs the version that it was opened at. Pass expected_version.")
	}
	entry, err := EntryAt(ctx, in, p.ID, nil)
	if err != nil {
		return api.WriteResult{}, err
	}
	fields, faults := ParseDocument(p.Text, entry.Fields)
	if err := FirstFault(p.Text, faults); err != nil {
		return api.WriteResult{}, err
	}
	if p.ExpectedVersionID != "" && p.ExpectedVersionID != entry.VersionID && saysWhatItDid(ctx, in, entry.Entry, p.ExpectedVersionID) {
		p.ExpectedVersionID = entry.VersionID
	}
	return api.UpdateEntry.Call(ctx, in, api.UpdateParams{ID: entry.ID, Patch: fields.AsPatch(), Precondition: p.Precondition})
}

// saysWhatItDid reports whether an entry is back at the text of a recent version, as after a delete and its Undo.
// A save from that version then replaces nothing that its author has not seen.
func saysWhatItDid(ctx context.Context, in api.Caller, entry knowledge.Entry, versionID string) bool {
	history, _ := api.GetHistory.Call(ctx, in, api.HistoryParams{ID: entry.ID, Page: api.Page{Limit: 20}}) // then it is a conflict
	at := slices.IndexFunc(history.Versions, func(v knowledge.Version) bool { return v.VersionID == versionID })
	if at < 0 {
		return false
	}
	base, err := EntryAt(ctx, in, entry.ID, &history.Versions[at].Number)
	return err == nil && base.Equal(entry.Fields)
}
