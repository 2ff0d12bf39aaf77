package mcp

import (
	"context"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

var whatItIs = map[knowledge.Kind]string{
	knowledge.Memory: "a fact about the code",
	knowledge.Rule:   "a constraint on the code",
	knowledge.Skill:  "a procedure",
}

var contentEditArgument = argument{
	name: "content_edit", jsonType: "object",
	description: "str_replace (find, replace), append or prepend (text), replace_section (heading, body)",
	fields: []argument{
		choice("op", "", knowledge.EditOp("").Values()).required(),
		text("find", ""), text("replace", ""), text("text", ""), text("heading", ""), text("body", ""),
	},
}

func fileArgument(inTeam bool) argument {
	if inTeam {
		return text("file", `An instruction file to write it in, or "auto"`)
	}
	return text("file", `Use "auto" for what teammates should know. Else only this machine gets it`)
}

// entryTools returns the four tools of one kind of entry.
func entryTools(kind knowledge.Kind, file []argument) []tool {
	k := string(kind)
	id := text(k+"_id", "").required().as("id")
	title := text("name", "").as("title")
	if kind == knowledge.Memory {
		title = text("title", "").or("name")
	}
	ownFields := []argument{
		texts("globs", ""), texts("related_paths", ""), choice("activation", "", knowledge.Activation("").Values()),
	}
	switch kind {
	case knowledge.Rule:
		ownFields = append(ownFields, choice("priority", "", knowledge.Priority("").Values()))
	case knowledge.Skill:
		ownFields = append(ownFields, text("description", "When to use it"))
	}
	precondition := []argument{
		text("expected_version_id", ""), text("refresh_id", ""), text("refresh_note", ""), text("claim_token", ""),
	}
	if len(file) > 0 {
		ownFields = append(ownFields, citesArgument)
	}
	tools := kindTools(kind)
	return []tool{{
		name:        "pathrule_read_" + k,
		description: "Call to read a " + k + " whole.",
		arguments:   []argument{id},
		run:         handle(tools.read),
	}, {
		name: "pathrule_write_" + k, effect: adds,
		description: "Call when asked to record " + whatItIs[kind] + ".",
		arguments: slices.Concat([]argument{
			text("node_path", "Applies there and below, e.g. /web").required(), title.required(),
			text("content", "").required(), flag("allow_duplicate", ""),
		}, file, ownFields),
		run: handle(tools.write),
	}, {
		name: "pathrule_update_" + k, effect: replaces,
		description: "Call to edit, move, restore or revert a " + k + ". Closes the task refresh_id.",
		arguments: slices.Concat([]argument{
			id, title, text("content", "Needs expected_version_id or a claim"), contentEditArgument,
			text("move_to_path", "").as("node_path"), flag("restore", ""), number("revert_to", ""), flag("allow_duplicate", ""),
		}, ownFields, precondition),
		run: handle(tools.update),
	}, {
		name: "pathrule_delete_" + k, effect: replaces,
		description: "Call when a " + k + " no longer holds. It can be restored. Closes the task refresh_id.",
		arguments:   append([]argument{id}, precondition...),
		run:         handle(tools.delete),
	}}
}

// kindTools has the handlers for one kind of entry.
type kindTools knowledge.Kind

// written is the short answer to a write. The assistant has the text already.
type written struct {
	ID        string `json:"id"`
	Version   int    `json:"version"`
	VersionID string `json:"version_id"`
	NodePath  string `json:"node_path"`
	// File is set if a file was written.
	File      string              `json:"file,omitzero"`
	VisibleTo knowledge.Audience  `json:"visible_to"`
	Notes     []string            `json:"notes,omitzero"`
	Archived  bool                `json:"archived"`
	Warnings  []knowledge.Warning `json:"warnings,omitzero"`
	api.Repaired
}

func summarize(result api.WriteResult) written {
	entry := result.Entry
	return written{
		ID: entry.ID, Version: entry.Version, VersionID: entry.VersionID, NodePath: string(entry.NodePath), File: entry.Label().File,
		VisibleTo: result.VisibleTo, Notes: result.Notes, Archived: entry.Archived, Warnings: entry.Warnings, Repaired: result.Repaired,
	}
}

func (k kindTools) read(ctx context.Context, s Workspace, p api.GetEntryParams) (any, error) {
	p.Kind = knowledge.Kind(k)
	return api.GetEntry.Call(ctx, s, p)
}

func (k kindTools) write(ctx context.Context, s Workspace, p api.CreateParams) (any, error) {
	p.Kind = knowledge.Kind(k)
	result, err := api.CreateEntry.Call(ctx, s, p)
	return summarize(result), err
}

func (k kindTools) update(ctx context.Context, s Workspace, p api.UpdateParams) (any, error) {
	p.Kind = knowledge.Kind(k)
	result, err := api.UpdateEntry.Call(ctx, s, p)
	return summarize(result), err
}

type deleteParams struct {
	ID string `json:"id"`
	api.Precondition
}

func (k kindTools) delete(ctx context.Context, s Workspace, p deleteParams) (any, error) {
	result, err := api.DeleteEntries.Call(ctx, s, api.DeleteParams{
		EntryIDs: api.EntryIDs{IDs: []string{p.ID}}, Kind: knowledge.Kind(k), Precondition: p.Precondition,
	})
	if err != nil {
		return nil, err
	}
	deleted := api.WriteResult{VisibleTo: result.VisibleTo, Repaired: api.Repaired{RefreshResolved: p.RefreshID != ""}}
	deleted.Entry = result.Entries[0]
	return summarize(deleted), nil
}
