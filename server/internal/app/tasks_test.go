package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestARepairWritesTheFileAndItsRevertReopensTheTask(t *testing.T) {
	c := withGuide(t)
	task := c.flag()
	Contains(t, c.delivered("."), "Install with npm. ! ", "We use pnpm.")
	Equal(t, []any{c.flag().AlreadyPending, c.flag().ID}, []any{true, task.ID})

	brief := c.claim(task.ID)
	Equal(t, []string{brief.Subject.Source, brief.Subject.Body}, []string{"file", "Install with npm."})
	Contains(t, brief.AIInstructions, "edits the file", "no reason to delete either")
	written := Must(c.repair(brief))
	Equal(t, []any{c.Read("AGENTS.md"), written.RefreshResolved, c.task(task.ID).Status}, []any{mended, true, knowledge.Applied})
	Equal(t, strings.Contains(c.delivered("."), " ! "), false)

	Must(c.update(api.UpdateParams{ID: written.ID, RevertTo: new(written.Version - 1)}))
	Equal(t, []any{c.Read("AGENTS.md"), c.task(task.ID).Status}, []any{guide, knowledge.Pending})
}

func TestSomebodyElsesClaimStopsARepairBeforeTheFileIsWritten(t *testing.T) {
	c := withGuide(t)
	brief := c.claim(c.flag().ID)
	unclaimed := api.Precondition{RefreshID: brief.ID}
	_, err := c.update(api.UpdateParams{ID: brief.Subject.ID, Patch: replacing("npm", "bun"), Precondition: unclaimed})
	Refused(t, err, knowledge.Claimed)
	Refused(t, c.remove(brief.Subject.ID, unclaimed), knowledge.Claimed)
	Refused(t, c.remove(c.section("Start at").ID, unclaimed), knowledge.InvalidArgs, "check both ids")
	Equal(t, c.Read("AGENTS.md"), guide)
}

func TestATaskIsAppliedByHandOnlyOnceTheTextHasChanged(t *testing.T) {
	c := withGuide(t)
	task := c.flag()
	c.Write("AGENTS.md", strings.Replace(guide, "npm", "yarn", 1))
	brief := c.claim(task.ID)
	Equal(t, brief.EditedSinceFlagged, true)
	Refused(t, c.resolve(brief, knowledge.Applied), knowledge.Conflict, "the text that you claimed")
	c.Write("AGENTS.md", guide)
	Refused(t, c.resolve(brief, knowledge.Applied), knowledge.Conflict, "the text that was flagged")
	c.Write("AGENTS.md", mended)
	OK(t, c.resolve(brief, knowledge.Applied))
}

func TestARemovalCountsOnlyIfTheSectionWasThereAtTheClaim(t *testing.T) {
	const without = "# Guide\n\n## Layout\n\nStart at `src/a.ts`.\n"
	c := withGuide(t)
	task := c.flag()
	c.Write("AGENTS.md", without)
	Equal(t, []any{c.task(task.ID).Missing, c.task(task.ID).Status}, []any{true, knowledge.Pending})
	brief := c.claim(task.ID)
	Refused(t, c.resolve(brief, knowledge.Applied), knowledge.Conflict, "lacks the section")
	OK(t, c.resolve(brief, knowledge.Pending))

	c.Write("AGENTS.md", guide)
	brief = c.claim(task.ID)
	c.Write("AGENTS.md", without)
	OK(t, c.resolve(brief, knowledge.Applied))
}

func TestATaskFollowsARenamedHeadingAndAMovedFile(t *testing.T) {
	c := withGuide(t)
	task := c.flag()
	c.Git("mv", "AGENTS.md", "CLAUDE.md")
	c.Commit("Rename the file")
	c.Write("CLAUDE.md", "Read this first.\n\n"+strings.Replace(guide, "Packages", "Installing", 1))
	now := c.task(task.ID)
	Equal(t, []any{now.File, now.Line, now.SubjectID}, []any{"CLAUDE.md", 5, c.section("Install").ID})
	Equal(t, now.Section.File, "/AGENTS.md")
	again := Must(c.assistant().Flag(t.Context(), api.FlagParams{File: "CLAUDE.md", Line: 7, Reason: "Still stale."}))
	Equal(t, again.ID, task.ID)
	Must(c.repair(c.claim(task.ID)))
	Contains(t, c.Read("CLAUDE.md"), "## Installing\n\nInstall with pnpm.")
}

func TestATaskStaysWithItsTextAmongNamesakes(t *testing.T) {
	c := withFiles(t, "AGENTS.md", "## Tip\n\nUse npm.\n")
	flagLine := func(line int) string {
		return Must(c.assistant().Flag(t.Context(), api.FlagParams{File: "AGENTS.md", Line: line, Reason: "Stale."})).ID
	}
	first := flagLine(3)
	c.Write("AGENTS.md", "## Tip\n\nWrite a test first.\n\n## Tip\n\nUse npm.\n")
	second := flagLine(3)
	Equal(t, []any{first == second, c.task(first).Line, c.task(second).Line}, []any{false, 5, 1})
	Must(c.repair(c.claim(first)))
	Equal(t, c.Read("AGENTS.md"), "## Tip\n\nWrite a test first.\n\n## Tip\n\nUse pnpm.\n")
	Equal(t, c.task(second).Status, knowledge.Pending)
}

