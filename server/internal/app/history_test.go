package app_test

import (
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// story lists what was done to a section, oldest first.
func story(versions []knowledge.Version) (actions []string) {
	for _, version := range slices.Backward(versions) {
		actions = append(actions, strings.TrimSpace(string(version.Action)+" "+version.Assistant))
	}
	return actions
}

func TestNamesakesEachKeepTheirOwnHistory(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## Note\n\nAbout ships.\n\n## Note\n\nOn the harbour wall.\n\n## Note\n\nOf a tall old lighthouse.\n")
	Must(c.update(api.UpdateParams{ID: c.section("lighthouse").ID, Patch: replacing("tall", "short")}))
	second := c.section("harbour")
	OK(t, c.remove(second.ID, api.Precondition{ExpectedVersionID: second.VersionID}))

	Equal(t, c.section("lighthouse").ID, second.ID)
	Equal(t, story(c.history(second.ID)), []string{"create", "edit"})
	deleted := Must(api.GetHistory.Call(t.Context(), c.person(), api.HistoryParams{ID: second.ID, Archived: true}))
	Equal(t, story(deleted.Versions), []string{"create", "delete"})

	deletion := api.Span{ID: second.ID, Before: 1, After: 2, IsDeletion: true}
	Must(api.UndoChanges.Call(t.Context(), c.person(), api.Spans{Spans: []api.Span{deletion}}))
	Equal(t, story(c.history(c.section("harbour").ID)), []string{"create", "delete", "restore"})
	Equal(t, story(c.history(c.section("lighthouse").ID)), []string{"create", "edit"})
}

func TestAnAssistantsOwnRepairHasItsNameAndCanBeUndone(t *testing.T) {
	// What the assistant finds is in no commit.
	found := strings.Replace(guide, "with npm", "it with npm", 1)
	for action, repaired := range map[string]string{"edit": mended, "delete": "# Guide\n\n## Layout\n\nStart at `src/a.ts`.\n"} {
		c := withGuide(t)
		c.Write("AGENTS.md", found)
		brief := c.claim(c.flag().ID)
		c.Write("AGENTS.md", repaired)
		OK(t, c.resolve(brief, knowledge.Applied))
		Equal(t, story(c.history(brief.SubjectID)), []string{"create", "edit", action + " Assistant"})

		Must(api.UndoChanges.Call(t.Context(), c.person(), api.Spans{Spans: []api.Span{{ID: brief.SubjectID, Before: 2, After: 3}}}))
		Equal(t, []any{c.Read("AGENTS.md"), c.task(brief.ID).Status}, []any{found, knowledge.Pending})
	}
}
