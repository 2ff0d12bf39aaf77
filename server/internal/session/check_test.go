package session

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"freshet/server/internal/api"
	"freshet/server/internal/drift"
	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// Each archive in testdata is an invented repository, played in order. A file named "git" holds git commands,
// "commit" commits, and "want" lists every finding at that point, with its replacement if it has one.
func TestFindings(t *testing.T) {
	for _, file := range Must(filepath.Glob("testdata/*.txtar")) {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			m, repo := newMachine(t), NewRepo(t)
			m.home.clock = NewClock().Now
			for _, step := range Must(txtar.ParseFile(file)).Files {
				switch text := string(step.Data); step.Name {
				case "commit":
					repo.Commit("Change")
				case "git":
					for line := range strings.Lines(text) {
						words := strings.Fields(line)
						if words[0] == "mv" {
							repo.Sub(filepath.Dir(words[2]))
						}
						repo.Git(words...)
					}
				case "want":
					Equal(t, m.findings(repo, CheckParams{All: true}), text)
				default:
					// Git pairs files by content, so an empty one is given some of its own.
					repo.Write(step.Name, cmp.Or(text, strings.Repeat(knowledge.Digest(step.Name)+"\n", 9)))
				}
			}
		})
	}
}

func (m machine) check(folder Folder, p CheckParams) Checked {
	return Must(m.in(folder).Check(m.t.Context(), p))
}

func (m machine) findings(folder Folder, p CheckParams) string {
	var lines strings.Builder
	for _, f := range m.check(folder, p).Findings {
		line := fmt.Sprintf("%s:%d %s %s %s", f.File+f.EntryTitle, f.Line, f.Confidence, f.Kind, f.Ref)
		if f.Replacement != "" {
			line += " => " + f.Replacement
		}
		lines.WriteString(line + "\n")
	}
	return lines.String()
}

func (m machine) write(folder Folder, fields knowledge.Fields) string {
	fields.Kind = knowledge.Memory
	return Must(api.CreateEntry.Call(m.t.Context(), m.in(folder), api.CreateParams{Fields: fields})).ID
}

// read returns an entry's warnings, having waited for the check.
func (m machine) read(folder Folder, id string) (warnings string) {
	s := m.in(folder)
	s.Patience = time.Minute
	entry := Must(s.EntryAt(m.t.Context(), id, nil))
	Equal(m.t, []any{entry.ReferencesChecked, len(entry.Dismissed)}, []any{true, 0})
	for _, warning := range entry.Warnings {
		warnings += warning.Message + "\n"
	}
	return warnings
}

// movedRepo has an entry that names src/a.ts, which a later commit moved.
func movedRepo(t *testing.T) (m machine, repo Folder, id, commit string) {
	m, repo = newMachine(t), NewRepo(t)
	repo.Write("src/a.ts", "export const a = 1;\n")
	repo.Commit("Add")
	id = m.write(repo, knowledge.Fields{Title: "Auth", Content: "See `src/a.ts`."})
	repo.Git("mv", "src/a.ts", "src/b.ts")
	return m, repo, id, repo.Commit("Move")
}

func TestWarningsAreJudgedAgainstTheCallersOwnWorktree(t *testing.T) {
	m, repo, id, commit := movedRepo(t)
	older := NewFolder(t).Sub("older")
	repo.Git("worktree", "add", older.Dir, "HEAD^")
	Equal(t, m.read(repo, id), "src/a.ts moved to src/b.ts in "+commit[:8]+".\n")
	Equal(t, m.read(older, id), "")

	s := m.in(repo)
	task := Must(s.Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: "Unclear"}))
	brief := Must(api.ClaimRefresh.Call(t.Context(), s, api.ClaimParams{RefreshID: task.ID}))
	Contains(t, brief.Subject.Warnings[1].Message, "moved to src/b.ts")
	Contains(t, Must(s.Context(t.Context(), ContextParams{})).Entries[0].Warnings[1].Message, "moved to src/b.ts")
}

