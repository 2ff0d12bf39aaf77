package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

var errChangedSince = errors.New("It has changed since.")

// takeBackMoves gives texts that have just been restored one owner again, if they had left by a move from this worktree.
// What has changed in its new place since is left there, and a note says so.
func (s *Session) takeBackMoves(ctx context.Context, restored []knowledge.Entry) (notes []string) {
	ctx = context.WithoutCancel(api.WithRequestID(ctx, ""))
	moves := s.library.MovesOf(restored)
	var back []MovedText
	// A file's later additions go before its earlier ones, so that it gets its first bytes back.
	for _, move := range slices.Backward(moves) {
		text := &restored[move.Index]
		takeBack, place, from := s.archiveMovedEntry, "entry "+move.Moved.ID, knowledge.Entry{ID: move.Moved.ID}
		if !text.IsSection() {
			takeBack, place, from = s.removeMovedSection, move.After.Origin.File.Rel(), move.Entry()
		}
		if err := takeBack(ctx, text, move.Edit); err != nil {
			if knowledge.CodeOf(err) == knowledge.Conflict {
				err = errChangedSince
			}
			notes = append(notes, fmt.Sprintf("%s had been moved to %s, which was left as it is: delete one of the two. %v",
				knowledge.Quote(text.Title), place, err))
		}
		back = append(back, MovedText{From: from, To: *text})
	}
	return append(notes, s.carryVerdicts(ctx, back)...)
}

func (s *Session) archiveMovedEntry(ctx context.Context, section *knowledge.Entry, removal sections.Edit) error {
	entry, err := api.GetEntry.Call(ctx, s.Workspace, api.GetEntryParams{ID: removal.Moved.ID})
	if knowledge.CodeOf(err) == knowledge.NotFound || entry.Archived {
		return nil
	}
	if err != nil {
		return err
	}
	if !entry.Equal(removal.Before.Fields) {
		return errChangedSince
	}
	ref := knowledge.Section{Fields: section.Fields, Origin: *section.Origin}.Ref()
	handover := api.Handover{ID: entry.ID, VersionID: entry.VersionID, Section: *ref}
	if _, err := api.HandToSections.Call(ctx, s.Workspace, api.Handovers{Entries: []api.Handover{handover}}); err != nil {
		return err
	}
	section.Warnings = append(section.Warnings, entry.Warnings...)
	return nil
}

func (s *Session) removeMovedSection(ctx context.Context, entry *knowledge.Entry, addition sections.Edit) error {
	if err := s.library.Lock(ctx); err != nil {
		return err
	}
	section, err := s.library.AddedBy(ctx, addition)
	if section == nil || err != nil {
		return err
	}
	addition.After = new(*addition.After)
	addition.After.Origin.Occurrence = section.Origin.Occurrence
	change := s.library.NewChange()
	removal, err := change.Undo(addition)
	if err != nil {
		return err
	}
	removal.Moved = addition.Moved
	if err := change.Check(); err != nil {
		return err
	}
	takeover := api.Takeover{Section: section.Section, EntryID: entry.ID, RefreshID: section.OpenTaskID()}
	taken, err := api.TakeFromSections.Call(ctx, s.Workspace, api.Takeovers{Sections: []api.Takeover{takeover}})
	if err != nil {
		return err
	}
	entry.Warnings = taken.Entries[0].Warnings
	return change.Write(ctx)
}
