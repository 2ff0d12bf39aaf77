package app_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

// upgraded is a checkout and its data folder as release 0.2.0 left them. The archive is never changed. Each import in it has
// its state for a title, "Followed" being one whose section has changed since. Two flags wait in the queue for team.db's server.
func upgraded(t *testing.T) (c clone, kept Folder, ids map[string]string) {
	archive := Must(zip.OpenReader("testdata/0.2.0.zip"))
	defer func() { OK(t, archive.Close()) }()
	c, kept = clone{Folder: NewFolder(t), t: t, machine: sessionkit.New(t)}, NewFolder(t)
	OK(t, os.CopyFS(kept.Dir, archive))
	OK(t, os.CopyFS(c.Dir, os.DirFS(kept.Path("repo"))))
	OK(t, os.CopyFS(c.machine.Home.Dir(), os.DirFS(kept.Path("data"))))
	// That release named a worktree's saved edits after its location.
	edits := Must(filepath.Glob(filepath.Join(c.machine.Home.Dir(), "edits", "[0-9a-f]*")))[0]
	OK(t, os.Rename(edits, filepath.Join(filepath.Dir(edits), knowledge.Digest(c.person().Checkout.Root))))
	ids = map[string]string{}
	for _, entry := range append(c.list(api.ListEntriesParams{}).Entries, c.list(api.ListEntriesParams{Archived: true}).Entries...) {
		ids[entry.Title] = entry.ID
	}
	return c, kept, ids
}

func TestImportsInEveryStateOpenWholeAsOrdinaryEntries(t *testing.T) {
	c, kept, _ := upgraded(t)
	backup := kept.Path("again.jsonl")
	Must(c.person().ExportBackup(t.Context(), backup))
	Equal(t, kept.Read("again.jsonl"), kept.Read("export.jsonl"))
	Contains(t, c.delivered("."),
		"entry: Sessions live in Postgres.", "entry: The cron job runs at night.", "entry: Refunds are coming.", "entry: Install with npm.",
		"AGENTS.md: Sessions live in Redis.", "AGENTS.md: Deploy on Tuesdays.", "AGENTS.md: Logs are kept a week.",
		"AGENTS.md: Ports start at 8000.", "AGENTS.md: Install with pnpm.")
}

func TestAFixClearsTheUneditedImportsAndKeepsTheirTasksAndDismissals(t *testing.T) {
	c, _, ids := upgraded(t)
	task := c.get(ids["Unedited"]).OpenTaskID()
	Equal(t, len(c.fix(false).Findings), 0)
	var left []string
	for _, entry := range c.list(api.ListEntriesParams{}).Entries {
		left = append(left, entry.Title)
	}
	Equal(t, left, []string{"Edited", "Detached", "Orphaned", "Not yet"})
	Equal(t, c.task(task).SubjectID, c.section("kept in cents").ID)
	Equal(t, strings.Count(c.machine.Findings(c.Folder), "\n"), 2)
	Contains(t, c.machine.Findings(c.Folder), "Edited:1 possible duplicate", "Detached:1 possible duplicate")
}

func TestTheEditsThatAnEarlierReleaseSavedCanBeUndone(t *testing.T) {
	c, _, _ := upgraded(t)
	OK(t, c.restore(c.list(api.ListEntriesParams{Archived: true}).Sections[0].ID))
	for _, phrase := range []string{"metres", "three queues"} {
		Must(c.update(api.UpdateParams{ID: c.section(phrase).ID, RevertTo: new(1)}))
	}
	Equal(t, c.Git("diff", "--stat", "-G."), "")
}

func TestTheFlagsThatAnEarlierReleaseQueuedReachItsTeam(t *testing.T) {
	c, kept, ids := upgraded(t)
	server := teamkit.Start(t, kept.Path("team.db"), 0)
	Must(c.person().Workspace.Join(t.Context(), workspace.JoinParams{URL: server.URL, Token: kept.Read("team-token.txt")}))
	Equal(t, Must(c.person().Workspace.TeamStatus(t.Context(), api.NoParams{})).Queued, 0)
	Contains(t, c.get(ids["Followed"]).Warnings[0].Message, "Queued on an import.")
	Contains(t, c.section("metres").Warnings[0].Message, "Queued on a section.")
}
