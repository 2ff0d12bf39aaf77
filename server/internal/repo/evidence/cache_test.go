package evidence

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func openIn(t *testing.T, repo Folder, root string) *Repository {
	in := Must(checkout.OpenFolder(t.Context(), repo.Dir)).Checkout
	return Open(in, cache.Clone{Root: root, Location: in.CommonDir})
}

func TestARebaseMovesTheLogToTheSameHistory(t *testing.T) {
	repo, cache := NewRepo(t), t.TempDir()
	var commits strings.Builder
	for i := range 10 {
		fmt.Fprintf(&commits, "commit refs/heads/long\ncommitter T <t@example.com> %d +0000\ndata 0\n", i+1)
		fmt.Fprintf(&commits, "D f%d/a\nM 644 inline f%d/a\ndata 0\n", i, i+1)
	}
	Must(openIn(t, repo, cache).checkout.GitWithInput(t.Context(), commits.String(), "fast-import", "--quiet"))
	repo.Git("checkout", "long")
	openIn(t, repo, cache).Prepare(t.Context())
	repo.Git("reset", "--hard", "HEAD~3")
	repo.Write("new", "text")
	repo.Commit("Rebased")
	want := openIn(t, repo, t.TempDir()).View(t.Context()).paths().lines

	asked := NewFolder(t)
	InterceptGit(t, "log", `echo "$*" >> '`+asked.Path("logs")+`'`)
	Equal(t, openIn(t, repo, cache).View(t.Context()).paths().lines, want)
	Equal(t, []int{strings.Count(asked.Read("logs"), "\n"), strings.Count(asked.Read("logs"), " ^")}, []int{1, 1})
}

func TestFactsThatAreInUseOutliveAFullCache(t *testing.T) {
	repo, cache, worked := NewRepo(t), t.TempDir(), 0
	ask := func(from, to int) {
		v := openIn(t, repo, cache).View(t.Context())
		defer v.Close()
		for i := from; i < to; i++ {
			v.remember(func() string { worked++; return "" }, strconv.Itoa(i))
		}
	}
	ask(0, maxFacts+1)
	ask(0, maxFacts+2)
	ask(maxFacts+2, maxFacts+3)
	Equal(t, len(openIn(t, repo, cache).facts.load(recentFacts)), 1)
	ask(0, 10)
	Equal(t, worked, maxFacts+3)
}

func TestTheCacheOfADeletedCloneGoes(t *testing.T) {
	cache, deleted, kept := t.TempDir(), NewRepo(t), NewRepo(t)
	openIn(t, deleted, cache).Prepare(t.Context())
	openIn(t, kept, cache).Prepare(t.Context())
	OK(t, os.RemoveAll(deleted.Dir))
	openIn(t, NewRepo(t), cache).Prepare(t.Context())
	Equal(t, len(Must(os.ReadDir(cache))), 2)
	Must(os.Stat(openIn(t, kept, cache).folder.Dir()))
}

func TestAnIndexOfNamesThatFollowsCommitsIsTheSameAsANewOne(t *testing.T) {
	repo, cache := NewRepo(t), t.TempDir()
	for _, step := range []func(){
		func() { repo.Write("src/cart-item.ts", "export const maxSize = 1; // maxSize\n// maxSize\n") },
		func() { repo.Write("src/a.test.ts", "maxSize; otherName\n") },
		func() { repo.Git("mv", "src/cart-item.ts", "NOTES.md") },
		func() { repo.Git("reset", "--hard", "HEAD^") },
	} {
		step()
		repo.Commit("Change")
		Equal(t, openIn(t, repo, cache).View(t.Context()).names(), openIn(t, repo, t.TempDir()).View(t.Context()).names())
	}
	v := openIn(t, repo, cache).View(t.Context())
	Equal(t, []NameCount{v.CommittedNames("maxSize"), v.CommittedNames("cart-item")}, []NameCount{{2, 2}, {1, 0}})

	repo.Git("rm", "src/cart-item.ts")
	repo.Write("src/b.ts", "newName\n")
	v = openIn(t, repo, cache).View(t.Context())
	Equal(t, []NameCount{v.CurrentNames("maxSize"), v.CurrentNames("cart-item")}, []NameCount{{0, 1}, {}})
	Equal(t, v.CurrentNames("newName"), NameCount{Code: 1})
}
