package app

import (
	"context"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Flag opens or joins a task. Its file may be given as any path is.
func (s *Session) Flag(ctx context.Context, p api.FlagParams) (_ api.Flagged, err error) {
	if p.File, err = s.ResolveFile(ctx, string(p.File)); err != nil {
		return api.Flagged{}, err
	}
	return api.RequestRefresh.Call(ctx, s, p)
}

// SectionAt returns the id of the section that has a line of a file, or with line 0 that is all of it.
func (s *Session) SectionAt(ctx context.Context, name string, line int) (string, error) {
	path, err := s.ResolveFile(ctx, name)
	if err != nil {
		return "", err
	}
	file, err := s.library.Addressable(ctx, path)
	if err != nil {
		return "", err
	}
	section, err := sectionOf(file, "", line, false)
	if err != nil {
		return "", err
	}
	return section.ID(), nil
}

func (s *Session) sectionIn(ctx context.Context, path knowledge.Path, heading string, line int, orBelow bool) (*sections.Section, error) {
	file, err := s.library.Document(ctx, path)
	if err != nil {
		return nil, err
	}
	return sectionOf(file, heading, line, orBelow)
}

func sectionOf(file *sections.File, heading string, line int, orBelow bool) (*sections.Section, error) {
	if line > 0 {
		return file.SectionOn(line, orBelow)
	}
	return file.SectionUnder(heading)
}

func (s *Session) requestRefresh(ctx context.Context, p api.FlagParams) (api.Flagged, error) {
	if p.SubjectID != "" && !s.namesSection(ctx, p.SubjectID) {
		return s.flagEntry(ctx, p)
	}
	section, err := s.flaggedSection(ctx, p)
	if err != nil {
		return api.Flagged{}, err
	}
	p.Findings = append(p.Findings, s.Pipeline.MentionedIn(ctx, s.library, section.Entry(), p.Reason)...)
	// The check was made without the lock, since it can be slow.
	if err := s.library.Lock(ctx); err != nil {
		return api.Flagged{}, err
	}
	file := section.File.Path
	if _, err := s.library.File(ctx, file, section.NodePath); err != nil {
		return api.Flagged{}, err
	}
	if section = s.library.Paired(section.ID()); section == nil {
		return api.Flagged{}, knowledge.Errorf(knowledge.NotFound, "That section has just been removed from %s.", file.Rel())
	}
	return s.library.Flag(ctx, section, p)
}

func (s *Session) flaggedSection(ctx context.Context, p api.FlagParams) (*sections.Section, error) {
	if p.SubjectID != "" {
		return s.library.Live(ctx, p.SubjectID)
	}
	return s.sectionIn(ctx, p.File, p.Heading, p.Line, true)
}

func (s *Session) flagEntry(ctx context.Context, p api.FlagParams) (api.Flagged, error) {
	entry, err := api.GetEntry.Call(ctx, s.Workspace, api.GetEntryParams{ID: p.SubjectID, Kind: p.SubjectType})
	if err != nil {
		return api.Flagged{}, err
	}
	p.Findings = append(p.Findings, s.Pipeline.MentionedIn(ctx, s.library, entry.Entry, p.Reason)...)
	p.SubjectID, p.Line, p.Section, p.Location = entry.ID, 0, nil, nil
	return api.RequestRefresh.Call(ctx, s.Workspace, p)
}
