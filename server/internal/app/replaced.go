package app

import (
	"context"
	"fmt"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Replaced is somebody else's text, which a write has taken the place of.
type Replaced struct {
	// Version is the last that has the text, and Undo the command that brings it back.
	Version int    `json:"version"`
	Undo    string `json:"undo"`
	// Author and WrittenAt are those of the version that first had it.
	knowledge.Author
	WrittenAt time.Time `json:"written_at"`
}

// TextReplacedBy says whose text a write replaced, for a writer who named no base and so may never have seen it.
// It is nil if the text was the writer's own, or has not changed.
func (s *Session) TextReplacedBy(ctx context.Context, written api.WriteResult) (*Replaced, error) {
	if !written.Changed || written.Version < 2 {
		return nil, nil
	}
	mine, err := s.version(ctx, written.ID, written.Version)
	if err != nil {
		return nil, err
	}
	last, err := s.version(ctx, written.ID, written.Version-1)
	if err != nil || last.Content == mine.Content {
		return nil, err
	}
	first, err := s.firstWithText(ctx, last)
	// What was typed into a file here, and not committed, has no author.
	if err != nil || first.Person == "" || first.Name() == mine.Name() {
		return nil, err
	}
	undo := fmt.Sprintf("freshet revert %s --to %d", written.ID, last.Number)
	return &Replaced{Version: last.Number, Undo: undo, Author: first.Author, WrittenAt: first.CreatedAt}, nil
}

// firstWithText goes back past the versions that left the text alone, such as a move.
func (s *Session) firstWithText(ctx context.Context, version knowledge.Version) (knowledge.Version, error) {
	for version.Number > 1 {
		earlier, err := s.version(ctx, version.EntryID, version.Number-1)
		if err != nil || earlier.Content != version.Content {
			return version, err
		}
		version = earlier
	}
	return version, nil
}

func (s *Session) version(ctx context.Context, id string, number int) (knowledge.Version, error) {
	history, err := s.getHistory(ctx, api.HistoryParams{ID: id, Version: &number})
	if err != nil {
		return knowledge.Version{}, err
	}
	return history.Versions[0], nil
}
