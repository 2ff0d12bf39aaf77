package lsp

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/app"
	"freshet/server/internal/files/sections"
)

// Outline is the sections of a file that is open in the editor, where its tab has them.
type Outline struct {
	Sections []OutlinedSection `json:"sections"`
}

// OutlinedSection is one of them. Its lines count from 1.
type OutlinedSection struct {
	ID        string `json:"id"`
	VersionID string `json:"version_id"`
	Line      int    `json:"line"`
	EndLine   int    `json:"end_line"`
}

// outlineTab is empty for any other file. It leaves out sections that have not been saved, which no operation would find.
//
//nolint:revive // shaped like a Session method
func outlineTab(caller *app.Session, ctx context.Context, p FolderParams) (Outline, error) {
	outline := Outline{Sections: []OutlinedSection{}}
	text, isOpen := caller.Buffers.Text(p.File)
	if !isOpen {
		return outline, nil
	}
	source, isInstructions := sourceOf(ctx, caller, p.File)
	if !isInstructions {
		return outline, nil
	}
	saved, err := caller.Pipeline.Library().File(ctx, source.Path, source.Scope)
	if saved == nil || err != nil {
		return outline, err
	}
	parsed, _ := saved.Source.Parse(text) // text that cannot be read has no sections
	lineAt := func(offset int) int { return 1 + strings.Count(text[:offset], "\n") }
	for _, inTab := range parsed.Sections {
		at := slices.IndexFunc(saved.Sections, func(s *sections.Section) bool { return s.ID() == inTab.Origin.SectionID() })
		if at < 0 {
			continue
		}
		outline.Sections = append(outline.Sections, OutlinedSection{
			ID: saved.Sections[at].ID(), VersionID: inTab.Origin.Hash, Line: lineAt(inTab.HeadingStart), EndLine: lineAt(inTab.End),
		})
	}
	return outline, nil
}
