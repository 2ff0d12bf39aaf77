package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// ToFileParams makes sections of entries. File may be api.AutoFile. Now does so even off the default branch.
type ToFileParams struct {
	IDs  []string `json:"ids"`
	File string   `json:"file"`
	Now  bool     `json:"now,omitzero"`
}

// ToStoreParams makes entries of some sections, and of every section of some files.
type ToStoreParams struct {
	IDs   []string `json:"ids,omitzero"`
	Files []string `json:"files,omitzero"`
}

// Moved is the texts that have a new owner. Restoring where one came from takes its move back.
type Moved struct {
	Moved     []MovedText        `json:"moved"`
	VisibleTo knowledge.Audience `json:"visible_to"`
	// Notes say what the new place could not express.
	Notes []string `json:"notes,omitzero"`
}

// MovedText is a text in its old place, which is now the archive, and in its new one.
type MovedText struct {
	From knowledge.Entry `json:"from"`
	To   knowledge.Entry `json:"to"`
}

// startMove refuses a move that the store would, before anything is written, and locks the files.
func (s *Session) startMove(ctx context.Context, params any, op *api.Operation) error {
	s.Workspace.NeedServer()
	if _, err := s.Workspace.ID(ctx); err != nil {
		return err
	}
	if err := cmp.Or(api.Validate(params), s.Workspace.Permit(ctx, op)); err != nil {
		return err
	}
	return s.library.Lock(ctx)
}

// MoveToFile writes the sections before it archives the entries, so that a crash leaves a text twice and never nowhere.
// The same move, made again, then only archives them.
func (s *Session) MoveToFile(ctx context.Context, p ToFileParams) (moved Moved, err error) {
	defer s.startWriting()()
	if len(p.IDs) == 0 || p.File == "" {
		return moved, knowledge.Errorf(knowledge.InvalidArgs, "Give the ids of some entries, and an instruction file or auto.")
	}
	if err := s.startMove(ctx, &p, api.HandToSections.Operation); err != nil {
		return moved, err
	}
	entries, err := s.liveEntries(ctx, p.IDs)
	if err != nil {
		return moved, err
	}
	change := s.library.NewChange()
	var handovers api.Handovers
	for _, entry := range entries {
		added, err := change.AddEntry(ctx, entry, p.File)
		if err != nil {
			return moved, err
		}
		if err := s.refusePrivate(ctx, added.Origin.File, "The team would lose the entry."); err != nil {
			return moved, err
		}
		moved.Notes = append(moved.Notes, added.Notes...)
		handovers.Entries = append(handovers.Entries, api.Handover{ID: entry.ID, VersionID: entry.VersionID, Section: *added.Ref()})
	}
	if branch, isOff := s.Pipeline.IsOffDefaultBranch(ctx); isOff && !p.Now {
		return moved, knowledge.Errorf(knowledge.InvalidArgs,
			"Nothing was moved, since this checkout is not on %s. Every branch shares the entries and only this one would have the file, "+
				"so the others would lack the text until it is merged. Move it on %[1]s, or add --now.", branch)
	}
	if err := change.Write(ctx); err != nil {
		return moved, err
	}
	// The files are written, so the store is told even if the caller has gone.
	ctx = context.WithoutCancel(ctx)
	archived, err := api.HandToSections.Call(ctx, s.Workspace, handovers)
	if err != nil {
		return moved, s.abandon(ctx, change, err)
	}
	for i, handover := range handovers.Entries {
		moved.Moved = append(moved.Moved, MovedText{From: archived.Entries[i], To: s.library.Current(ctx, handover.Section)})
	}
	moved.Notes = append(moved.Notes, s.carryVerdicts(ctx, moved.Moved)...)
	moved.VisibleTo = s.library.Audience(ctx, handovers.Entries[0].Section.File)
	return moved, nil
}

// abandon takes the new sections out again if the store has surely refused to let their entries go.
func (s *Session) abandon(ctx context.Context, written *sections.Change, refusal error) error {
	code := knowledge.CodeOf(refusal)
	if code != knowledge.Offline && code != knowledge.Internal && written.TakeBack(ctx) == nil {
		return fmt.Errorf("Nothing was moved. %w", refusal)
	}
	return fmt.Errorf("The text was written to its file, and may still be an entry too. Run the move again to finish it. %w", refusal)
}

