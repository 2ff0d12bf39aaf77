package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// Checker is a Workspace that has a checkout. Its result is what `freshet check --json` prints.
type Checker interface {
	Check(ctx context.Context, paths []string, since string, all, flag bool) (any, error)
}

// localTools adds what only a server with a checkout can do.
func localTools(inTeam bool) []tool {
	return append(append(allTools(fileArgument(inTeam)), auditTools()...), tool{
		name: "freshet_check", effect: adds,
		description: "Call when asked what is stale, with flag when asked to repair it, or with since after a change.",
		arguments: []argument{
			texts("paths", ""), text("since", "A revision, such as HEAD"), flag("all", "Adds guesses"),
			flag("flag", "Opens a task for each text with a sure finding"), cursorArgument,
		},
		run: handle(runCheck),
	})
}

type checkArguments struct {
	Paths  []string `json:"paths,omitzero"`
	Since  string   `json:"since,omitzero"`
	All    bool     `json:"all,omitzero"`
	Flag   bool     `json:"flag,omitzero"`
	Cursor string   `json:"cursor,omitzero"`
}

// checkPage has a page of the findings. The passages to review come with the first.
type checkPage struct {
	Findings []json.RawMessage `json:"findings"`
	Review   []json.RawMessage `json:"review,omitzero"`
	// MoreToReview counts those that did not fit. An audit lists them first.
	MoreToReview     int      `json:"more_to_review,omitzero"`
	FilesChecked     int      `json:"files_checked"`
	EntriesChecked   int      `json:"entries_checked"`
	PossibleNotShown int      `json:"possible_not_shown"`
	Unchecked        []string `json:"unchecked"`
	// Tasks counts those that flag opened or joined, and Waiting the findings that get none until their change is merged.
	Tasks      int    `json:"tasks,omitzero"`
	Waiting    int    `json:"waiting_for_merge,omitzero"`
	NextCursor string `json:"next_cursor,omitzero"`
}

func runCheck(ctx context.Context, s Workspace, p checkArguments) (any, error) {
	skipped, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || skipped < 0 {
		return nil, api.BadCursor(p.Cursor)
	}
	checked, err := s.(Checker).Check(ctx, p.Paths, p.Since, p.All, p.Flag && skipped == 0)
	if err != nil {
		return nil, err
	}
	var outcome struct {
		checkPage
		Refreshes []json.RawMessage `json:"refreshes"`
	}
	if err := json.Unmarshal(wire.Marshal(checked), &outcome); err != nil {
		return nil, err
	}
	page := outcome.checkPage
	page.Tasks = len(outcome.Refreshes)
	page.Findings = page.Findings[min(skipped, len(page.Findings)):]
	page.Unchecked = delivery.FirstThatFit(page.Unchecked, delivery.Budget/4)
	if skipped > 0 {
		page.Review = nil
	}
	shown := delivery.FirstThatFit(page.Review, delivery.Budget/2)
	page.Review, page.MoreToReview = shown, len(page.Review)-len(shown)
	fitPage(&page, &page.Findings, &page.NextCursor, func(_ json.RawMessage, count int) string { return strconv.Itoa(skipped + count) })
	return page, nil
}
