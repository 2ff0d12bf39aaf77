package check_test

import (
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// staleRepo has a finding for each way in which git is asked.
func staleRepo(t *testing.T) (repo Folder, findings string) {
	repo = NewRepo(t)
	repo.Write("src/ışık.ts", strings.Repeat("export const light = 1;\n", 20))
	repo.Write("src/old.ts", "function computeTotal() {}\n")
	repo.Write("package.json", `{"scripts": {"lint": "x", "test": "y"}}`)
	repo.Write("AGENTS.md", "See `src/ışık.ts`.\n\nRead `src/old.ts`.\n\nRun `npm run lint`.\n\nCall `computeTotal`.\n")
	repo.Commit("Add")
	repo.Git("rm", "src/ışık.ts", "src/old.ts")
	repo.Write("src/light.ts", strings.Repeat("export const light = 1;\n", 21))
	repo.Write("package.json", `{"scripts": {"test": "y"}}`)
	repo.Commit("Değiştir")
	return repo, `AGENTS.md:1 sure path_moved src/ışık.ts => src/light.ts
AGENTS.md:3 sure path_deleted src/old.ts
AGENTS.md:5 sure command_missing npm run lint
AGENTS.md:7 sure symbol_missing computeTotal
`
}

func TestTheUsersGitSettingsChangeNoResult(t *testing.T) {
	repo, want := staleRepo(t)
	for _, setting := range []string{
		"submodule.recurse=true", "blame.ignoreRevsFile=missing", "diff.orderFile=missing", "i18n.logOutputEncoding=UTF-16",
		"diff.renames=false", "color.ui=always", "grep.patternType=perl", "log.showRoot=false", "status.showUntrackedFiles=no",
		"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=1", "GIT_NOGLOB_PATHSPECS=1", "GIT_ICASE_PATHSPECS=1",
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			if strings.HasPrefix(name, "GIT_") {
				t.Setenv(name, value)
			} else {
				NewFolder(t).Git("config", "--global", name, value)
			}
			m := sessionkit.New(t)
			Equal(t, []any{m.Findings(repo), m.Check(repo).Unchecked}, []any{want, []string{}})
		})
	}
}

func TestOneUnreadableBlobLeavesOnlyItsOwnFindingUnchecked(t *testing.T) {
	repo, want := staleRepo(t)
	blob := repo.Git("rev-parse", "HEAD^:package.json")
	object := repo.Path(".git/objects/" + blob[:2] + "/" + blob[2:])
	OK(t, os.Rename(object, object+".away"))
	m := sessionkit.New(t)
	Contains(t, m.Findings(repo), "sure path_moved", "sure path_deleted")
	Equal(t, strings.Contains(m.Findings(repo), "command_missing"), false)
	Contains(t, strings.Join(m.Check(repo).Unchecked, " "), "git failed")

	OK(t, os.Rename(object+".away", object))
	Equal(t, m.Findings(repo), want)
}

func TestAnUnreadableBlobOfAnotherFileDoesNotHideWhereAFolderWent(t *testing.T) {
	repo := NewRepo(t)
	text := strings.Repeat("export const line = 1;\n", 20)
	repo.Write("src/old/a.ts", text)
	repo.Write("large.json", strings.Repeat("[1, 2, 3, 4, 5, 6, 7]\n", 20))
	repo.Write("AGENTS.md", "See `src/old/`.\n")
	repo.Commit("Add")
	blob := repo.Git("rev-parse", "HEAD:large.json")
	repo.Git("rm", "-r", "src", "large.json")
	repo.Write("lib/a.ts", text+"// more\n")
	repo.Commit("Move")
	OK(t, os.Remove(repo.Path(".git/objects/"+blob[:2]+"/"+blob[2:])))
	Equal(t, sessionkit.New(t).Findings(repo), "AGENTS.md:1 sure path_moved src/old/ => lib/\n")
}

func TestWarningsReturnAfterGitHasFailedOnce(t *testing.T) {
	m, repo, id, _ := movedRepo(t)
	m = m.Restarted()
	mend := BreakGit(t, "-c")
	Equal(t, Must(api.GetEntry.Call(t.Context(), m.In(repo), api.GetEntryParams{ID: id})).ReferencesChecked, false)
	mend()
	Contains(t, m.Warnings(repo, id), "moved to src/b.ts")
}

func TestAPanicInACheckIsLoggedAndCostsOnlyTheWarnings(t *testing.T) {
	m, repo, id, _ := movedRepo(t)
	var log strings.Builder
	m.Home.Log = slog.New(slog.NewTextHandler(&log, nil))
	checkers := drift.Checkers
	defer func() { drift.Checkers = checkers }()
	drift.Checkers = []drift.Checker{{Check: func(*drift.Pass) { panic("a bug") }}}
	entry := Must(api.GetEntry.Call(t.Context(), m.In(repo), api.GetEntryParams{ID: id}))
	Equal(t, []any{entry.Title, entry.ReferencesChecked}, []any{"Auth", false})
	Contains(t, log.String(), "a bug", "git_test.go")
}

func TestAWarmReadOfUnchangedFilesRunsNoGit(t *testing.T) {
	repo, _ := staleRepo(t)
	repo.Write("package.json", `{"dependencies": {"@acme.dev/sdk": "1", "zod": "4"}}`)
	repo.Write("CLAUDE.md", "Import from the `sdk`, and validate with `zod`.\n")
	repo.Commit("Depend")
	m := sessionkit.New(t)
	read := func() []api.Candidate {
		return Must(api.GatherContext.Call(t.Context(), m.In(repo), api.GatherParams{})).Sections
	}
	m.Check(repo)
	first := read()
	asked := NewFolder(t)
	asked.Write("log", "")
	InterceptGit(t, "-z", `echo "$*" >> '`+asked.Path("log")+`'`)
	Equal(t, []any{read(), len(first[0].Warnings), asked.Read("log")}, []any{first, 4, ""})
}

func TestAReadWarnsOfAnUncommittedRenameAndRunsNoGitForOtherEdits(t *testing.T) {
	m, repo, asked := sessionkit.New(t), NewRepo(t), NewFolder(t)
	repo.Write("a.ts", "export function loadUserCart() {}\n")
	repo.Write("AGENTS.md", "## Cart\n\nCall `loadUserCart` first.\n")
	repo.Commit("Add")
	warnings := func() []knowledge.Warning {
		s := m.In(repo)
		s.CheckTimeout = time.Hour
		return Must(api.GatherContext.Call(t.Context(), s, api.GatherParams{})).Sections[0].Warnings
	}
	Equal(t, len(warnings())+len(warnings()), 0)

	asked.Write("log", "")
	InterceptGit(t, "-z", `echo "$*" >> '`+asked.Path("log")+`'`)
	repo.Write("a.ts", "export function loadUserCart() {}\nexport const more = 1;\n")
	Equal(t, []any{len(warnings()), asked.Read("log")}, []any{0, ""})

	repo.Write("a.ts", "export function fetchBasket() {}\n")
	Equal(t, warnings(), []knowledge.Warning{{Message: "loadUserCart was renamed fetchBasket (not committed yet)."}})
	repo.Write("b.ts", "export function loadUserCart() {}\n")
	Equal(t, len(warnings()), 0)
	repo.Write("b.ts", "export function fetchBasket() {}\n")
	Equal(t, len(warnings()), 1)
}
