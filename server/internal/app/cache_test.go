package app_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/sessionkit"
)

// Each step changes one thing that a warning rests on. A process that finds the cache must say what one with no cache does.
func TestACachedReadSaysWhatAFreshOneDoes(t *testing.T) {
	c := withFiles(t,
		"AGENTS.md", guide+"\n## Tools\n\nRun `npm run lint`. We use Node 20.\n\n## Output\n\nSee `out/map.json` and `lib/*.go`.\n",
		".cursor/rules/ts.mdc", "---\nglobs: src/**, !src/gen/**\n---\nNever use any.\n",
		"package.json", `{"scripts":{"lint":"x"}}`, ".nvmrc", "20\n", "out/map.json", "{}\n", "lib/a.go", "package a\n")
	last := c.delivered("src/a.ts")
	for i, step := range []func(){
		func() { c.Git("mv", "src/a.ts", "src/b.ts") },
		func() { c.Commit("Move") },
		func() { c.Write("src/a.ts", "Back, and not committed.\n") },
		func() { c.Write("package.json", `{"scripts":{"check":"x"}}`) },
		func() { c.Write(".nvmrc", "22.1\n") },
		func() { c.Git("rm", "-r", "out", "lib"); c.Commit("Remove") },
		func() { c.Write(".gitignore", "out/\n") },
		func() { c.Write("lib/b.go", "package b\n") },
		func() { c.Write("AGENTS.md", strings.Replace(c.Read("AGENTS.md"), "lint", "check", 1)) },
		func() { Must(c.person().Pipeline.Dismiss(t.Context(), c.machine.Check(c.Folder).Findings[0])) },
	} {
		step()
		fresh := c
		fresh.machine = sessionkit.New(t)
		want := fresh.delivered("src/a.ts")
		if want == last {
			t.Fatalf("step %d changed nothing:\n%s", i, want)
		}
		for range 2 {
			c.machine = c.machine.Restarted()
			Equal(t, c.delivered("src/a.ts"), want)
		}
		last = want
	}
}

func TestADeadlinePassesThoughNoFileChanged(t *testing.T) {
	c, clock := withFiles(t, "AGENTS.md", "Do not touch the ledger until 2026-06-02.\n"), NewClock()
	c.machine.Home.Now = clock.Now
	Equal(t, strings.Contains(c.delivered("."), "has passed"), false)
	clock.Advance(72 * time.Hour)
	Contains(t, c.delivered("."), "has passed")
}

func TestADamagedCacheIsWorkedOutAgain(t *testing.T) {
	c := withGuide(t)
	c.Git("mv", "src/a.ts", "src/b.ts")
	c.Commit("Move")
	want := c.delivered(".")
	saved := Must(filepath.Glob(filepath.Join(c.machine.Home.CacheDir(), "*/*/*/*")))
	Equal(t, len(saved), 2)
	for _, file := range saved {
		OK(t, os.Truncate(file, 100))
	}
	c.machine = c.machine.Restarted()
	Equal(t, c.delivered("."), want)
}

func TestOneWalkOfALargeCheckoutServesABurstOfLists(t *testing.T) {
	m, repo, clock := sessionkit.New(t), NewRepo(t), NewClock()
	m.Home.Now = clock.Now
	listed := func() (titles string) {
		for _, section := range Must(api.ListEntries.Call(t.Context(), m.In(repo), api.ListEntriesParams{})).Sections {
			titles += section.Title
		}
		return titles
	}
	Equal(t, listed(), "")
	repo.Write("a/AGENTS.md", "## A\n\nText.\n")
	Equal(t, listed(), "A")
	for i := range instructions.LargeCheckout {
		repo.Write("src/"+strconv.Itoa(i)+".ts", "")
	}
	clock.Advance(time.Minute)
	Equal(t, listed(), "A")

	mend := BreakGit(t, "ls-files")
	repo.Write("a/AGENTS.md", "## B\n\nText.\n")
	repo.Write("AGENTS.md", "## C\n\nText.\n")
	Equal(t, listed(), "CB")
	mend()
	repo.Write("d/AGENTS.md", "## D\n\nText.\n")
	repo.Git("add", "d")
	Equal(t, listed(), "CBD")
	repo.Write("e/AGENTS.md", "## E\n\nText.\n")
	clock.Advance(time.Minute)
	Equal(t, listed(), "CBDE")
}
