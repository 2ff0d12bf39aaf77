package overlay_test

import (
	"slices"
	"strings"
	"testing"

	"freshet/server/internal/app/importer"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// withImport returns the id of the entry that was imported from the section on packages.
func withImport(t *testing.T) (c clone, id string) {
	c = withGuide(t)
	return c, c.importFiles(importer.ImportParams{}).Entries[0].ID
}

func TestAnUneditedImportIsOneThingWithItsSection(t *testing.T) {
	c, id := withImport(t)
	stored := c.stored(id)
	Equal(t, c.get(id).VersionID, stored.VersionID)
	c.Write("AGENTS.md", mended+"\n## New\n\nIt arrives.\n")
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Change")
	told := c.told(".")
	Contains(t, told, "entry: Install with pnpm.\n", "AGENTS.md: It arrives.")
	Equal(t, []int{strings.Count(told, "Install"), strings.Count(told, " ! ")}, []int{1, 1})
	Equal(t, []bool{c.get(id).VersionID == stored.VersionID, c.stored(id).Content == stored.Content}, []bool{false, true})

	findings := c.machine.Check(c.Folder).Findings
	Equal(t, []any{len(findings), findings[0].File, findings[0].EntryTitle}, []any{1, "AGENTS.md", "Layout"})
	Equal(t, c.flag().SubjectID, id)
}

func TestTheRepairOfAnImportWritesTheFileAndTheStoreAndItsRevertBoth(t *testing.T) {
	c, id := withImport(t)
	task := c.flag()
	Must(c.repair(c.claim(task.ID)))
	state := func() []any { return []any{c.Read("AGENTS.md"), c.stored(id).Content, c.task(task.ID).Status} }
	Equal(t, state(), []any{mended, "Install with pnpm.", knowledge.Applied})

	Must(c.update(api.UpdateParams{ID: id, RevertTo: new(1)}))
	Equal(t, state(), []any{guide, "Install with npm.", knowledge.Pending})
	c.Write("AGENTS.md", strings.Replace(guide, "npm", "bun", 1))
	Equal(t, c.get(id).Content, "Install with bun.")
}

func TestAnyOtherEditOfAnImportStartsFromTheCheckoutAndLeavesTheFile(t *testing.T) {
	c, id := withImport(t)
	c.Write("AGENTS.md", mended)
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("Install", "Add")}))
	Equal(t, c.Read("AGENTS.md"), mended)
	Contains(t, c.told("."), "entry: Add with pnpm.")
	Equal(t, strings.Contains(c.told("."), "Install"), false)
}

func TestAnImportIsWithheldFromACheckoutThatIsFromBeforeIt(t *testing.T) {
	c := withGuide(t)
	c.Git("checkout", "-b", "later")
	c.Write("AGENTS.md", guide+"\n## Queue\n\nJobs go through Redis.\n")
	c.Write("src/AGENTS.md", "Amounts are cents.\n")
	c.Commit("Add more")
	c.importFiles(importer.ImportParams{})
	c.Git("checkout", "main")
	Equal(t, slices.Sorted(strings.SplitSeq(c.told("src"), "\n")), []string{"entry: Install with npm.", "entry: Start at `src/a.ts`."})
	Equal(t, []any{c.machine.Findings(c.Folder), len(c.list(api.ListEntriesParams{}).Entries)}, []any{"", 4})
}

func TestAnImportWhoseSectionWasRemovedIsDoubtedUntilItIsDetached(t *testing.T) {
	c, id := withImport(t)
	c.Git("rm", "AGENTS.md", "src/a.ts")
	c.Commit("Remove")
	Contains(t, c.told("."), "Install with npm. ! It was imported from AGENTS.md, and has since been removed", "origin detach "+id)
	Equal(t, strings.Contains(c.machine.Findings(c.Folder), " sure "), false)

	Must(c.person().Importer.Detach(t.Context(), importer.ChosenImports{All: true}))
	Equal(t, strings.Contains(c.told("."), "imported from"), false)
	Equal(t, c.machine.Findings(c.Folder), "Layout:1 sure path_deleted src/a.ts\n")
}

func TestADeletedImportHidesItsSectionAndOneThatLetGoDoesNot(t *testing.T) {
	c, id := withImport(t)
	OK(t, c.remove(id, api.Guard{}))
	Equal(t, []string{c.told("."), c.Read("AGENTS.md")}, []string{"entry: Start at `src/a.ts`.", guide})
	OK(t, c.restore(id))

	task := c.flag()
	Equal(t, len(Must(c.person().Importer.Follow(t.Context(), importer.ChosenImports{All: true})).Entries), 2)
	Contains(t, c.told("."), "AGENTS.md: Install with npm. ! ", "AGENTS.md: Start at")
	Equal(t, []any{c.task(task.ID).SubjectID, c.task(task.ID).Status}, []any{c.section("Install").ID, knowledge.Pending})
}