func TestASlowScanGoesOnAfterTheAnswer(t *testing.T) {
	m, repo, id, _ := movedRepo(t)
	s := m.in(repo)
	s.Patience = time.Millisecond
	// Holding the evidence stands in for a history that takes long to read.
	s.consult(t.Context(), func(*drift.Checker, *evidence.View) {
		entry := Must(s.EntryAt(t.Context(), id, nil))
		Equal(t, []any{entry.ReferencesChecked, len(entry.Warnings), entry.Content}, []any{false, 0, "See `src/a.ts`."})
	})
	m.home.scans.Wait()
	Equal(t, len(Must(filepath.Glob(m.home.CacheDir()+"/*/history-*"))), 1)
	Contains(t, m.read(repo, id), "moved")
}

func TestTheCacheIsExtendedAndIsDisposable(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	m.check(repo, CheckParams{})
	repo.Git("mv", "src/b.ts", "src/c.ts")
	repo.Commit("Move again")
	const want = "Auth:1 sure path_moved src/a.ts => src/c.ts\n"
	Equal(t, m.findings(repo, CheckParams{}), want)
	histories := func() []string {
		return Must(filepath.Glob(m.home.CacheDir() + "/*/history-*" + repo.Git("rev-parse", "HEAD")))
	}
	extended := Must(os.ReadFile(histories()[0]))

	OK(t, os.RemoveAll(m.home.CacheDir()))
	clear(m.home.repositories)
	Equal(t, m.findings(repo, CheckParams{}), want)
	Equal(t, string(Must(os.ReadFile(histories()[0]))), string(extended))

	for _, file := range Must(filepath.Glob(m.home.CacheDir() + "/*/*")) {
		OK(t, os.WriteFile(file, []byte("a.ts\t/src/a.ts\tdamaged"), 0o600))
	}
	clear(m.home.repositories)
	Equal(t, m.findings(repo, CheckParams{}), want)
}

func TestWithoutTheWholeHistoryNothingIsGuessed(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	repo.Write("AGENTS.md", "See `src/a.ts`. The freeze lasts until 2020-01-01.\n")
	repo.Commit("Docs")
	place := NewFolder(t)
	place.Git("clone", "--depth=1", "file://"+filepath.ToSlash(repo.Dir), "shallow")
	place.Write("plain/AGENTS.md", repo.Read("AGENTS.md"))
	for name, says := range map[string]string{"shallow": "--unshallow", "plain": "no git history"} {
		Equal(t, m.findings(place.Sub(name), CheckParams{All: true}), "AGENTS.md:1 sure date_passed 2020-01-01\n")
		Contains(t, m.check(place.Sub(name), CheckParams{}).Unchecked[0], says)
	}
	id := m.write(place.Sub("shallow"), knowledge.Fields{Title: "T", Content: "See `src/a.ts`."})
	Equal(t, Must(m.in(place.Sub("shallow")).EntryAt(t.Context(), id, nil)).ReferencesChecked, false)
}

func TestAnEntrysScopeCanEmpty(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	repo.Write("web/a.vue", "one\n")
	repo.Write("api/v1/b.go", "two\n")
	repo.Commit("Add")
	m.write(repo, knowledge.Fields{Title: "Node", Content: "1", NodePath: "api/v1"})
	m.write(repo, knowledge.Fields{Title: "Glob", Content: "2", Globs: []string{"**/*.vue"}})
	m.write(repo, knowledge.Fields{Title: "Moved glob", Content: "3", Globs: []string{"api/v1/*.go"}})
	m.write(repo, knowledge.Fields{Title: "Narrower", Content: "4", Globs: []string{"**/*.vue", "**/*.go"}})
	m.write(repo, knowledge.Fields{Title: "Planned", Content: "5", NodePath: "mobile", Globs: []string{"**/*.swift"}})
	repo.Git("rm", "web/a.vue")
	repo.Git("mv", "api/v1", "api/v2")
	repo.Commit("Change")
	Equal(t, m.findings(repo, CheckParams{All: true}), `Glob:1 sure scope_empty **/*.vue
Moved glob:1 sure scope_empty api/v1/*.go => api/v2/*.go
Narrower:1 possible scope_empty **/*.vue
Node:1 sure scope_empty /api/v1 => /api/v2
`)
	checked := m.check(repo, CheckParams{})
	ready, _ := checked.Actionable(false, drift.Finding.CanFix)
	for _, fix := range checked.PlanFixes(ready) {
		OK(t, m.in(repo).ApplyFix(t.Context(), fix))
	}
	repo.Write("new.vue", "not even staged\n")
	Equal(t, m.findings(repo, CheckParams{All: true}), "")
}

