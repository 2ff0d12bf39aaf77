package app_test

import (
	"context"
	"os"
	"strings"
	"testing"

	. "freshet/server/internal/testkit"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (c clone) addRetries() string {
	return c.machine.Write(c.Folder, knowledge.Fields{Title: "Retries", Content: "Three retries."})
}

func (c clone) flagEntry(id string) api.Flagged {
	return Must(c.person().Flag(c.t.Context(), api.FlagParams{SubjectID: id, Reason: "It is five now."}))
}

func (c clone) toFile(file string, ids ...string) (app.Moved, error) {
	return c.person().MoveToFile(c.t.Context(), app.ToFileParams{IDs: ids, File: file})
}

func (c clone) toStore(ids ...string) (app.Moved, error) {
	return c.person().MoveToStore(c.t.Context(), app.ToStoreParams{IDs: ids})
}

const withRetries = guide + "\n## Retries\n\nThree retries.\n"

func TestAnEntryMovesToAFileWithItsTaskAndComesBack(t *testing.T) {
	c := withGuide(t)
	id := c.addRetries()
	other := c.machine.Write(c.Folder, knowledge.Fields{Title: "Queues", Content: "Two.\n\n# Slow\n\nAt night."})
	task, before := c.flagEntry(id), c.delivered(".")

	moved := Must(c.toFile(api.AutoFile, id, other))
	Equal(t, c.Read("AGENTS.md"), withRetries+"\n## Queues\n\nTwo.\n\n### Slow\n\nAt night.\n")
	Equal(t, []any{moved.VisibleTo, moved.Moved[0].From.Archived}, []any{knowledge.Repository, true})
	Equal(t, []string{moved.Moved[0].To.OpenTaskID(), c.task(task.ID).SubjectID}, []string{task.ID, c.section("Three").ID})
	Equal(t, len(c.list(api.ListEntriesParams{}).Entries), 0)

	Must(api.RestoreEntries.Call(t.Context(), c.person(), api.EntryIDs{IDs: []string{id, other}}))
	Equal(t, []string{c.Read("AGENTS.md"), c.delivered("."), c.task(task.ID).SubjectID}, []string{guide, before, id})
}

func TestASectionMovesToTheStoreWithItsScopeAndTaskAndComesBack(t *testing.T) {
	const file, rule = ".cursor/rules/ts.mdc", "---\nglobs: src/**\nowner: web\n---\nNever use any.\n"
	c := withFiles(t, file, rule)
	id := c.section("Never").ID
	task := c.flagEntry(id)

	moved := Must(c.toStore(id))
	entry := moved.Moved[0].To
	Equal(t, []any{entry.Globs, entry.OpenTaskID(), moved.VisibleTo}, []any{[]string{"src/**"}, task.ID, knowledge.Machine})
	Contains(t, moved.Notes[0], "the key owner")
	Equal(t, c.Git("status", "--short"), "D "+file)

	OK(t, c.restore(id))
	Equal(t, []any{c.Read(file), c.get(entry.ID).Archived, c.task(task.ID).SubjectID}, []any{rule, true, id})
}

func TestUndoingAMoveLeavesWhatHasChangedInTheNewPlace(t *testing.T) {
	c := withGuide(t)
	id, packages := c.addRetries(), c.section("Install").ID
	section, entry := Must(c.toFile("AGENTS.md", id)).Moved[0].To, Must(c.toStore(packages)).Moved[0].To
	Must(c.update(api.UpdateParams{ID: section.ID, Patch: replacing("Three", "Five")}))
	Must(c.update(api.UpdateParams{ID: entry.ID, Patch: replacing("npm", "bun")}))

	notes := Must(api.RestoreEntries.Call(t.Context(), c.person(), api.EntryIDs{IDs: []string{id, packages}})).Notes
	Equal(t, strings.Count(strings.Join(notes, ""), "was left as it is: delete one of the two. It has changed since."), 2)
	Contains(t, c.delivered("."), "entry: Three", "AGENTS.md: Five", "entry: Install with bun", "AGENTS.md: Install with npm")
}

func TestAMoveThatWasCutShortLeavesTheTextTwiceAndCanBeFinished(t *testing.T) {
	c := withGuide(t)
	id, packages := c.addRetries(), c.get(c.section("Install").ID)
	c.Write("AGENTS.md", withRetries)
	takeover := api.Takeover{Section: knowledge.Section{Fields: packages.Fields, Origin: *packages.Origin}}
	Must(api.TakeFromSections.Call(t.Context(), c.person(), api.Takeovers{Sections: []api.Takeover{takeover}}))
	Equal(t, strings.Count(c.machine.Findings(c.Folder), "possible duplicate"), 2)

	Must(c.toFile(api.AutoFile, id))
	Must(c.toStore(packages.ID))
	Equal(t, c.delivered("."), "entry: Install with npm.\nAGENTS.md: Start at `src/a.ts`.\nAGENTS.md: Three retries.")
}

// meddling is an editor in which something happens while its tab is being written.
type meddling struct {
	file      string
	meanwhile func()
}

func (m *meddling) Text(location string) (string, bool) {
	text, err := os.ReadFile(location)
	return string(text), err == nil && location == m.file
}

func (m *meddling) Edit(_ context.Context, location, _, after string, _ bool) error {
	m.meanwhile()
	m.meanwhile = func() {}
	return os.WriteFile(location, []byte(after), 0o600)
}

func TestAnEntryThatChangesDuringItsMoveStaysAndTheFileIsPutBack(t *testing.T) {
	c := withGuide(t)
	id := c.addRetries()
	editor := &meddling{file: c.person().Checkout.File("/AGENTS.md"), meanwhile: func() {
		Must(c.update(api.UpdateParams{ID: id, Patch: replacing("Three", "Five")}))
	}}
	s := c.machine.As(c.Folder, workspace.Options{Buffers: editor})
	_, err := s.MoveToFile(t.Context(), app.ToFileParams{IDs: []string{id}, File: "AGENTS.md"})
	Refused(t, err, knowledge.Conflict, "Nothing was moved")
	Equal(t, []any{c.Read("AGENTS.md"), c.get(id).Content, c.get(id).Archived}, []any{guide, "Five retries.", false})
}

func TestAMoveThatCannotBeMadeChangesNothing(t *testing.T) {
	c := withGuide(t)
	id, packages := c.addRetries(), c.section("Install").ID
	before := c.delivered(".")
	for _, file := range []string{"src/a.ts", "notes.md", ".git/AGENTS.md", "node_modules/a/AGENTS.md", "../AGENTS.md"} {
		_, err := c.toFile(file, id)
		Refused(t, err, knowledge.InvalidArgs)
	}
	_, err := c.toFile("AGENTS.md", id, "nosuchentry")
	Refused(t, err, knowledge.NotFound)

	c.Git("checkout", "-b", "feature")
	_, err = c.toFile("AGENTS.md", id)
	Refused(t, err, knowledge.InvalidArgs, "not on main", "--now")

	OK(t, os.Chmod(c.Path("AGENTS.md"), 0o444))
	_, err = c.toFile("AGENTS.md", id)
	Refused(t, err, knowledge.PermissionDenied, "read-only")
	_, err = c.toStore(packages)
	Refused(t, err, knowledge.PermissionDenied, "read-only")
	Equal(t, []string{c.delivered("."), c.Git("status", "--short")}, []string{before, ""})
}

func TestInATeamAMoveNeedsTheRoleAndKeepsPersonalFilesOut(t *testing.T) {
	team := startTeam(t)
	member := withGuide(t).join(team, "extra")
	viewer := member.cloned().join(team, "viewer")
	id := member.addRetries()
	member.Write("CLAUDE.local.md", "## Mine\n\nA hideaway.\n")
	before := team.State()

	_, err := viewer.toFile("AGENTS.md", id)
	Refused(t, err, knowledge.PermissionDenied, "viewer")
	_, err = viewer.toStore(viewer.section("Install").ID)
	Refused(t, err, knowledge.PermissionDenied, "viewer")
	_, err = member.toFile("CLAUDE.local.md", id)
	Refused(t, err, knowledge.PermissionDenied, "personal file")
	_, err = member.toStore(member.section("hideaway").ID)
	Refused(t, err, knowledge.PermissionDenied, "personal file")
	Equal(t, []string{viewer.Read("AGENTS.md"), team.State()}, []string{guide, before})

	// A teammate who has yet to pull must not archive the entry for being a copy.
	Equal(t, Must(member.toStore(member.section("Install").ID)).VisibleTo, knowledge.Team)
	Contains(t, viewer.machine.Findings(viewer.Folder), "Packages:1 possible duplicate")
}

func TestAFixIsAVersionThatCanBeReverted(t *testing.T) {
	const file, rule = ".cursor/rules/a.mdc", "---\nglobs: src/a.ts\n---\nKeep it small.\n"
	c := withFiles(t, ".gitignore", "CLAUDE.local.md\n", file, rule)
	c.Write("CLAUDE.local.md", guide)
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	Equal(t, len(c.fix(false).Fixes), 2)
	for _, phrase := range []string{"Start at", "small"} {
		Must(c.update(api.UpdateParams{ID: c.section(phrase).ID, RevertTo: new(1)}))
	}
	Equal(t, []string{c.Read("CLAUDE.local.md"), c.Read(file)}, []string{guide, rule})
}

func TestAFixLeavesAConflictAloneAndCopesWithHardLinks(t *testing.T) {
	const inConflict = "## Layout\n\n<<<<<<< HEAD\nBegin at `src/a.ts`.\n=======\nOpen `src/a.ts`.\n>>>>>>> work\n"
	c := withFiles(t, "AGENTS.md", guide, "GEMINI.md", inConflict)
	OK(t, os.Link(c.Path("AGENTS.md"), c.Path("CLAUDE.md")))
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	c.fix(false)
	Equal(t, []string{c.Read("CLAUDE.md"), c.Read("GEMINI.md")}, []string{strings.Replace(guide, "a.ts", "b.ts", 1), inConflict})
}

func TestAFileThatAMoveEmptiesGoesUnlessItIsImportedAndComesBack(t *testing.T) {
	const text = "## One\r\n\r\nFirst.\r\n\r\n## Two\r\n\r\nSecond.\r\n"
	c := withFiles(t, "web/CLAUDE.md", text, "CLAUDE.md", "@AGENTS.md\n", "AGENTS.md", "## Three\n\nThird.\n")
	ids := []string{c.section("First").ID, c.section("Second").ID, c.section("Third").ID}
	Must(c.toStore(ids...))
	Equal(t, strings.Fields(c.Git("status", "--short")), []string{"M", "AGENTS.md", "D", "web/CLAUDE.md"})
	Must(api.RestoreEntries.Call(t.Context(), c.person(), api.EntryIDs{IDs: ids}))
	Equal(t, c.Read("web/CLAUDE.md"), text)

	Must(c.toStore(ids[:2]...))
	OK(t, c.restore(ids[1]))
	Contains(t, c.Read("web/CLAUDE.md"), "## Two\r\n\r\nSecond.")
}

func TestAFixInALinkedDocumentIsRevertedByItsLine(t *testing.T) {
	const linked = "# Design\n\nStart at `src/a.ts`.\n"
	c := withFiles(t, "AGENTS.md", "## Docs\n\nRead [the design](docs/d.md).\n", "docs/d.md", linked)
	_, err := c.person().SectionAt(t.Context(), "docs/d.md", 3)
	Refused(t, err, knowledge.NotFound, "not an instruction file")
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	Equal(t, len(c.fix(false).Fixes), 1)
	Must(c.update(api.UpdateParams{ID: Must(c.person().SectionAt(t.Context(), "docs/d.md", 3)), RevertTo: new(1)}))
	Equal(t, c.Read("docs/d.md"), linked)
}
