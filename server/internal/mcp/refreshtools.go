package mcp

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func refreshTools() []tool {
	return []tool{{
		name: "pathrule_request_refresh", effect: adds, isNeededUnasked: true,
		description: "Call when, while working, you meet an instruction that looks wrong or out of date. " +
			"Opens a refresh task; the text is not changed.",
		arguments: []argument{
			text("subject_id", "The entry's or section's id"),
			text("file", "Without an id: the instruction file, such as AGENTS.md"),
			text("heading", "Its heading in that file"),
			number("line", "Or its line"),
			text("reason", "What looks wrong, in plain words. No code").required(),
			choice("subject_type", "", knowledge.Kind("").Values()),
			choice("kind", "", knowledge.TaskKind("").Values()),
		},
		run: handle(requestRefresh),
	}, {
		name:        "pathrule_list_pending_refreshes",
		description: "Call to list the waiting tasks, oldest first.",
		arguments:   []argument{flag("include_in_progress", ""), text("path", "Only at or below it"), cursorArgument},
		run:         handle(listRefreshes),
	}, {
		name: "pathrule_get_refresh_brief", effect: adds,
		description: "Call before repairing a task. " +
			"Claims it for 30 minutes and returns the text, what is stale, instructions and a claim_token.",
		arguments: []argument{
			text("refresh_id", "").required(), text("claimed_by", ""), text("claim_token", "Renews your claim"),
		},
		run: handle(func(ctx context.Context, s Workspace, p api.ClaimParams) (any, error) {
			return api.ClaimRefresh.Call(ctx, s, p)
		}),
	}, {
		name: "pathrule_resolve_refresh", effect: adds,
		description: "Call to end a task without editing: " +
			"rejected if the entry is still true, applied if it is already fixed, pending to release your claim.",
		arguments: []argument{
			text("refresh_id", "").required(),
			choice("status", "", knowledge.Names(knowledge.Applied, knowledge.Rejected, knowledge.Pending)).required(),
			text("note", "Why. No code"), text("claim_token", ""),
		},
		run: handle(resolveRefresh),
	}}
}

// taskState is the short answer to a flag or a verdict.
type taskState struct {
	RefreshID string           `json:"refresh_id"`
	Status    knowledge.Status `json:"status"`
	SubjectID string           `json:"subject_id"`
	// Note explains a flag that opened no task.
	Note           string `json:"note,omitzero"`
	AlreadyPending *bool  `json:"already_pending,omitzero"`
	FollowUpID     string `json:"follow_up_refresh_id,omitzero"`
	Queued         bool   `json:"queued,omitzero"`
}

func requestRefresh(ctx context.Context, s Workspace, p api.FlagParams) (any, error) {
	flagged, err := s.Flag(ctx, p)
	state := taskState{RefreshID: flagged.ID, Status: flagged.Status, SubjectID: flagged.SubjectID, AlreadyPending: &flagged.AlreadyPending}
	state.Queued = flagged.Queued
	if flagged.Status == knowledge.Applied {
		state.Note = flagged.RepairWarning().Message
	}
	return state, err
}

func resolveRefresh(ctx context.Context, s Workspace, p api.ResolveParams) (any, error) {
	resolved, err := api.ResolveRefresh.Call(ctx, s, p)
	return taskState{RefreshID: resolved.ID, Status: resolved.Status, SubjectID: resolved.SubjectID, FollowUpID: resolved.FollowUpID}, err
}

type listRefreshesParams struct {
	IncludeInProgress bool   `json:"include_in_progress"`
	Path              string `json:"path"`
	Cursor            string `json:"cursor"`
}

func listRefreshes(ctx context.Context, s Workspace, p listRefreshesParams) (any, error) {
	path, err := s.Resolve(ctx, p.Path)
	if err != nil {
		return nil, err
	}
	params := api.ListRefreshesParams{Path: path, Page: api.Page{Cursor: p.Cursor, Limit: pageSize}}
	if !p.IncludeInProgress {
		params.Statuses = []knowledge.Status{knowledge.Pending}
	}
	list, err := api.ListRefreshes.Call(ctx, s, params)
	for i := range list.Refreshes {
		task := &list.Refreshes[i]
		task.Reports, task.Notes, task.Findings = nil, nil, nil
	}
	fitPage(&list, &list.Refreshes, &list.NextCursor, func(last knowledge.Refresh, _ int) string { return last.ID })
	return list, err
}