func TestAScopeThatCanNeverApplyIsPointedOut(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	Contains(t, m.read(repo, m.write(repo, knowledge.Fields{Title: "Absolute", Content: "1", NodePath: knowledge.Path(repo.Path("src"))})), "should be /src.")
	m.write(repo, knowledge.Fields{Title: "Unanchored", Content: "2", Globs: []string{"*.ts"}})
	Contains(t, m.findings(repo, CheckParams{All: true}), "Unanchored:1 possible scope_empty *.ts\n")
}

func TestAnEntrysSymbolIsJudgedFromWhenItFirstNamedIt(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	repo.Write("cart.ts", "function computeTotal() {}\n")
	repo.Commit("Add")
	id := m.write(repo, knowledge.Fields{Title: "Before", Content: "Call `computeTotal`."})
	repo.Write("cart.ts", "function sum() {}\n")
	repo.Commit("Rename")
	Must(api.UpdateEntry.Call(t.Context(), m.in(repo), api.UpdateParams{ID: id, Patch: knowledge.Patch{Description: new("Edited later")}}))
	m.write(repo, knowledge.Fields{Title: "After", Content: "Some library that we do not vendor also exports its own `computeTotal`."})
	Equal(t, m.findings(repo, CheckParams{All: true}), "Before:1 possible symbol_missing computeTotal\n")
}

func TestDuplicatesNeedOverlappingScopes(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	const text = "Every price is stored as whole cents, and is formatted only at the edge of the system."
	first := m.write(repo, knowledge.Fields{Title: "A", NodePath: "shop", Content: text})
	m.write(repo, knowledge.Fields{Title: "B", NodePath: "shop/cart", Content: strings.Replace(text, "Every price is", "Prices are", 1)})
	m.write(repo, knowledge.Fields{Title: "Elsewhere", NodePath: "blog", Content: text})
	m.write(repo, knowledge.Fields{Title: "Different", NodePath: "shop", Content: "Every order is stored in the ledger, and is shipped within a day."})
	Equal(t, m.findings(repo, CheckParams{All: true}), "B:1 sure duplicate "+first+"\n")
}

func TestRejectingAnAssistantsFlagSettlesTheWarningThatItSpokeOf(t *testing.T) {
	m, repo, id, _ := movedRepo(t)
	s := m.in(repo)
	s.Patience = time.Minute
	reject := func(reason string) {
		task := Must(s.Flag(t.Context(), api.FlagParams{SubjectID: id, Reason: reason}))
		Must(api.ResolveRefresh.Call(t.Context(), s, api.ResolveParams{RefreshID: task.ID, Status: knowledge.Rejected}))
	}
	reject("It is too vague")
	Contains(t, m.read(repo, id), "moved")
	reject("src/a.ts seems to have moved")
	Equal(t, m.read(repo, id), "")

	repo.Git("mv", "src/b.ts", "src/c.ts")
	Contains(t, m.read(repo, id), "moved to src/c.ts")
}

func TestAFixChangesOnlyThoseBytes(t *testing.T) {
	m, repo, _, _ := movedRepo(t)
	utf16 := func(text string) string {
		return Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	}
	const text = "# Işık  \r\n\r\n\tx\r\n\r\n`src/a.ts` and [it](./src/a.ts#L1)"
	repo.Write("AGENTS.md", utf16(text))
	repo.Write("CLAUDE.md", text)
	checked := m.check(repo, CheckParams{})
	fixes := checked.PlanFixes(checked.Findings)
	repo.Write("CLAUDE.md", "Edited meanwhile")

	OK(t, m.in(repo).ApplyFix(t.Context(), fixes[0]))
	Equal(t, repo.Read("AGENTS.md"), utf16(strings.ReplaceAll(text, "a.ts", "b.ts")))
	Refused(t, m.in(repo).ApplyFix(t.Context(), fixes[1]), knowledge.Conflict)
	Equal(t, repo.Read("CLAUDE.md"), "Edited meanwhile")
}
