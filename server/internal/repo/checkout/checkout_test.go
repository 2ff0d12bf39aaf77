package checkout_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func in(t *testing.T, dir string) checkout.Checkout {
	return Must(checkout.OpenFolder(t.Context(), dir)).Checkout
}

func TestHeadTellsAnEmptyRepositoryFromAFailure(t *testing.T) {
	repo := NewFolder(t)
	repo.Git("init")
	c := in(t, repo.Dir)
	Equal(t, Must(c.Head(t.Context())), checkout.Head{Branch: "main"})

	commit := repo.Commit("First")
	mend := BreakGit(t, "-c")
	_, err := c.Head(t.Context())
	Contains(t, fmt.Sprint(err), "broken on purpose")
	mend()
	Equal(t, Must(c.Head(t.Context())), checkout.Head{Branch: "main", Commit: commit})
}

func TestFilesAreThoseThatGitDoesNotIgnore(t *testing.T) {
	repo, other := NewRepo(t), NewRepo(t)
	repo.Write(".gitignore", "dist\n")
	repo.Write("dist/out.js", "")
	repo.Write("ışık.md", "")
	repo.Commit("Add")
	repo.Write("new file.md", "")
	// A git hook that runs Freshet has this set.
	t.Setenv("GIT_DIR", other.Path(".git"))
	files := Must(in(t, repo.Dir).Files(t.Context()))
	Equal(t, slices.Sorted(slices.Values(files)), []knowledge.Path{"/.gitignore", "/new file.md", "/ışık.md"})
}

func TestNothingIsWrittenThroughALinkThatLeavesTheRepository(t *testing.T) {
	repo, outside := NewRepo(t), NewFolder(t)
	outside.Write("theirs.md", "Text")
	OK(t, os.Symlink(outside.Path("theirs.md"), repo.Path("AGENTS.md")))
	OK(t, os.Symlink(outside.Dir, repo.Path(".freshet")))
	c := in(t, repo.Dir)
	_, err := c.ForWriting("/AGENTS.md")
	Contains(t, fmt.Sprint(err), "outside")
	Contains(t, fmt.Sprint(c.Dismiss(t.Context(), checkout.Dismissal{ID: "a"})), "outside")
	Equal(t, len(Must(os.ReadDir(outside.Dir))), 1)
}

func TestRacingWritersAgreeOnOnePointerAndLoseNoDismissal(t *testing.T) {
	c := in(t, NewRepo(t).Dir)
	winners := make([]string, 8)
	var writers sync.WaitGroup
	for i := range winners {
		writers.Go(func() {
			winners[i] = Must(c.PointOnce(t.Context(), knowledge.NewID()))
			if err := c.Dismiss(t.Context(), checkout.Dismissal{File: "AGENTS.md", ID: strconv.Itoa(i)}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	Equal(t, slices.Compact(winners), []string{Must(c.Pointer(t.Context()))})
	Equal(t, len(Must(c.Dismissed())), 8)
}

func TestAPathTakesTheCaseThatItHasOnDisk(t *testing.T) {
	repo := NewRepo(t)
	repo.Write("src/a.ts", "")
	// Where case matters, a link stands in for a second spelling.
	if os.Symlink("src", repo.Path("SRC")) != nil {
		t.Skip("case does not matter here, or links cannot be made")
	}
	OK(t, os.Symlink("src", repo.Path("lib")))
	folder := Must(checkout.OpenFolder(t.Context(), repo.Dir))
	Equal(t, Must(folder.ResolveAll(t.Context(), []string{"SRC/a.ts", "SRC/New.ts", "lib/a.ts"})),
		[]knowledge.Path{"/src/a.ts", "/src/New.ts", "/lib/a.ts"})
}
