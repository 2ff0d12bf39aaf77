package drift_test

import (
	"fmt"
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func TestAFixMendsAllThatItsFindingStandsFor(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	const guide = "Call `%[1]s` first, as in `await %[1]s(year)`. See [how](docs/a.md#%[2]s).\n\n" +
		"```\nsrc/\n├── %[3]s# The till\n└── ledger.ts      # The books\n```\n"
	const rule = "---\npaths:\n  - \"./%s/\"\n---\nKeep views small.\n"
	repo.Write("AGENTS.md", fmt.Sprintf(guide, "loadLedger", "set-up", "till.ts        "))
	repo.Write(".claude/rules/views.md", fmt.Sprintf(rule, "web/ui"))
	repo.Write("src/ledger.ts", "export function loadLedger(year: number) {}\n")
	repo.Write("src/till.ts", "export const till = 1\n")
	repo.Write("web/ui/cart.tsx", "export const cart = 2\n")
	repo.Write("docs/a.md", "# Set up\n\nRun it.\n\n# Use\n\nEnjoy it.\n")
	repo.Commit("Add")
	repo.Write("src/ledger.ts", "export function readLedger(year: number) {}\n")
	repo.Write("docs/a.md", "# Getting started\n\nRun it.\n\n# Use\n\nEnjoy it.\n")
	repo.Git("mv", "src/till.ts", "src/checkout.ts")
	repo.Git("mv", "web/ui", "web/views")
	repo.Commit("Give things better names")

	ready, _ := m.Check(repo).Fixable(false)
	Equal(t, len(ready), 4)
	Equal(t, []any{ready[0].CommitSubject, len(ready[0].CommitDate)}, []any{"Give things better names", len("2006-01-02")})
	_, err := m.In(repo).Pipeline.ApplyFixes(t.Context(), check.PlanFixes(ready))
	OK(t, err)
	Equal(t, repo.Read("AGENTS.md"), fmt.Sprintf(guide, "readLedger", "getting-started", "checkout.ts    "))
	Equal(t, repo.Read(".claude/rules/views.md"), fmt.Sprintf(rule, "web/views"))
}

func TestAPathInAnEntrysDescriptionIsChecked(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("src/till.ts", "export const till = 1\n")
	repo.Commit("Add")
	m.Write(repo, knowledge.Fields{Kind: knowledge.Skill, Title: "Till", Content: "Count twice.", Description: "For src/till.ts"})
	repo.Git("mv", "src/till.ts", "src/pay.ts")
	repo.Commit("Move")
	Equal(t, m.Findings(repo), "Till:1 sure path_moved For src/till.ts => For src/pay.ts\n")
}

func TestEveryPossibleFindingSaysWhy(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("src/till.ts", "export const till = 1\n")
	repo.Write("AGENTS.md", "Read `src/till.ts`.\n\nNever use `src/till.ts`.\n\n<!-- src/till.ts -->\n\nFiles such as `src/till.ts`.\n")
	repo.Commit("Add")
	repo.Git("rm", "src/till.ts")
	var doubts []drift.Doubt
	for _, f := range Must(m.In(repo).Pipeline.Check(t.Context(), check.CheckParams{All: true})).Findings {
		doubts = append(doubts, f.Doubt)
	}
	Equal(t, doubts, []drift.Doubt{"", drift.IsBanned, drift.InComment, drift.IsExample})
}
