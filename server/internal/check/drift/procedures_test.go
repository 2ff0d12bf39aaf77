package drift_test

import (
	"strings"
	"testing"

	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func TestALongProcedureThatNamesNoPathMayBeAnyProjects(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	const call = "Call `makeToken`, and then `npm run seed`.\n"
	advice := strings.Repeat("Think it over.\n", 40)
	repo.Write("package.json", `{"scripts": {"seed": "x"}}`)
	repo.Write("src/auth.ts", "export function makeToken() {}\n")
	repo.Write(".claude/commands/general.md", call+advice)
	repo.Write(".claude/commands/ours.md", call+advice+"It is in `src/auth.ts`.\n")
	repo.Write(".claude/commands/short.md", call)
	repo.Commit("Add")
	repo.Write("package.json", `{}`)
	repo.Write("src/auth.ts", "export {};\n")
	repo.Commit("Remove")
	Equal(t, m.Findings(repo), `.claude/commands/general.md:1 possible symbol_missing makeToken
.claude/commands/general.md:1 sure command_missing npm run seed
.claude/commands/ours.md:1 sure symbol_missing makeToken
.claude/commands/ours.md:1 sure command_missing npm run seed
.claude/commands/short.md:1 sure symbol_missing makeToken
.claude/commands/short.md:1 sure command_missing npm run seed
`)
}
