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
	Check(ctx context.Context, paths []string, since string, all bool) (any, error)
}

// localTools adds what only a server with a checkout can do.
func localTools(inTeam bool) []tool {
	return append(append(allTools(fileArgument(inTeam)), auditTools()...), tool{
		name: "freshet_check", title: "Check for stale instructions",
		description: "Call when asked what is stale, or with since after a change. Returns findings, and passages to review.",
		arguments: []argument{
			texts("paths", ""), text("since", "A revision, such as HEAD"), flag("all"), cursorArgument,
		},
		run: handle(runCheck),
	})
}

type checkArguments struct {
	Paths  []string `json:"paths,omitzero"`
	Since  string   `json:"since,omitzero"`
	All    bool     `json:"all,omitzero"`
	Cursor string   `json:"cursor,omitzero"`
}

// checkPage has a page of the findings. The passages to review come with the first.
type checkPage struct {
	Findings         []json.RawMessage `json:"findings"`
	Review           []json.RawMessage `json:"review,omitzero"`
	FilesChecked     int               `json:"files_checked"`
	EntriesChecked   int               `json:"entries_checked"`
	PossibleNotShown int               `json:"possible_not_shown"`
	Unchecked        []string          `json:"unchecked"`
	NextCursor       string            `json:"next_cursor,omitzero"`
}

func runCheck(ctx context.Context, s Workspace, p checkArguments) (any, error) {
	skipped, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || skipped < 0 {
		return nil, api.BadCursor(p.Cursor)
	}
	checked, err := s.(Checker).Check(ctx, p.Paths, p.Since, p.All)
	if err != nil {
		return nil, err
	}
	var page checkPage
	if err := json.Unmarshal(wire.Marshal(checked), &page); err != nil {
		return nil, err
	}
	page.Findings = page.Findings[min(skipped, len(page.Findings)):]
	page.Unchecked = delivery.FirstThatFit(page.Unchecked, delivery.Budget/4)
	if skipped > 0 {
		page.Review = nil
	}
	fitPage(&page, &page.Findings, &page.NextCursor, func(_ json.RawMessage, count int) string { return strconv.Itoa(skipped + count) })
	return page, nil
}
