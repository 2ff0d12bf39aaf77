package app_test

import (
	"fmt"
	"strings"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

func startTeam(t *testing.T) *teamkit.Team {
	team := teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	Must(api.DeleteEntries.Call(t.Context(), team.Client("owner"), api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{team.Entry}}}))
	return team
}

func (c clone) join(team *teamkit.Team, as string) clone {
	Must(c.person().Workspace.Join(c.t.Context(), workspace.JoinParams{URL: team.URL, Token: team.Tokens[as], Push: as == "member"}))
	return c
}

// cloned is the same repository on a teammate's machine.
func (c clone) cloned() clone {
	teammate := clone{Folder: NewFolder(c.t), t: c.t, machine: sessionkit.New(c.t)}
	teammate.Git("clone", c.Dir, ".")
	return teammate
}

func TestATeammateIsWarnedOfARepairUntilTheyPull(t *testing.T) {
	team := startTeam(t)
	mine := withGuide(t).join(team, "extra")
	theirs := mine.cloned().join(team, "viewer")
	task := theirs.flag()
	Contains(t, mine.delivered("."), "We use pnpm.")

	mine.Git("checkout", "-b", "mend")
	Must(mine.repair(mine.claim(task.ID)))
	mine.Git("commit", "-am", "Use pnpm")
	Contains(t, theirs.delivered("."), `Install with npm. ! This text was repaired on branch "mend"`)
	theirs.Git("pull", "origin", "mend")
	Equal(t, theirs.delivered("."), "AGENTS.md: Install with pnpm.\nAGENTS.md: Start at `src/a.ts`.")
	Equal(t, strings.Contains(team.State(), "Install with"), false)
}

func TestAViewersRepairIsRefusedBeforeTheFileIsWritten(t *testing.T) {
	c := withGuide(t).join(startTeam(t), "viewer")
	task := c.flag()
	_, err := c.update(api.UpdateParams{
		ID: task.SubjectID, Patch: replacing("npm", "pnpm"), Precondition: api.Precondition{RefreshID: task.ID},
	})
	Refused(t, err, knowledge.PermissionDenied)
	Equal(t, c.Read("AGENTS.md"), guide)
}

func TestACallerWithNoCheckoutCanReadFlagAndRejectAndNoMore(t *testing.T) {
	ctx, team := t.Context(), startTeam(t)
	task, remote := withGuide(t).join(team, "extra").flag(), team.Client("admin")
	read := Must(api.GetRefresh.Call(ctx, remote, api.GetRefreshParams{RefreshID: task.ID}))
	Equal(t, []string{read.File, read.SubjectTitle}, []string{"AGENTS.md", "Packages"})
	Equal(t, Must(api.RequestRefresh.Call(ctx, remote, api.FlagParams{SubjectID: task.SubjectID, Reason: "Agreed."})).ID, task.ID)

	_, err := api.ClaimRefresh.Call(ctx, remote, api.ClaimParams{RefreshID: task.ID})
	Contains(t, fmt.Sprint(err), "takes a checkout")
	_, err = api.ResolveRefresh.Call(ctx, remote, api.ResolveParams{RefreshID: task.ID, Status: knowledge.Applied})
	Contains(t, fmt.Sprint(err), "takes a checkout")
	Must(api.ResolveRefresh.Call(ctx, remote, api.ResolveParams{RefreshID: task.ID, Status: knowledge.Rejected}))
}

func TestNothingOfAPersonalFileReachesATeam(t *testing.T) {
	ctx, team := t.Context(), startTeam(t)
	c := withFiles(t, ".gitignore", "mine/\n", "AGENTS.md", guide)
	personal := []string{"CLAUDE.local.md", "notes/own.md", "mine/AGENTS.md", "mine/page.md"}
	for _, file := range personal {
		c.Write(file, "## Hideaway\n\nSee `src/a.ts`, and @notes/own.md too.\n")
	}
	c.Git("rm", "src/a.ts")
	c.Git("commit", "-m", "Remove")
	Must(c.assistant().Flag(ctx, api.FlagParams{File: "CLAUDE.local.md", Line: 1, Reason: "Flagged before joining."}))
	shared := c.flag()

	c.join(team, "member")
	for _, file := range personal {
		_, err := c.assistant().Flag(ctx, api.FlagParams{File: knowledge.Path(file), Line: 1, Reason: "Stale."})
		Refused(t, err, knowledge.PermissionDenied, "personal file")
	}
	Equal(t, len(Must(c.person().Pipeline.Run(ctx, check.Request{Flag: true})).Refreshes), 1)
	Contains(t, c.delivered("."), "CLAUDE.local.md: See")
	Contains(t, team.State(), shared.ID)
	for _, word := range append(personal, "Hideaway", "before joining") {
		Equal(t, strings.Contains(team.State(), word), false)
	}
}
