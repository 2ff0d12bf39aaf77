package sections

import (
	"context"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
)

// pairCopies gives the sections of a file the live entries that came from them, as earlier releases' imports did.
func (l *Library) pairCopies(ctx context.Context, file *File, entries []knowledge.Entry) {
	for _, entry := range entries {
		file.EntryIDs = append(file.EntryIDs, entry.ID)
	}
	entries = slices.DeleteFunc(entries, func(entry knowledge.Entry) bool { return entry.Archived })
	if len(entries) == 0 {
		return
	}
	// Teammates lack a personal file, so to them its copy is the only one.
	isPrivate, err := l.IsPrivate(ctx, file.Path)
	for i, pair := range knowledge.PairSections(file.plainSections(), entries)[:len(file.Sections)] {
		if pair.Entry == nil {
			continue
		}
		s := file.Sections[i]
		asRead := s.Fields
		// Its file may have moved out of the folder that the entry was made for.
		if origin := pair.Entry.Origin.File; origin != file.Path && pair.Entry.NodePath == instructions.SourceOf(origin).Scope {
			asRead.NodePath = pair.Entry.NodePath
		}
		s.Copy = pair.Entry
		s.IsCopyExact = pair.Entry.IsUnedited(asRead) && !pair.Uncertain && !isPrivate && err == nil
		l.byID[pair.Entry.ID] = s
	}
}

// OriginalOf returns the section that a live entry is a copy of, if assistants read that in this checkout, or nil.
func (l *Library) OriginalOf(ctx context.Context, entry knowledge.Entry) (*Section, error) {
	if entry.Origin == nil || entry.Archived || entry.IsSection() {
		return nil, nil
	}
	known, err := l.knownFiles(ctx)
	if err != nil {
		return nil, err
	}
	file, err := l.File(ctx, known.placeOf(entry.Origin.File), entry.NodePath)
	if file == nil || file.IsUnread {
		return nil, err
	}
	return l.byID[entry.ID], err
}
