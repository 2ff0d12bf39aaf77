package workspace_test

import (
	"os"
	"runtime"
	"testing"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

type machine struct {
	sessionkit.Machine
	t *testing.T
}

func newMachine(t *testing.T) machine { return machine{sessionkit.New(t), t} }

func (m machine) add(folder Folder, title string) (api.WriteResult, error) {
	fields := knowledge.Fields{Kind: knowledge.Memory, Title: title, Content: "Text"}
	return api.CreateEntry.Call(m.t.Context(), m.In(folder), api.CreateParams{Fields: fields})
}

func (m machine) titles(folder Folder) ([]string, error) {
	list, err := api.ListEntries.Call(m.t.Context(), m.In(folder), api.ListEntriesParams{})
	titles := []string{}
	for _, entry := range list.Entries {
		titles = append(titles, entry.Title)
	}
	return titles, err
}

func (m machine) has(folder Folder, titles ...string) {
	m.t.Helper()
	Equal(m.t, Must(m.titles(folder)), append([]string{}, titles...))
}

func TestInGitTheFirstWriteMakesTheWorkspace(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	m.has(repo)
	_, err := os.Stat(m.Home.Dir())
	Equal(t, os.IsNotExist(err), true)

	_, err = m.add(repo, "")
	Refused(t, err, knowledge.InvalidArgs)
	Equal(t, []any{Must(m.In(repo).WorkspaceID(t.Context())), len(Must(m.Home.WorkspaceIDs()))}, []any{"", 0})

	Must(m.add(repo.Sub("src/deep"), "First"))
	m.has(repo, "First")
	Equal(t, repo.Git("status", "--porcelain", "--ignored"), "")
	if runtime.GOOS != "windows" {
		Equal(t, Must(os.Stat(m.Home.Dir())).Mode().Perm(), 0o700)
	}
}

func TestAVersionRecordsWhereTheCheckoutStood(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	author := func(title string) knowledge.Author {
		id := Must(m.add(repo, title)).ID
		return Must(api.GetHistory.Call(t.Context(), m.In(repo), api.HistoryParams{ID: id})).Versions[0].Author
	}
	Equal(t, author("A"), knowledge.Author{Person: "Tester", Branch: "main", Commit: repo.Git("rev-parse", "HEAD")})
	commit := repo.Commit("Next")
	Equal(t, author("B").Commit, commit)
	repo.Git("checkout", "--detach")
	Equal(t, author("C"), knowledge.Author{Person: "Tester", Commit: commit})
	repo.Git("checkout", "--orphan", "fix/login")
	Equal(t, author("D"), knowledge.Author{Person: "Tester", Branch: "fix/login"})
}

func TestOutsideGitOnlyInitOrTheEditorMakesAWorkspace(t *testing.T) {
	m, folder := newMachine(t), NewFolder(t)
	_, err := m.add(folder, "A")
	Refused(t, err, knowledge.NoWorkspace, "workspace init")
	_, err = m.titles(folder)
	Refused(t, err, knowledge.NoWorkspace)

	Equal(t, Must(m.In(folder).Workspace.Init(t.Context(), workspace.InitParams{})).Created, true)
	Equal(t, Must(m.In(folder.Sub("below")).Workspace.Init(t.Context(), workspace.InitParams{})).Created, false)
	Must(m.add(folder.Sub("below"), "A"))
	m.has(folder, "A")

	opened := NewFolder(t)
	editor := m.As(opened, workspace.Options{MayInit: true})
	Must(api.CreateEntry.Call(t.Context(), editor, api.CreateParams{
		Fields: knowledge.Fields{Kind: knowledge.Rule, Title: "B", Content: "Text"},
	}))
	m.has(opened, "B")
}

func TestALaterGitInitAdoptsThePointer(t *testing.T) {
	m, folder := newMachine(t), NewFolder(t)
	Must(m.In(folder).Workspace.Init(t.Context(), workspace.InitParams{}))
	Must(m.add(folder, "A"))
	folder.Git("init")
	Equal(t, folder.Git("status", "--porcelain"), "")
	m.has(folder, "A")
	folder.Git("clean", "-fdx")
	m.has(folder, "A")
}

func TestWorktreesShareTheWorkspaceAndResolveTheirOwnPaths(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	beside, nested := NewFolder(t).Sub("beside"), repo.Sub(".claude/worktrees/x")
	repo.Git("worktree", "add", beside.Dir)
	repo.Git("worktree", "add", nested.Dir)
	Must(m.add(nested, "From a worktree"))
	for _, from := range []Folder{repo, beside, nested} {
		m.has(from, "From a worktree")
		for _, path := range []string{repo.Path("src/a.ts"), beside.Path("src/a.ts"), nested.Path("src/a.ts"), "src/a.ts", "/src/a.ts"} {
			Equal(t, Must(m.In(from).Resolve(t.Context(), path)), "/src/a.ts")
		}
	}
	Equal(t, Must(m.In(repo).Resolve(t.Context(), ".claude/worktrees/x/src/a.ts")), "/src/a.ts")
}

func TestLookupsStayInTheWorkspace(t *testing.T) {
	m, repo, other := newMachine(t), NewRepo(t), NewRepo(t)
	repo.Write("web/login.tsx", "")
	s := m.In(repo.Sub("web"))
	for raw, want := range map[string]string{
		".": "/web", "login.tsx": "/web/login.tsx", "../api": "/api", "web/new.tsx": "/web/new.tsx", "/lib/new.ts": "/lib/new.ts",
	} {
		Equal(t, Must(s.Resolve(t.Context(), raw)), knowledge.Path(want))
	}
	for _, raw := range []string{"../..", "../../x", other.Path("a.ts"), repo.Dir + "/../x", "/a/../../b"} {
		_, err := s.Resolve(t.Context(), raw)
		Refused(t, err, knowledge.InvalidArgs, "outside the workspace")
	}
	link := NewFolder(t).Path("link")
	OK(t, os.Symlink(repo.Dir, link))
	Equal(t, Must(s.Resolve(t.Context(), link+"/web/new.tsx")), "/web/new.tsx")
}

func TestASubmoduleBelongsToItsRepositoryAndANestedOneDoesNot(t *testing.T) {
	m, repo, library := newMachine(t), NewRepo(t), NewRepo(t)
	repo.Git("submodule", "add", library.Dir, "libs/cloned")
	repo.Git("clone", library.Dir, "libs/adopted")
	repo.Git("submodule", "add", library.Dir, "libs/adopted")
	repo.Git("clone", library.Dir, "stranger")
	Must(m.add(repo.Sub("libs/cloned"), "A"))
	Must(m.add(repo.Sub("libs/adopted"), "B"))
	Must(m.add(repo.Sub("stranger"), "C"))

	m.has(repo, "A", "B")
	m.has(repo.Sub("stranger"), "C")
	Equal(t, Must(m.In(repo.Sub("libs/cloned")).Resolve(t.Context(), repo.Path("libs/cloned/a.go"))), "/libs/cloned/a.go")
}

func TestTheNearestPointerWins(t *testing.T) {
	m, outer := newMachine(t), NewFolder(t)
	inner := outer.Sub("inner")
	Must(m.In(inner).Workspace.Init(t.Context(), workspace.InitParams{}))
	outer.Git("init")
	Must(m.add(inner, "Inner"))
	Must(m.add(outer, "Outer"))
	m.has(inner, "Inner")
	m.has(outer, "Outer")
}

func TestMovingCopyingAndCloning(t *testing.T) {
	m, repo, place := newMachine(t), NewRepo(t), NewFolder(t)
	Must(m.add(repo, "A"))
	OK(t, os.Rename(repo.Dir, place.Path("moved")))
	moved := place.Sub("moved")
	m.has(moved, "A")

	OK(t, os.CopyFS(place.Path("copy"), os.DirFS(moved.Dir)))
	copied := place.Sub("copy")
	m.has(copied, "A")
	original := Must(m.In(copied).Workspace.Init(t.Context(), workspace.InitParams{New: true})).Previous
	m.has(copied)
	m.has(moved, "A")

	place.Git("clone", "moved", "clone")
	OK(t, os.RemoveAll(moved.Dir))
	clone := place.Sub("clone")
	m.has(clone)
	listed := Must(m.In(clone).Workspace.List(t.Context()))
	Equal(t, []any{len(listed), listed[0].ID, listed[0].Entries, listed[0].Current}, []any{2, original, 1, false})
	Must(m.In(clone).Workspace.Use(t.Context(), original[:8]))
	m.has(clone, "A")
	_, err := m.In(clone).Workspace.Use(t.Context(), "../missing")
	Refused(t, err, knowledge.NotFound)
}

func TestAPointerToAnotherHomeIsNeverASilentlyEmptyStore(t *testing.T) {
	host, container, repo := newMachine(t), newMachine(t), NewRepo(t)
	Must(host.add(repo, "On the host"))
	_, err := container.titles(repo)
	Refused(t, err, knowledge.NoWorkspace, "FRESHET_HOME", "workspace init")
	_, err = container.add(repo, "Lost")
	Refused(t, err, knowledge.NoWorkspace)

	Must(container.In(repo).Workspace.Init(t.Context(), workspace.InitParams{}))
	Must(container.add(repo, "In the container"))
	container.has(repo, "In the container")
	host.has(repo, "On the host")
}

func TestADamagedPointerSaysHowToMendIt(t *testing.T) {
	m, repo := newMachine(t), NewRepo(t)
	Must(m.add(repo, "A"))
	id := Must(m.In(repo).WorkspaceID(t.Context()))
	repo.Write(".git/freshet-workspace", "../../elsewhere")
	_, err := m.titles(repo)
	Refused(t, err, knowledge.NoWorkspace, "workspace use")
	Must(m.In(repo).Workspace.Use(t.Context(), id))
	m.has(repo, "A")
}
