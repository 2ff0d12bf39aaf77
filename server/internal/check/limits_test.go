package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

func repoWithKeyGuard(t *testing.T) Folder {
	repo := NewRepo(t)
	repo.Write(".freshet/config.json", `{"guards": [{"globs": ["*.ts"], "forbid": "tok_live_\\w+", "message": "No keys."}]}`)
	repo.Commit("Guard")
	return repo
}

func checkStaged(t *testing.T, repo Folder) check.Checked {
	return Must(sessionkit.New(t).In(repo).Pipeline.Check(t.Context(), check.CheckParams{Staged: true}))
}

func TestNoReportRepeatsWhatAGuardCaught(t *testing.T) {
	repo := repoWithKeyGuard(t)
	repo.Write("pay.ts", "const key = 'tok_live_QUINCE01'\n")
	repo.Git("add", "--all")
	checked := checkStaged(t, repo)
	reports := []string{report.GitHub(checked), report.Markdown(checked), report.SARIF(checked, ""), string(wire.Marshal(checked))}
	for _, text := range reports {
		Contains(t, text, "pay.ts", "No keys.")
		Equal(t, strings.Contains(text, "QUINCE"), false)
	}
	// Version 0.2.0 gives this id, which a dismissal may hold.
	Equal(t, []string{checked.Findings[0].Ref, checked.Findings[0].ID}, []string{"tok_live_********", "12ff01b22d28"})
}

func TestAFileThatIsTooLargeForItsGuardIsNamedAsUnchecked(t *testing.T) {
	repo := repoWithKeyGuard(t)
	repo.Write("big.ts", strings.Repeat("// more\n", 600_000)+"tok_live_QUINCE01")
	repo.Git("add", "--all")
	want := []string{"big.ts is over 4 MiB, so its guards were not checked."}
	Equal(t, checkStaged(t, repo).Unchecked, want)
	repo.Write("big.ts", "// Small, and not staged\n")
	Equal(t, checkStaged(t, repo).Unchecked, want)
}

func TestTextPastALimitIsNamedAsUncheckedAndTheRestIsChecked(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	for format, said := range map[string]string{
		"`src/%d.ts` ":  "CLAUDE.md, line 3: It has over 2000 words",
		"[a](%d.md)":    "CLAUDE.md, line 3: It has over 2000 words",
		"- src/%d.ts\n": "CLAUDE.md, line 10002: The text names over 10000 paths",
		"@%d.md ":       "CLAUDE.md: It has over 1000 imports",
	} {
		var many strings.Builder
		for i := range 10_001 {
			fmt.Fprintf(&many, format, i)
		}
		repo.Write("CLAUDE.md", "See `src/a.ts`.\n\n"+many.String())
		checked := m.Check(repo)
		Contains(t, strings.Join(checked.Unchecked, "\n"), said)
		Equal(t, []string{checked.Findings[0].File, checked.Findings[0].Replacement}, []string{"CLAUDE.md", "src/b.ts"})
	}
}

func TestSettingsThatAreTooLargeStopACheck(t *testing.T) {
	repo := NewRepo(t)
	repo.Write(".freshet/config.json", `{"exclude": [`+strings.Repeat(`"a",`, 40_000)+`"a"]}`)
	_, err := sessionkit.New(t).In(repo).Pipeline.Check(t.Context(), check.CheckParams{})
	Refused(t, err, knowledge.TooLarge, "over 128 KiB")
}

func TestSettingsThatWouldTakeTooMuchMemoryAreNamed(t *testing.T) {
	m, repo := sessionkit.New(t), NewRepo(t)
	repo.Write(".freshet/config.json", strings.Repeat("[", 100_000))
	_, err := m.In(repo).Pipeline.Check(t.Context(), check.CheckParams{})
	Refused(t, err, knowledge.InvalidArgs, "over 10000 brackets")

	guardOf := func(forbid string) string { return `{"globs": ["**"], "message": "No.", "forbid": "` + forbid + `"}` }
	guards := []string{guardOf(strings.Repeat("a{999}", 300)), guardOf(strings.Repeat("a", 9000)), guardOf("[0-9a-f]{40}")}
	repo.Write(".freshet/config.json", `{"guards": [`+strings.Join(guards, ",")+`]}`)
	unchecked := m.Check(repo).Unchecked
	Equal(t, len(unchecked), 2)
	Contains(t, unchecked[0], "Guard 1", "too large together")
	Contains(t, unchecked[1], "Guard 2", "over 8 KiB")
}

func TestAGlobPastTheLimitIsNamedAsUnchecked(t *testing.T) {
	m, repo, glob := sessionkit.New(t), NewRepo(t), strings.Repeat("{a,b}", 10)+".ts"
	repo.Write(".claude/rules/g.md", "---\npaths:\n  - \""+glob+"\"\n---\nUse cents.\n")
	repo.Commit("Add")
	Contains(t, strings.Join(m.Check(repo).Unchecked, "\n"), ".claude/rules/g.md, its scope", "over 1000 combinations")

	view := m.Home.Evidence(m.In(repo).Checkout).View(t.Context())
	stored := knowledge.Entry{ID: "old", Fields: knowledge.Fields{Globs: []string{glob}}}
	pass := drift.Pass{Context: t.Context(), View: view, Documents: []*drift.Document{drift.EntryDocument(stored)}}
	pass.Run(drift.ReadsFiles)
	Contains(t, strings.Join(view.Gaps, "\n"), "old, its scope", "over 1000 combinations")
}

func TestSettingsAreNotReadFromAmongGitsFiles(t *testing.T) {
	repo := NewRepo(t)
	repo.Write(".git/private.json", `{"team": "https://secret.example.com"}`)
	OK(t, os.Mkdir(repo.Path(".freshet"), 0o755))
	if err := os.Symlink("../.git/private.json", repo.Path(".freshet/config.json")); err != nil {
		t.Skip(err)
	}
	config, err := sessionkit.New(t).In(repo).Checkout.Config()
	Refused(t, err, knowledge.InvalidArgs, ".freshet/config.json", "git's own files")
	Equal(t, config.Text, "")
}
