package check_test

import (
	"strings"
	"testing"
	"time"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/check"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// staleLibrary has an AGENTS.md that names src/a.ts, which a later commit moved.
func staleLibrary(t *testing.T) Folder {
	library := NewRepo(t)
	library.Write("src/a.ts", "export const a = 1;\n")
	library.Write("AGENTS.md", "## Layout\n\nStart at `src/a.ts`.\n")
	library.Commit("Add")
	library.Git("mv", "src/a.ts", "src/b.ts")
	library.Commit("Move")
	return library
}

func TestASubmodulesFilesAreCheckedAgainstItsOwnHistory(t *testing.T) {
	m, repo, library := sessionkit.New(t), NewRepo(t), staleLibrary(t)
	repo.Write("src/a.ts", "export const unrelated = 1;\n")
	repo.Git("submodule", "add", library.Dir, "lib")
	repo.Git("submodule", "add", library.Dir, "twin")
	repo.Commit("Add")

	s := m.In(repo)
	s.CheckTimeout = time.Hour
	given := Must(s.Context(t.Context(), delivery.ContextParams{Paths: []string{"lib/src/b.ts"}}))
	Contains(t, given.Sections[0].Warnings[0].Message, "In lib: src/a.ts moved to src/b.ts")

	checked := m.Check(repo)
	Equal(t, []int{len(checked.Findings), len(checked.Unchecked), checked.FilesChecked}, []int{2, 0, 2})
	Equal(t, []string{checked.Findings[0].File, checked.Findings[0].MovedTo}, []string{"lib/AGENTS.md", "lib/src/b.ts"})

	request := check.Request{Dismiss: []string{checked.Findings[1].ID}, Fix: true, Agrees: func(...string) bool { return true }}
	Equal(t, len(Must(m.In(repo).Pipeline.Run(t.Context(), request)).Findings), 0)
	Contains(t, repo.Read("lib/AGENTS.md"), "`src/b.ts`")
	Contains(t, repo.Read("twin/AGENTS.md"), "`src/a.ts`")
}

func TestAShallowSubmoduleIsNamedAsUncheckedUnlessItIsExcluded(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Git("submodule", "add", "--depth=1", "file://"+staleLibrary(t).Dir, "lib")
	repo.Commit("Add")
	Contains(t, strings.Join(m.Check(repo).Unchecked, "\n"), "In lib: This is a shallow clone")
	repo.Write(".freshet/config.json", `{"exclude": ["lib"]}`)
	Equal(t, m.Check(repo).Unchecked, []string{})
}

func TestRulesThatASubmoduleSuppliesAreCheckedAgainstTheRepositoryTheyGovern(t *testing.T) {
	m, repo, rules := sessionkit.New(t), staleLibrary(t), NewRepo(t)
	rules.Write("start.md", "Start at `src/a.ts`.\n")
	rules.Commit("Add")
	repo.Git("submodule", "add", rules.Dir, ".claude/rules")
	Contains(t, m.Findings(repo), ".claude/rules/start.md:1 sure path_moved src/a.ts => src/b.ts")
	Equal(t, len(Must(m.In(repo).Pipeline.Check(t.Context(), check.CheckParams{Staged: true})).Findings), 1)
	repo.Commit("Add rules")
	Equal(t, len(Must(m.In(repo).Pipeline.Check(t.Context(), check.CheckParams{Since: "HEAD"})).Findings), 0)
}

func TestAChangeThatMovesASubmoduleIsCheckedThere(t *testing.T) {
	m, repo, library := sessionkit.New(t), NewRepo(t), staleLibrary(t)
	library.Write("src/k.ts", "export const k = 1;\n")
	library.Write("CLAUDE.md", "Keys are in `src/k.ts`.\n")
	library.Commit("Add keys")
	library.Git("mv", "src/k.ts", "src/keys.ts")
	library.Commit("Move keys")
	repo.Git("submodule", "add", library.Dir, "lib")
	repo.Git("-C", "lib", "checkout", "HEAD~1")
	repo.Commit("Add")
	found := func(params check.CheckParams) string {
		checked := Must(m.In(repo).Pipeline.Check(t.Context(), params))
		for _, f := range checked.Findings {
			checked.Unchecked = append(checked.Unchecked, f.File+" "+f.Ref)
		}
		return strings.Join(checked.Unchecked, "\n")
	}
	staged, last := check.CheckParams{Staged: true}, check.CheckParams{Since: "HEAD~1"}
	Equal(t, found(check.CheckParams{Since: "HEAD"}), "")
	repo.Git("-C", "lib", "checkout", "-")
	Equal(t, found(staged), "")
	repo.Git("add", "lib")
	Equal(t, found(staged), "lib/CLAUDE.md src/k.ts")
	repo.Commit("Bump")
	Equal(t, found(last), "lib/CLAUDE.md src/k.ts")
	repo.Git("-C", "lib", "checkout", "HEAD~1")
	Contains(t, found(last), "In lib: The commit that the change moves it to is not checked out")
}