func TestFollowLeavesAnImportWhoseTextWouldBeLost(t *testing.T) {
	c, id := withImport(t)
	Must(c.update(api.UpdateParams{ID: id, Patch: replacing("npm", "bun")}))
	_, err := c.person().Importer.Follow(t.Context(), importer.ChosenImports{IDs: []string{id}})
	Refused(t, err, knowledge.Conflict, "origin apply")
	handled := Must(c.person().Importer.Follow(t.Context(), importer.ChosenImports{All: true}))
	Equal(t, []any{len(handled.Entries), len(handled.Left), c.stored(id).Archived}, []any{1, 1, false})
}

func TestImportNeverGoesBackwards(t *testing.T) {
	c, id := withImport(t)
	c.Git("checkout", "-b", "mend")
	Must(c.repair(c.claim(c.flag().ID)))
	c.Commit("Use pnpm")
	c.Git("checkout", "main")
	left := c.importFiles(importer.ImportParams{})
	Equal(t, []any{left.Updated, c.stored(id).Content}, []any{0, "Install with pnpm."})
	Contains(t, left.Entries[1].Detail, "--force")

	// A squash loses the commit, and a later change still goes forwards.
	c.Git("merge", "--squash", "mend")
	c.Commit("Squash")
	c.Write("AGENTS.md", strings.Replace(guide, "npm", "bun", 1))
	c.Commit("Use bun")
	Equal(t, c.importFiles(importer.ImportParams{}).Updated, 1)
	c.Git("checkout", "mend")
	Equal(t, c.importFiles(importer.ImportParams{}).Updated, 0)
	Equal(t, c.importFiles(importer.ImportParams{Force: true}).Updated, 1)
}

func TestADismissalHoldsForALineImportedOrNot(t *testing.T) {
	c := withGuide(t)
	c.Git("rm", "src/a.ts")
	c.Commit("Remove")
	OK(t, c.person().Pipeline.Dismiss(t.Context(), c.machine.Check(c.Folder).Findings[0]))
	c.importFiles(importer.ImportParams{})
	Equal(t, []any{c.machine.Findings(c.Folder), strings.Contains(c.told("."), " ! ")}, []any{"", false})
}

func TestARuleFileWhoseHeadingChangedTakesItsNewTitleAndScope(t *testing.T) {
	const file = ".claude/rules/db.md"
	c := withFiles(t, file, "---\npaths: [\"db/**\"]\n---\n# Prisma\n\nNever edit a migration.\n")
	id := c.importFiles(importer.ImportParams{}).Entries[0].ID
	c.Write(file, "---\npaths: [\"sql/**\"]\n---\n# Drizzle\n\nNever edit a migration.\n")
	Equal(t, []any{c.get(id).Title, c.told("db/a.sql"), c.told("sql/a.sql") != ""}, []any{"Drizzle", "", true})
	c.importFiles(importer.ImportParams{})
	Equal(t, c.stored(id).Title, "Drizzle")
}

func TestImportKeepsUpWithTheFoldersThatImportADocument(t *testing.T) {
	c := withFiles(t, "api/CLAUDE.md", "@../docs/db.md\n", "docs/db.md", "Never edit a migration.\n")
	id := c.importFiles(importer.ImportParams{}).Entries[0].ID
	c.Write("web/CLAUDE.md", "@../docs/db.md\n")
	Equal(t, c.told("web/a.ts"), "entry: Never edit a migration.")
	c.importFiles(importer.ImportParams{})
	Equal(t, c.stored(id).RelatedPaths, []knowledge.Path{"/web"})
}

func TestAnImportThatIsUpdatedFromItsFileGoesOnFollowingIt(t *testing.T) {
	const file = ".claude/rules/db.md"
	c := withFiles(t, file, "# Prisma\n\nNever edit a migration.\n")
	id := c.importFiles(importer.ImportParams{}).Entries[0].ID
	c.Write(file, "# Drizzle\n\nNever edit a migration.\n")
	c.Commit("Change")
	OK(t, c.person().Importer.SyncAll(t.Context(), Must(c.person().Importer.PreviewAll(t.Context(), false))))
	Equal(t, c.stored(id).Title, "Drizzle")
	c.Write(file, "# Drizzle\n\nNever edit a schema.\n")
	Equal(t, c.told("."), "entry: # Drizzle\n\nNever edit a schema.")
}
