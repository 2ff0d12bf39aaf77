package check_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
	"freshet/server/internal/testkit/teamkit"
)

// flagAndFix runs both on as many stale entries as stale files, and counts the requests that they make of a team's server.
func flagAndFix(t *testing.T, stale int) int32 {
	ctx, team := t.Context(), teamkit.Start(t, NewDatabase(t), 0).NewTeam(knowledge.Memory)
	var requests atomic.Int32
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			requests.Add(1)
		}
		team.Routes.ServeHTTP(w, r)
	}))
	defer tap.Close()
	repo, machine := NewRepo(t), sessionkit.New(t)
	repo.Write("src/old.ts", "export {}\n")
	for i := range stale {
		repo.Write(fmt.Sprintf("app%d/AGENTS.md", i), fmt.Sprintf("## Part %d\n\nRead `src/old.ts` for app %[1]d.\n", i))
	}
	repo.Commit("Add")
	Must(machine.In(repo).Workspace.Join(ctx, workspace.JoinParams{URL: tap.URL, Token: team.Tokens["member"]}))
	for i := range stale {
		topic := []string{"refunds and invoices", "tide tables", "harbour time zones", "customer sessions"}[i]
		machine.Write(repo, knowledge.Fields{Title: topic, Content: "`src/old.ts` has " + topic})
	}
	repo.Git("mv", "src/old.ts", "src/new.ts")
	repo.Commit("Rename")

	requests.Store(0)
	flagged := Must(machine.In(repo).Pipeline.Run(ctx, check.Request{Flag: true, Now: true}))
	Equal(t, len(flagged.Refreshes), 2*stale)
	fixed := Must(machine.In(repo).Pipeline.Run(ctx, check.Request{Fix: true, Now: true, Agrees: func(...string) bool { return true }}))
	Equal(t, []int{len(fixed.Fixes), len(fixed.Findings)}, []int{2 * stale, 0})
	// Only the task that the team began with is still open.
	Equal(t, Must(api.ListRefreshes.Call(ctx, team.Client("member"), api.ListRefreshesParams{})).Total, 1)
	return requests.Load()
}

func TestFlagAndFixMakeNoRequestForEachEntry(t *testing.T) {
	Equal(t, flagAndFix(t, 4), flagAndFix(t, 1))
}
