package app_test

import (
	"testing"

	. "freshet/server/internal/testkit"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/testkit/sessionkit"
)

// withCopies is the guide, and a copy of its section on packages as an earlier release imported it.
func withCopies(t *testing.T) (clone, string) {
	c := withGuide(t)
	return c, sessionkit.CopySections(t, c.person())[0].ID
}

func (c clone) fix(now bool) check.Outcome {
	agrees := func(...string) bool { return true }
	return Must(c.person().Pipeline.Run(c.t.Context(), check.Request{Fix: true, Now: now, Agrees: agrees}))
}

func TestAnUneditedCopyIsADuplicateWhoseFixHandsItsTaskToTheSection(t *testing.T) {
	c, id := withCopies(t)
	task := c.flagEntry(id)
	c.Write("AGENTS.md", mended)
	Contains(t, c.delivered("."), "entry: Install with npm. ! Flagged", "It is a copy of the section", "AGENTS.md: Install with pnpm.")

	c.Git("checkout", "-b", "feature")
	Equal(t, c.fix(false).Waiting, 2)
	c.Git("checkout", "main")
	Equal(t, len(c.fix(false).Findings), 0)
	Equal(t, c.delivered("."),
		"AGENTS.md: Install with pnpm. ! Flagged as possibly stale: It is five now.\nAGENTS.md: Start at `src/a.ts`.")
	Equal(t, []any{c.task(task.ID).SubjectID, c.get(id).Archived}, []any{c.section("Install").ID, true})
}

func TestAnEditedOrDeletedCopyHidesNothing(t *testing.T) {
	c, id := withCopies(t)
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("npm", "bun")}))
	OK(t, c.remove(c.list(api.ListEntriesParams{}).Entries[1].ID, api.Precondition{}))
	Equal(t, c.delivered("."), "entry: Install with bun.\nAGENTS.md: Install with npm.\nAGENTS.md: Start at `src/a.ts`.")
	Equal(t, c.machine.Findings(c.Folder), "Packages:1 possible duplicate "+c.section("Install").ID+"\n")
	Equal(t, len(c.fix(true).Fixes), 0)
}

func TestACopyWhoseSectionIsGoneIsAnOrdinaryEntry(t *testing.T) {
	c, _ := withCopies(t)
	c.Git("rm", "AGENTS.md")
	Equal(t, c.delivered("."), "entry: Install with npm.\nentry: Start at `src/a.ts`.")
	Equal(t, c.machine.Findings(c.Folder), "")
}

func TestAFindingThatWasDismissedInACopyStaysSoInItsSection(t *testing.T) {
	c, _ := withCopies(t)
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	for _, f := range c.machine.Check(c.Folder).Findings {
		if f.Kind == drift.PathMoved && f.EntryID != "" {
			Must(c.person().Pipeline.Dismiss(t.Context(), f))
		}
	}
	c.fix(false)
	Equal(t, []string{c.Read("AGENTS.md"), c.machine.Findings(c.Folder)}, []string{guide, ""})
}
