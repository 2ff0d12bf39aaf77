package evidence

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func open(t *testing.T, repo Folder) *Repository {
	return openIn(t, repo, t.TempDir())
}

// fateOfA is what became of src/a.ts, the file that these tests move and delete.
func fateOfA(v *View) Fate {
	if known, ok := v.Lookup("/src/a.ts"); ok && v.IsGone(known) {
		return v.FateOf(known)
	}
	return Fate{}
}

// movedAndEdited has src/a.ts, which became lib/b.ts in a commit that also changed it. Only the blobs can show that.
func movedAndEdited(t *testing.T) (repo Folder, commit string) {
	repo = NewRepo(t)
	text := strings.Repeat("export const line = 'of some length';\n", 20)
	repo.Write("src/a.ts", text)
	repo.Write("docs/keep.md", "Kept\n")
	repo.Commit("Add")
	repo.Git("rm", "src/a.ts")
	repo.Write("lib/b.ts", text+"// more\n")
	return repo, repo.Commit("Move")
}

func TestAPathIsFollowedToItsEnd(t *testing.T) {
	repo, moved := movedAndEdited(t)
	r := open(t, repo)
	trail := []knowledge.Path{"/lib/b.ts", "/pkg/b.ts"}
	Equal(t, fateOfA(r.View(t.Context())), Fate{RemovedIn: moved, MovedTo: "/lib/b.ts", Trail: trail[:1]})
	repo.Git("mv", "lib", "pkg")
	Equal(t, fateOfA(r.View(t.Context())), Fate{RemovedIn: moved, MovedTo: "/pkg/b.ts", Trail: trail})
	repo.Commit("Move the folder")
	repo.Git("rm", "pkg/b.ts")
	deleted := repo.Commit("Delete")
	Equal(t, fateOfA(r.View(t.Context())), Fate{RemovedIn: moved, LastSeenAs: "/pkg/b.ts", DeletedIn: deleted, Trail: trail})
}

func TestAFailureIsToldAndNotRemembered(t *testing.T) {
	repo, moved := movedAndEdited(t)
	// Every call of git has the word -c.
	for _, command := range []string{"-c", "log", "diff-tree", "check-ignore"} {
		t.Run(command, func(t *testing.T) {
			r := open(t, repo)
			mend := BreakGit(t, command)
			broken := r.View(t.Context())
			Equal(t, broken.Try(func() { fateOfA(broken) }), false)
			Contains(t, strings.Join(broken.Gaps, " "), "broken on purpose")
			broken.Close()
			mend()
			for _, later := range []*Repository{r, Open(r.checkout, r.folder)} {
				v := later.View(t.Context())
				want := Fate{RemovedIn: moved, MovedTo: "/lib/b.ts", Trail: []knowledge.Path{"/lib/b.ts"}}
				Equal(t, []any{fateOfA(v), len(v.Gaps)}, []any{want, 0})
			}
		})
	}
}

func TestAFileOutsideASparseCheckoutStillExists(t *testing.T) {
	repo, _ := movedAndEdited(t)
	repo.Git("sparse-checkout", "set", "docs")
	v := open(t, repo).View(t.Context())
	Equal(t, []any{v.Exists("/lib"), v.Exists("/lib/b.ts"), fateOfA(v).MovedTo}, []any{true, true, knowledge.Path("/lib/b.ts")})
}

func TestAPartialCloneProvesNothingThatItLacks(t *testing.T) {
	repo, _ := movedAndEdited(t)
	repo.Git("config", "uploadpack.allowFilter", "true")
	for _, filter := range []string{"blob:none", "tree:0"} {
		place := NewFolder(t)
		place.Git("clone", "--filter="+filter, "file://"+filepath.ToSlash(repo.Dir), "clone")
		clone := place.Sub("clone")
		objects := clone.Git("count-objects", "-v")
		v := open(t, clone).View(t.Context())
		Equal(t, v.Try(func() { fateOfA(v) }), false)
		Contains(t, strings.Join(v.Gaps, " "), "partial clone")
		Equal(t, clone.Git("count-objects", "-v"), objects)
	}
}

func TestACloneThatLacksOnlyLargeFilesHasAllTheCode(t *testing.T) {
	repo := NewRepo(t)
	write := func(name string) string {
		for i := range 12 {
			repo.Write(fmt.Sprint("src/", i, ".ts"), fmt.Sprint("export const ", name, " = ", i, ";\n"))
		}
		repo.Write("data.json", strings.Repeat(name+"\n", 100_000))
		return repo.Commit(name)
	}
	first := NameAt{"firstName", write("firstName")}
	write("secondName")
	repo.Git("config", "uploadpack.allowFilter", "true")
	for filter, files := range map[string]int{"blob:limit=600k": 12, "blob:none": 0} {
		place := NewFolder(t)
		place.Git("clone", "--filter="+filter, "file://"+filepath.ToSlash(repo.Dir), "clone")
		v := open(t, place.Sub("clone")).View(t.Context())
		Equal(t, len(v.Sightings([]NameAt{first})[first].Files), files)
		Equal(t, len(v.Gaps) == 0, files > 0)
	}
}

func TestGitIsNotLeftToSearchAPartialCloneForWhatItLacks(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Setenv("GIT_DEFAULT_HASH", format)
			repo, moved := movedAndEdited(t)
			repo.Write("lib/b.ts", "export const laterOne = 1;\n")
			head := repo.Commit("Rewrite")
			repo.Git("config", "uploadpack.allowFilter", "true")
			place := NewFolder(t)
			place.Git("clone", "--filter=blob:none", "file://"+filepath.ToSlash(repo.Dir), "clone")
			v := open(t, place.Sub("clone")).View(t.Context())
			// The slow search follows a failed attempt to fetch, so git must know of nowhere to fetch from.
			for _, command := range []string{"cat-file", "diff-tree"} {
				InterceptGit(t, command, "git config remote.origin.promisor >> '"+place.Path("promisors")+"'")
			}
			for _, askForMissing := range []func(){
				func() { fateOfA(v) },
				func() { v.HadTextAt("/lib/b.ts", moved, "line") },
				func() { v.WrittenIn("/lib/b.ts", "export const laterOne = 1;\n") },
				func() { v.Sightings([]NameAt{{"lineCount", moved}}) },
			} {
				Equal(t, v.Try(askForMissing), false)
			}
			Equal(t, v.HadTextAt("/lib/b.ts", head, "later"), true)
			Equal(t, v.CommittedNames("laterOne"), NameCount{Code: 1})
			Equal(t, v.Includes(v.WrittenIn("/docs/keep.md", "Kept")), true)
			Equal(t, place.Read("promisors"), "")
		})
	}
}

func TestARequestDoesNotWaitForWorkThatItDoesNotNeed(t *testing.T) {
	repo, _ := movedAndEdited(t)
	r, gate := open(t, repo), NewFolder(t)
	InterceptGit(t, "--batch-check", "touch '"+gate.Path("held")+"'; until [ -e '"+gate.Path("open")+"' ]; do sleep 0.01; done")
	var slow sync.WaitGroup
	slow.Go(func() { r.View(t.Context()).CommittedNames("lineCount") })
	for checkout.FileStamp(gate.Path("held")) == checkout.NoFile {
		time.Sleep(time.Millisecond)
	}
	Equal(t, fateOfA(r.View(t.Context())).MovedTo, "/lib/b.ts")
	gate.Write("open", "")
	slow.Wait()
}
