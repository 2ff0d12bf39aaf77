package importer

import (
	"context"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// ChosenImports names some imported entries, or with All every live one that is not detached.
type ChosenImports struct {
	IDs []string `json:"ids,omitzero"`
	All bool     `json:"all,omitzero"`
}

// Handled is the imports that were changed, and those that were left, each with the reason.
type Handled struct {
	Entries []knowledge.Entry `json:"entries"`
	Left    []api.ImportItem  `json:"left"`
}

// choose returns the entries as the store has them, and the library that has located them.
func (i Importer) choose(ctx context.Context, p ChosenImports) (entries []knowledge.Entry, _ *sections.Library, _ error) {
	if p.All == (len(p.IDs) > 0) {
		return nil, nil, knowledge.Errorf(knowledge.InvalidArgs, "Give the ids of some imported entries, or --all.")
	}
	for _, id := range p.IDs {
		found, err := api.GetEntry.Call(ctx, i.Store, api.GetEntryParams{ID: id})
		if err != nil {
			return nil, nil, err
		}
		if found.Origin == nil || found.Archived {
			return nil, nil, notImported(found.ID)
		}
		entries = append(entries, found.Entry)
	}
	if p.All {
		list, err := api.ListEntries.Call(ctx, i.Store, api.ListEntriesParams{})
		if err != nil {
			return nil, nil, err
		}
		entries = slices.DeleteFunc(list.Entries, func(e knowledge.Entry) bool { return e.Origin == nil || e.Origin.Detached })
	}
	library := sections.Open(i.Home, i.Folder, i.Store)
	return entries, library, library.Locate(ctx, entries...)
}

func notImported(id string) error {
	return knowledge.Errorf(knowledge.InvalidArgs,
		"Entry %s has no file to agree with: it was not imported from one, or it has been deleted.", id)
}

// Follow archives unedited imports, so that their sections stand alone, and hands their tasks over. It leaves any whose text would be lost.
func (i Importer) Follow(ctx context.Context, p ChosenImports) (Handled, error) {
	handled := Handled{Entries: []knowledge.Entry{}, Left: []api.ImportItem{}}
	entries, library, err := i.choose(ctx, p)
	if err != nil {
		return handled, err
	}
	var params api.FollowParams
	for _, entry := range entries {
		reason := whyNotFollow(library, entry)
		switch {
		case reason == "":
			section := library.Followed(entry.ID)
			params.Imports = append(params.Imports, api.Handover{ID: entry.ID, VersionID: entry.VersionID, Section: *section.Ref()})
		case p.All:
			handled.Left = append(handled.Left, api.ItemFor(api.Differs, entry, reason))
		default:
			return handled, knowledge.Errorf(knowledge.Conflict,
				"Nothing was changed. Entry %s cannot give way to its section: %s.", entry.ID, reason)
		}
	}
	if len(params.Imports) == 0 {
		return handled, nil
	}
	archived, err := api.FollowOrigins.Call(ctx, i.Store, params)
	handled.Entries = archived.Entries
	return handled, err
}

func whyNotFollow(library *sections.Library, entry knowledge.Entry) string {
	switch library.Standing(entry.ID) {
	case sections.Retired:
		return "its section was removed, so delete or detach it"
	case sections.NotYet:
		return "this checkout does not have its section yet"
	case sections.Stored:
		if section := library.Paired(entry.ID); section != nil && section.Origin.Hash == knowledge.TextHash(entry.Content) {
			return "it was detached, or has a title or scope of its own, which would be lost"
		}
		return "it differs from its file, so run `origin apply` or `origin update` first"
	}
	if library.Followed(entry.ID).File.OnlyImports {
		return "no assistant reads its file"
	}
	return ""
}

// Detach makes imports Freshet's own, with the text that this checkout delivers for them. Their sections stay hidden.
func (i Importer) Detach(ctx context.Context, p ChosenImports) (Handled, error) {
	handled := Handled{Entries: []knowledge.Entry{}, Left: []api.ImportItem{}}
	entries, library, err := i.choose(ctx, p)
	if err != nil || len(entries) == 0 {
		return handled, err
	}
	var ids []string
	for _, entry := range entries {
		if err := i.catchUp(ctx, library, entry); err != nil {
			return handled, err
		}
		ids = append(ids, entry.ID)
	}
	detached, err := api.DetachOrigins.Call(ctx, i.Store, api.EntryIDs{IDs: ids})
	handled.Entries = detached.Entries
	return handled, err
}

// catchUp stores what an import has been following, unless that would take it backwards.
func (i Importer) catchUp(ctx context.Context, library *sections.Library, entry knowledge.Entry) error {
	section := library.Followed(entry.ID)
	if section == nil || section.Delivered().Equal(entry.Fields) {
		return nil
	}
	if isBehind, err := library.IsBehind(ctx, section); isBehind || err != nil {
		return err
	}
	_, err := api.UpdateEntry.Call(api.WithRequestID(ctx, ""), i.Store, api.UpdateParams{
		ID: entry.ID, Patch: section.Delivered().AsPatch(), Origin: &section.Origin, AllowDuplicate: true,
		Guard: api.Guard{ExpectedVersionID: entry.VersionID},
	})
	return err
}
