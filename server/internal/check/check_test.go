package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/check"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store/service"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// movedRepo has an entry that names src/a.ts, which a later commit moved.
func movedRepo(t *testing.T) (m sessionkit.Machine, repo Folder, id, commit string) {
	m, repo = sessionkit.New(t), NewRepo(t)
	repo.Write("src/a.ts", "export const a = 1;\n")
	repo.Commit("Add")
	id = m.Write(repo, knowledge.Fields{Title: "Auth", Content: "See `src/a.ts`."})
	repo.Git("mv", "src/a.ts", "src/b.ts")
	return m, repo, id, repo.Commit("Move")
}

func TestWarningsAreJudgedAgainstTheCallersOwnWorktree(t *testing.T) {
	m, repo, id, commit := movedRepo(t)
	older := NewFolder(t).Sub("older")
	repo.Git("worktree", "add", older.Dir, "HEAD^")
	Equal(t, m.Warnings(repo, id), "src/a.ts moved to src/b.ts in "+commit[:8]+".\n")
	Equal(t, m.Warnings(older, id), "")

	s := m.In(repo)
	task := Must(s.Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: "Unclear"}))
	brief := Must(api.ClaimRefresh.Call(t.Context(), s, api.ClaimParams{RefreshID: task.ID}))
	Contains(t, brief.Subject.Warnings[1].Message, "moved to src/b.ts")
	Contains(t, Must(s.Context(t.Context(), delivery.ContextParams{})).Entries[0].Warnings[1].Message, "moved to src/b.ts")
}

func TestASlowCheckGoesOnAfterTheAnswerAndIsWaitedForOnce(t *testing.T) {
	m, repo, id, _ := movedRepo(t)
	m = m.Restarted()
	OK(t, os.RemoveAll(m.Home.CacheDir()))
	gate := NewFolder(t)
	InterceptGit(t, "log", "until [ -e '"+gate.Path("open")+"' ]; do sleep 0.01; done")

	s := m.In(repo)
	s.CheckTimeout = time.Millisecond
	entry := Must(api.GetEntry.Call(t.Context(), s, api.GetEntryParams{ID: id}))
	Equal(t, []any{entry.ReferencesChecked, len(entry.Warnings), entry.Content}, []any{false, 0, "See `src/a.ts`."})
	Equal(t, []bool{s.CheckTimedOut, s.CheckTimeout <= 0}, []bool{true, true})

	gate.Write("open", "")
	Contains(t, m.Warnings(repo, id), "moved")
	Equal(t, len(Must(filepath.Glob(m.Home.CacheDir()+"/*/*/history-*"))), 1)
}

func TestTheCacheIsExtendedAndIsDisposable(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	m.Check(repo)
	repo.Git("mv", "src/b.ts", "src/c.ts")
	repo.Commit("Move again")
	const want = "Auth:1 sure path_moved src/a.ts => src/c.ts\n"
	Equal(t, m.Findings(repo), want)
	histories := func() []string {
		return Must(filepath.Glob(m.Home.CacheDir() + "/*/*/history-" + repo.Git("rev-parse", "HEAD")))
	}
	extended := Must(os.ReadFile(histories()[0]))

	OK(t, os.RemoveAll(m.Home.CacheDir()))
	m = m.Restarted()
	Equal(t, m.Findings(repo), want)
	Equal(t, string(Must(os.ReadFile(histories()[0]))), string(extended))

	for _, damage := range []string{"", "a.ts\t/src/a.ts\tdamaged"} {
		for _, file := range Must(filepath.Glob(m.Home.CacheDir() + "/*/*/*")) {
			if !Must(os.Stat(file)).IsDir() {
				OK(t, os.WriteFile(file, []byte(damage), 0o600))
			}
		}
		m = m.Restarted()
		Equal(t, m.Findings(repo), want)
		Equal(t, string(Must(os.ReadFile(histories()[0]))), string(extended))
	}
}

func TestWithoutTheWholeHistoryNothingIsGuessed(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	repo.Write("AGENTS.md", "See `src/a.ts`. The freeze lasts until 2020-01-01.\n")
	repo.Commit("Docs")
	place := NewFolder(t)
	place.Git("clone", "--depth=1", "file://"+filepath.ToSlash(repo.Dir), "shallow")
	place.Write("plain/AGENTS.md", repo.Read("AGENTS.md"))
	for name, says := range map[string]string{"shallow": "--unshallow", "plain": "no git history"} {
		Equal(t, m.Findings(place.Sub(name)), "AGENTS.md:1 sure date_passed 2020-01-01\n")
		Contains(t, m.Check(place.Sub(name)).Unchecked[0], says)
	}
	id := m.Write(place.Sub("shallow"), knowledge.Fields{Title: "T", Content: "See `src/a.ts`."})
	Equal(t, Must(api.GetEntry.Call(t.Context(), m.In(place.Sub("shallow")), api.GetEntryParams{ID: id})).ReferencesChecked, false)
}

func TestRejectingAFlagSettlesOnlyTheWarningThatItNamed(t *testing.T) {
	for name, flagger := range map[string]func(*app.Session) api.Caller{
		"with a checkout":              func(s *app.Session) api.Caller { return s },
		"with none, as in the console": func(s *app.Session) api.Caller { return headless(t, s) },
	} {
		t.Run(name, func(t *testing.T) {
			m, repo, id, _ := movedRepo(t)
			s := m.In(repo)
			reject := func(reason string) {
				task := Must(api.RequestRefresh.Call(t.Context(), flagger(s), api.FlagParams{SubjectID: id, Reason: reason}))
				Must(api.ResolveRefresh.Call(t.Context(), s, api.ResolveParams{RefreshID: task.ID, Status: knowledge.Rejected}))
			}
			reject("It should speak of web/src/a.tsx too")
			Contains(t, m.Warnings(repo, id), "moved")
			reject("src/a.ts seems to have moved")
			Equal(t, m.Warnings(repo, id), "")

			repo.Git("mv", "src/b.ts", "src/c.ts")
			Contains(t, m.Warnings(repo, id), "moved to src/c.ts")
		})
	}
}

// headless calls a session's service as a server does, with no checkout.
func headless(t *testing.T, s *app.Session) api.Caller {
	id := Must(s.WorkspaceID(t.Context()))
	return service.New(Must(s.Home.Store(t.Context(), id)), id, s.Home.Now).
		As(knowledge.Actor{Author: knowledge.Author{Person: "Teammate"}})
}

func TestAFixChangesOnlyThoseBytes(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	utf16 := func(text string) string {
		return Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	}
	const text = "# Işık  \r\n\r\n\tx\r\n\r\n`src/a.ts` and [it](./src/a.ts#L1)"
	repo.Write("AGENTS.md", utf16(text))
	repo.Write("CLAUDE.md", text)
	checked := m.Check(repo)
	fixes := check.PlanFixes(checked.Findings)
	repo.Write("CLAUDE.md", "Edited meanwhile")

	_, err := m.In(repo).Pipeline.ApplyFixes(t.Context(), fixes[:1])
	OK(t, err)
	Equal(t, repo.Read("AGENTS.md"), utf16(strings.ReplaceAll(text, "a.ts", "b.ts")))
	_, err = m.In(repo).Pipeline.ApplyFixes(t.Context(), fixes[1:])
	Refused(t, err, knowledge.Conflict)
	Equal(t, repo.Read("CLAUDE.md"), "Edited meanwhile")
}
