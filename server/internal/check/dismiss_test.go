package check_test

import (
	"os"
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

const overdue = "## Mine\n\nHand in my notice by 2020-03-01.\n"

func TestADismissalInAPersonalFileStaysOnThisMachine(t *testing.T) {
	for name, file := range map[string]string{"by name": "CLAUDE.local.md", "ignored": "own/a.md", "imported by one": "notes.md"} {
		t.Run(name, func(t *testing.T) {
			m, repo := sessionkit.New(t), NewRepo(t)
			repo.Write(".gitignore", "own\n")
			repo.Write("CLAUDE.local.md", "@notes.md\n")
			repo.Write(file, overdue)
			params := check.CheckParams{Paths: []string{file}, All: true}
			id := Must(m.In(repo).Pipeline.Check(t.Context(), params)).Findings[0].ID
			before := repo.Git("status", "--porcelain")

			outcome := Must(m.In(repo).Pipeline.Run(t.Context(), check.Request{CheckParams: params, Dismiss: []string{id}}))
			Equal(t, []any{len(outcome.Findings), outcome.MustCommit, repo.Git("status", "--porcelain")}, []any{0, false, before})

			OK(t, os.RemoveAll(m.Home.CacheDir()))
			renamed := NewFolder(t)
			OK(t, os.Remove(renamed.Dir))
			OK(t, os.Rename(repo.Dir, renamed.Dir))
			Equal(t, len(Must(m.Restarted().In(renamed).Pipeline.Check(t.Context(), params)).Findings), 0)
			Equal(t, len(Must(sessionkit.New(t).In(renamed).Pipeline.Check(t.Context(), params)).Findings), 1)
		})
	}
}

func TestACommittedDismissalCountsForAnyFile(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("AGENTS.md", overdue)
	repo.Write("CLAUDE.local.md", overdue)
	params := check.CheckParams{All: true}
	findings := Must(m.In(repo).Pipeline.Check(t.Context(), params)).Findings
	// Version 0.2.0 wrote those of personal files there too.
	repo.Write(checkout.DismissalsFile, `{"file":"CLAUDE.local.md","ref":"2020-03-01","id":"`+findings[1].ID+`"}`+"\n")
	outcome := Must(m.In(repo).Pipeline.Run(t.Context(), check.Request{CheckParams: params, Dismiss: []string{findings[0].ID}}))
	Equal(t, []any{len(outcome.Findings), outcome.MustCommit}, []any{0, true})
	Contains(t, repo.Read(checkout.DismissalsFile), findings[0].ID, findings[1].ID)
}
