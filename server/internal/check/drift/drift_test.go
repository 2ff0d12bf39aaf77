package drift_test

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// Each archive in testdata is an invented repository, played in order. A file named "git" holds git commands,
// "commit" commits, "date" dates the next commits, and "want" lists every finding at that point, with its replacement if it has one.
func TestFindings(t *testing.T) {
	for _, file := range Must(filepath.Glob("testdata/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			m, repo := sessionkit.New(t), NewRepo(t)
			m.Home.Now = NewClock().Now
			for _, step := range Must(txtar.ParseFile(file)).Files {
				switch text := string(step.Data); step.Name {
				case "commit":
					repo.Commit("Change")
				case "date":
					t.Setenv("GIT_COMMITTER_DATE", strings.TrimSpace(text)+"T12:00:00Z")
				case "git":
					for line := range strings.Lines(text) {
						words := strings.Fields(line)
						if words[0] == "mv" {
							repo.Sub(filepath.Dir(words[2]))
						}
						repo.Git(words...)
					}
				case "want":
					Equal(t, m.Findings(repo), text)
				default:
					// Git pairs files by content, so an empty one is given some of its own.
					repo.Write(step.Name, cmp.Or(text, strings.Repeat(knowledge.Digest(step.Name)+"\n", 9)))
				}
			}
		})
	}
}

func TestAnEntrysScopeCanEmpty(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("web/a.vue", "one\n")
	repo.Write("api/v1/b.go", "two\n")
	repo.Commit("Add")
	m.Write(repo, knowledge.Fields{Title: "Node", Content: "1", NodePath: "api/v1"})
	m.Write(repo, knowledge.Fields{Title: "Glob", Content: "2", Globs: []string{"**/*.vue"}})
	m.Write(repo, knowledge.Fields{Title: "Moved glob", Content: "3", Globs: []string{"api/v1/*.go"}})
	m.Write(repo, knowledge.Fields{Title: "Narrower", Content: "4", Globs: []string{"**/*.vue", "**/*.go"}})
	m.Write(repo, knowledge.Fields{Title: "Planned", Content: "5", NodePath: "mobile", Globs: []string{"**/*.swift"}})
	repo.Git("rm", "web/a.vue")
	repo.Git("mv", "api/v1", "api/v2")
	repo.Commit("Change")
	Equal(t, m.Findings(repo), `Glob:1 sure scope_empty **/*.vue
Moved glob:1 sure scope_empty api/v1/*.go => api/v2/*.go
Narrower:1 possible scope_empty **/*.vue
Node:1 sure scope_empty /api/v1 => /api/v2
`)
	checked := m.Check(repo)
	ready, _ := checked.Fixable(false)
	_, err := m.In(repo).Pipeline.ApplyFixes(t.Context(), check.PlanFixes(ready))
	OK(t, err)
	repo.Write("new.vue", "not even staged\n")
	Equal(t, m.Findings(repo), "")
}

func TestAScopeThatCanNeverApplyIsPointedOut(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("src/a.ts", "one\n")
	repo.Commit("Add")
	absolute := m.Write(repo, knowledge.Fields{Title: "Absolute", Content: "1", NodePath: knowledge.Path(repo.Path("src"))})
	Contains(t, m.Warnings(repo, absolute), "should be /src.")
	m.Write(repo, knowledge.Fields{Title: "Unanchored", Content: "2", Globs: []string{"*.ts"}})
	Contains(t, m.Findings(repo), "Unanchored:1 possible scope_empty *.ts\n")
}

func TestAnEntrysSymbolIsJudgedFromWhenItFirstNamedIt(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write("cart.ts", "function computeTotal() {}\n")
	repo.Commit("Add")
	id := m.Write(repo, knowledge.Fields{Title: "Before", Content: "Call `computeTotal`."})
	repo.Write("cart.ts", "function sum() {}\n")
	repo.Commit("Rename")
	Must(api.UpdateEntry.Call(t.Context(), m.In(repo), api.UpdateParams{ID: id, Patch: knowledge.Patch{Description: new("Edited later")}}))
	m.Write(repo, knowledge.Fields{Title: "After", Content: "Some library that we do not vendor also exports its own `computeTotal`."})
	Equal(t, m.Findings(repo), "Before:1 sure symbol_missing computeTotal\n")
}

func TestDuplicatesNeedOverlappingScopes(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	const text = "Every price is stored as whole cents, and is formatted only at the edge of the system."
	first := m.Write(repo, knowledge.Fields{Title: "A", NodePath: "shop", Content: text})
	m.Write(repo, knowledge.Fields{Title: "B", NodePath: "shop/cart", Content: strings.Replace(text, "Every price is", "Prices are", 1)})
	m.Write(repo, knowledge.Fields{Title: "Elsewhere", NodePath: "blog", Content: text})
	m.Write(repo, knowledge.Fields{
		Title: "Different", NodePath: "shop", Content: "Every order is stored in the ledger, and is shipped within a day.",
	})
	Equal(t, m.Findings(repo), "B:1 sure duplicate "+first+"\n")
}

func TestOppositeRulesAreNotDuplicates(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	const reason = " to install the packages of this project, since the lock file depends on it."
	first := m.Write(repo, knowledge.Fields{Title: "A", Content: "Always use npm, never pnpm," + reason})
	m.Write(repo, knowledge.Fields{Title: "Opposite", Content: "Always use pnpm, never npm," + reason})
	m.Write(repo, knowledge.Fields{Title: "Same", Content: "Use npm, never pnpm," + reason})
	Equal(t, m.Findings(repo), "Same:1 sure duplicate "+first+"\n")
}
