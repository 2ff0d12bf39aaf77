package app

import (
	"context"
	"io"
	"os"
	"strings"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Context returns what an assistant is told before it works. With no paths it is about the session's folder.
func (s *Session) Context(ctx context.Context, p delivery.ContextParams) (delivery.Context, error) {
	if len(p.Paths) == 0 {
		p.Paths = []string{"."}
	}
	paths, err := s.ResolveAll(ctx, p.Paths)
	if err != nil {
		return delivery.Context{}, err
	}
	given, err := delivery.For(ctx, s, paths, p.Intent)
	if !s.Workspace.IsPerson() {
		s.NoteDelivered(given.DeliveredIDs())
	}
	return given, err
}

func (s *Session) gatherContext(ctx context.Context, p api.GatherParams) (api.Gathered, error) {
	files, err := s.library.Around(ctx, p.Paths)
	if err != nil {
		return api.Gathered{}, err
	}
	gathered, storeErr := s.gatherStored(ctx, p)
	if s.library.GoesOnWithoutTeam(storeErr) {
		gathered = api.Gathered{Paths: p.Paths, Entries: []api.Candidate{}, TeamFailure: storeErr}
	} else if storeErr != nil {
		return gathered, storeErr
	}
	gathered.SourceText = func() string { return s.sourceText(p.Paths) }
	gathered.Sections, gathered.Quick = []api.Candidate{}, p.Quick
	for _, section := range sections.Of(files) {
		reach, applies := section.Reach(p.Paths)
		if !applies || section.File.IsStraySkill() {
			continue
		}
		why := reach.Explain(section.Fields, p.Paths, false)
		gathered.Sections = append(gathered.Sections, api.Candidate{Entry: section.Entry(), Why: why})
		if p.CountFlagged && section.Task != nil {
			gathered.Flagged++
		}
	}
	if len(gathered.Sections) == 0 {
		return gathered, storeErr
	}
	return gathered, nil
}

// gatherStored saves a hook the time that it takes to set up an empty store, in a repository that has no workspace.
func (s *Session) gatherStored(ctx context.Context, p api.GatherParams) (api.Gathered, error) {
	if id, err := s.Workspace.ID(ctx); id == "" {
		return api.Gathered{Paths: p.Paths, Entries: []api.Candidate{}}, err
	}
	return api.GatherContext.Call(ctx, s.Workspace, p)
}

// sourceText reads the start of the first few files that some work is in, for the names that they use.
func (s *Session) sourceText(paths []knowledge.Path) string {
	const mostFiles, mostBytes = 10, 128 << 10
	var text strings.Builder
	in := s.Checkout
	for _, path := range paths[:min(len(paths), mostFiles)] {
		if info, err := in.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := os.Open(in.File(path)); err == nil {
			_, _ = io.CopyN(&text, file, mostBytes) // what cannot be read has no names
			_ = file.Close()
			text.WriteByte('\n')
		}
	}
	return text.String()
}