func TestABranchWithoutTheRepairIsWarnedAndAPersonCanReopenIt(t *testing.T) {
	c := withGuide(t)
	c.Git("checkout", "-b", "mend")
	task := c.flag()
	Must(c.repair(c.claim(task.ID)))
	c.Commit("Use pnpm")
	c.Git("checkout", "main")
	Contains(t, c.delivered("."), `Install with npm. ! This text was repaired on branch "mend"`)
	Equal(t, []any{c.flag().ID, c.flag().Status}, []any{task.ID, knowledge.Applied})

	_, err := api.ReopenRefresh.Call(t.Context(), c.assistant(), api.ReopenParams{RefreshID: task.ID})
	Refused(t, err, knowledge.PermissionDenied)
	Equal(t, Must(api.ReopenRefresh.Call(t.Context(), c.person(), api.ReopenParams{RefreshID: task.ID})).Status, knowledge.Pending)
}

func TestARejectionSettlesItsFindingsWhileTheTextStands(t *testing.T) {
	c := withGuide(t)
	c.Git("rm", "src/a.ts")
	c.Commit("Remove")
	flag := api.FlagParams{File: "AGENTS.md", Line: 9, Reason: "src/a.ts is gone."}
	task := Must(c.assistant().Flag(t.Context(), flag))
	OK(t, c.resolve(c.claim(task.ID), knowledge.Rejected))
	Equal(t, []any{c.machine.Findings(c.Folder), strings.Contains(c.delivered("."), " ! ")}, []any{"", false})
	Equal(t, Must(c.assistant().Flag(t.Context(), flag)).Status, knowledge.Pending)

	c.Write("AGENTS.md", strings.Replace(guide, "Start at", "Always start at", 1))
	Equal(t, c.machine.Findings(c.Folder), "AGENTS.md:9 sure path_deleted src/a.ts\n")
}

func TestAFlagThatNamesNoSectionSaysWhatToDo(t *testing.T) {
	c := withFiles(t, "AGENTS.md", guide, "shop.go", "package shop\n", "vendor/notes.md", "Theirs.\n",
		".freshet/config.json", `{"exclude": ["vendor"]}`)
	for phrase, flag := range map[string]api.FlagParams{
		"ends at line 9":          {File: "AGENTS.md", Line: 40},
		"Layout":                  {File: "AGENTS.md", Heading: "Nothing"},
		"has no file":             {File: "NONE.md", Line: 1},
		"not an instruction file": {File: "shop.go", Line: 1},
		"vendor/notes.md is not":  {File: "vendor/notes.md", Line: 1},
		"No section":              {SubjectID: "i00000000000"},
	} {
		flag.Reason = "Stale."
		_, err := c.assistant().Flag(t.Context(), flag)
		Contains(t, fmt.Sprint(err), phrase)
	}
}

func TestAnExportCarriesTasksOnSectionsWithoutTheirText(t *testing.T) {
	ctx, c := t.Context(), withGuide(t)
	task, backup := c.flag(), filepath.Join(t.TempDir(), "backup.jsonl")
	Must(c.person().ExportBackup(ctx, backup))
	exported := string(Must(os.ReadFile(backup)))
	Equal(t, strings.Contains(exported, "Install with"), false)

	Must(c.person().Workspace.Init(ctx, workspace.InitParams{New: true}))
	var batch exchange.Batch
	OK(t, batch.AddJSONLines("backup", strings.NewReader(exported)))
	for _, added := range []int{1, 0} {
		Equal(t, Must(c.person().ImportExport(ctx, batch, false, func(int) {})).SectionTasks, added)
	}
	Equal(t, c.task(task.ID), task.Refresh)
}

func TestATaskFollowsASectionWhoseHeadingAndTextBothChanged(t *testing.T) {
	const text = "## Packages\n\nInstall the packages of every app with npm, from the root of the repository.\n\n## Layout\n\nFlat.\n"
	c := withFiles(t, "AGENTS.md", text)
	brief := c.claim(c.flag().ID)
	Equal(t, brief.Subject.Version, 1)
	c.Write("AGENTS.md", "## Tests\n\nEach bug fix comes with one.\n\n## Layout\n\nFlat.\n")
	Equal(t, c.task(brief.ID).Missing, true)

	c.Write("AGENTS.md", strings.NewReplacer("Packages", "Installing", "npm", "pnpm").Replace(text))
	Equal(t, []any{c.task(brief.ID).SubjectTitle, c.task(brief.ID).EditedSinceFlagged}, []any{"Installing", true})
	OK(t, c.resolve(brief, knowledge.Applied))
	_, err := api.ClaimRefresh.Call(t.Context(), c.assistant(), api.ClaimParams{RefreshID: brief.ID})
	Refused(t, err, knowledge.Conflict, `on branch "main"`, "refresh reopen "+brief.ID)
}