func (s *Session) liveEntries(ctx context.Context, ids []string) (entries []knowledge.Entry, err error) {
	for _, id := range ids {
		if s.namesSection(ctx, id) {
			return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s is a section, so it is in a file already. Nothing was moved.", id)
		}
		found, err := api.GetEntry.Call(ctx, s.Workspace, api.GetEntryParams{ID: id})
		switch {
		case err != nil:
			return nil, err
		case found.Archived:
			return nil, knowledge.Errorf(knowledge.Conflict,
				"Entry %s is in the archive, so nothing was moved. Restore it first.", found.ID)
		case !slices.ContainsFunc(entries, func(other knowledge.Entry) bool { return other.ID == found.ID }):
			entries = append(entries, found.Entry)
		}
	}
	return entries, nil
}

func (s *Session) refusePrivate(ctx context.Context, file knowledge.Path, harm string) error {
	isPrivate, err := s.library.IsPrivate(ctx, file)
	if isPrivate {
		return knowledge.Errorf(knowledge.PermissionDenied, "%s is a personal file, so nothing was moved. %s", file.Rel(), harm)
	}
	return err
}

// MoveToStore makes the entries before it takes the sections out of their files. Made again after a crash, it only does the latter.
func (s *Session) MoveToStore(ctx context.Context, p ToStoreParams) (moved Moved, err error) {
	defer s.startWriting()()
	if err := s.startMove(ctx, &p, api.TakeFromSections.Operation); err != nil {
		return moved, err
	}
	leaving, err := s.liveSections(ctx, p)
	if err != nil {
		return moved, err
	}
	change := s.library.NewChange()
	removals, err := change.MoveOut(leaving)
	if err != nil {
		return moved, err
	}
	var takeovers api.Takeovers
	for i, section := range leaving {
		if i == 0 || section.File != leaving[i-1].File {
			if err := s.refusePrivate(ctx, section.File.Path, "The whole team would get its text."); err != nil {
				return moved, err
			}
			moved.Notes = append(moved.Notes, section.File.Unkept()...)
		}
		takeovers.Sections = append(takeovers.Sections, api.Takeover{Section: section.Section, RefreshID: section.OpenTaskID()})
	}
	made, err := api.TakeFromSections.Call(ctx, s.Workspace, takeovers)
	if err != nil {
		return moved, err
	}
	for i, entry := range made.Entries {
		removals[i].Moved = &sections.EntryRef{ID: entry.ID, Version: entry.Version}
	}
	if err := change.Write(context.WithoutCancel(ctx)); err != nil {
		return moved, fmt.Errorf("The text is an entry now, and may still be in its file too. Run the move again to finish it. %w", err)
	}
	for i, entry := range made.Entries {
		moved.Moved = append(moved.Moved, MovedText{From: removals[i].Entry(), To: entry})
	}
	moved.Notes = append(moved.Notes, s.carryVerdicts(ctx, moved.Moved)...)
	moved.VisibleTo = made.VisibleTo
	return moved, nil
}

// liveSections returns each section once, in the order of their files.
func (s *Session) liveSections(ctx context.Context, p ToStoreParams) (all []*sections.Section, err error) {
	for _, id := range p.IDs {
		if !s.namesSection(ctx, id) {
			return nil, knowledge.Errorf(knowledge.InvalidArgs,
				"%s is no section, so nothing was moved. Give a section's id, FILE:LINE or a file.", knowledge.Quote(id))
		}
		section, err := s.library.Live(ctx, id)
		if err != nil {
			return nil, err
		}
		all = append(all, section)
	}
	for _, name := range p.Files {
		path, err := s.ResolveFile(ctx, name)
		if err != nil {
			return nil, err
		}
		file, err := s.library.Named(ctx, path)
		if err != nil {
			return nil, err
		}
		all = append(all, file.Sections...)
	}
	if len(all) == 0 {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"There is nothing to move. Give some sections, or a file that has text of its own.")
	}
	slices.SortFunc(all, func(a, b *sections.Section) int {
		return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.Start-b.Start)
	})
	return slices.Compact(all), nil
}
