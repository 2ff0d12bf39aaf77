package cache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "freshet/server/internal/testkit"
)

func newFolder(t *testing.T) Clone { return Clone{Root: t.TempDir(), Location: t.TempDir()} }

func isSaved(c *Cache, key Key) bool {
	_, ok := Load[string](c, key)
	return ok
}

func TestAFileThatIsCutShortOrChangedIsAMiss(t *testing.T) {
	c, key := newFolder(t).Open(""), KeyOf("history", "input")
	for _, result := range []string{"", "one\ntwo\n"} {
		Save(c, key, result)
		Equal(t, isSaved(c, key), true)
		file := filepath.Join(c.dir, key.Name)
		whole := Must(os.ReadFile(file))
		for i := range whole {
			changed := slices.Clone(whole)
			changed[i]++
			for _, damaged := range [][]byte{whole[:i], changed} {
				OK(t, os.WriteFile(file, damaged, 0o600))
				Equal(t, isSaved(c, key), false)
			}
		}
	}
}

func TestAResultOfOtherInputsOrAnotherBuildIsAMiss(t *testing.T) {
	folder := newFolder(t)
	ask := func(c *Cache, input, fresh string) string {
		return Must(Get(t.Context(), c, KeyOf("name", input), func() ([]string, error) { return []string{fresh}, nil }))[0]
	}
	c := folder.Open("")
	Equal(t, ask(c, "a", "first"), "first")
	Equal(t, ask(folder.Open(""), "a", "not asked"), "first")
	Equal(t, ask(c, "b", "second"), "second")

	defer func(own string) { build = own }(build)
	build = "another"
	Equal(t, isSaved(c, KeyOf("name", "b")), false)
	Equal(t, ask(folder.Open(""), "b", "third"), "third")
}

func TestRequestsShareOnePieceOfWork(t *testing.T) {
	c := InMemory(1)
	var worked atomic.Int32
	var requests sync.WaitGroup
	for range 20 {
		requests.Go(func() {
			Equal(t, Must(Remember(t.Context(), c, KeyOf("name"), func() (int32, error) { return worked.Add(1), nil })), 1)
		})
	}
	requests.Wait()
}

func TestACancelledRequestEndsAloneAndLeavesNoResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newFolder(t).Open("")
		start := func(work func(context.Context) (string, error)) (cancel func(), outcome chan any) {
			ctx, cancel := context.WithCancel(t.Context())
			outcome = make(chan any, 1)
			go func() {
				result, err := Get(ctx, c, KeyOf("name"), func() (string, error) { return work(ctx) })
				outcome <- []any{result, errors.Is(err, context.Canceled)}
			}()
			synctest.Wait()
			return cancel, outcome
		}
		quick := func(context.Context) (string, error) { return "whole", nil }
		cancelWorking, working := start(func(ctx context.Context) (string, error) { <-ctx.Done(); return "half", ctx.Err() })
		cancelWaiting, waiting := start(quick)
		_, patient := start(quick)

		cancelWaiting()
		Equal(t, <-waiting, any([]any{"", true}))
		cancelWorking()
		Equal(t, <-working, any([]any{"half", true}))
		Equal(t, <-patient, any([]any{"whole", false}))
	})
}

func TestSweepKeepsAnotherBuildOnlyWhileItIsInUse(t *testing.T) {
	folder, longAgo := newFolder(t), time.Now().Add(-2*otherBuildsKeptFor)
	for name, used := range map[string]time.Time{build: longAgo, "old": longAgo, "recent": time.Now()} {
		OK(t, os.MkdirAll(filepath.Join(folder.Dir(), name), 0o700))
		OK(t, os.Chtimes(filepath.Join(folder.Dir(), name), used, used))
	}
	folder.Sweep()
	for name, isKept := range map[string]bool{build: true, "old": false, "recent": true} {
		_, err := os.Stat(filepath.Join(folder.Dir(), name))
		Equal(t, err == nil, isKept)
	}
}
