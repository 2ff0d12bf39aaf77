package app_test

import (
	"os"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func (c clone) guard(guard string) { c.Write(".freshet/config.json", `{"guards": [`+guard+`]}`) }

func TestAGuardStopsAnAssistantsWriteOfASectionAndNotAPersons(t *testing.T) {
	c := withGuide(t)
	c.guard(`{"globs": ["AGENTS.md"], "message": "Only people edit this."}`)
	ctx, id := t.Context(), c.section("npm").ID
	ids := api.EntryIDs{IDs: []string{id}}
	seeds := knowledge.Fields{Kind: knowledge.Memory, Title: "Seeds", Content: "Seed first."}
	for _, step := range []struct {
		op     *api.Operation
		params any
	}{
		{api.UpdateEntry.Operation, &api.UpdateParams{ID: id, Patch: replacing("npm", "pnpm")}},
		{api.UpdateEntry.Operation, &api.UpdateParams{ID: id, RevertTo: new(1)}},
		{api.DeleteEntries.Operation, &api.DeleteParams{EntryIDs: ids}},
		{api.RestoreEntries.Operation, &ids},
		{api.CreateEntry.Operation, &api.CreateParams{Fields: seeds, File: "AGENTS.md"}},
	} {
		before := c.Read("AGENTS.md")
		_, err := c.assistant().Do(ctx, step.op, step.params)
		Refused(t, err, knowledge.PermissionDenied, "Only people edit this.")
		Equal(t, c.Read("AGENTS.md"), before)
		Must(c.person().Do(ctx, step.op, step.params))
		Equal(t, c.Read("AGENTS.md") == before, false)
	}
}

func TestAGuardOnALinkStopsOnlyWhatItForbids(t *testing.T) {
	c := withGuide(t)
	OK(t, os.Symlink("AGENTS.md", c.Path("CLAUDE.md")))
	c.guard(`{"globs": ["CLAUDE.md"], "forbid": "yarn", "action": "ask", "message": "No yarn."}`)
	edit := api.UpdateParams{ID: c.section("npm").ID, Patch: replacing("npm", "yarn")}
	_, err := api.UpdateEntry.Call(t.Context(), c.assistant(), edit)
	Refused(t, err, knowledge.PermissionDenied, "No yarn.", "cannot ask")
	edit.Patch = replacing("npm", "pnpm")
	Must(api.UpdateEntry.Call(t.Context(), c.assistant(), edit))
	Equal(t, c.Read("AGENTS.md"), mended)
}

func TestADeleteThatAGuardStopsSparesItsEntriesToo(t *testing.T) {
	c := withGuide(t)
	c.guard(`{"globs": ["AGENTS.md"], "message": "Only people edit this."}`)
	entry := c.machine.Write(c.Folder, knowledge.Fields{Title: "Seeds", Content: "Seed first."})
	both := api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{entry, c.section("npm").ID}}}
	_, err := api.DeleteEntries.Call(t.Context(), c.assistant(), both)
	Refused(t, err, knowledge.PermissionDenied, "Only people")
	Equal(t, c.get(entry).Archived, false)
}
