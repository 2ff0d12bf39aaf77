package app

import (
	"cmp"
	"context"

	"freshet/server/internal/knowledge"
)

// DestinationParams describes a text that is about to be written or moved.
type DestinationParams struct {
	Kind     knowledge.Kind `json:"kind"`
	Title    string         `json:"title,omitzero"`
	NodePath knowledge.Path `json:"node_path"`
	Globs    []string       `json:"globs,omitzero"`
}

// Destinations is where that text could live.
type Destinations struct {
	// Auto is the file that Freshet would choose, or "" if it has none to offer. Files are the others.
	Auto  string   `json:"auto"`
	Files []string `json:"files"`
	// StoreVisibleTo is who would get it as an entry.
	StoreVisibleTo knowledge.Audience `json:"store_visible_to"`
	// NeedsNow is set off the default branch, where a move to a file has to be asked for with now.
	NeedsNow      bool   `json:"needs_now"`
	DefaultBranch string `json:"default_branch,omitzero"`
}

// Destinations changes nothing.
func (s *Session) Destinations(ctx context.Context, p DestinationParams) (Destinations, error) {
	found := Destinations{Files: []string{}, StoreVisibleTo: knowledge.Machine}
	text := knowledge.Fields{Kind: p.Kind, Title: cmp.Or(p.Title, "Untitled"), Content: "Any", NodePath: p.NodePath, Globs: p.Globs}
	text, err := text.Clean()
	if err != nil {
		return found, err
	}
	files, err := s.library.FilesFor(ctx, text.NodePath)
	if err != nil {
		return found, err
	}
	auto, _ := s.library.AutoFile(ctx, text, 1) // then there are the others to choose from
	found.Auto = auto.Rel()
	for _, file := range files {
		if file != auto {
			found.Files = append(found.Files, file.Rel())
		}
	}
	if joined, _ := s.Checkout.Team(); joined.URL != "" {
		found.StoreVisibleTo = knowledge.Team
	}
	found.DefaultBranch, found.NeedsNow = s.Pipeline.IsOffDefaultBranch(ctx)
	return found, nil
}
