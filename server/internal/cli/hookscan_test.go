//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	. "freshet/server/internal/testkit"
)

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came true that " + what)
		}
	}
}

// The hook's own git never answers, so only a scan that has the event's path can find the warning.
func TestHooksAloneWarmTheCacheAndLeaveNoGitBehind(t *testing.T) {
	repo, tools, data := NewRepo(t), NewFolder(t), t.TempDir()
	repo.Write("web/.cursorrules", "See `web/login.tsx`.\n")
	repo.Write("web/login.tsx", "login\n")
	repo.Commit("Add")
	repo.Git("mv", "web/login.tsx", "web/signin.tsx")
	repo.Commit("Move")
	tools.Write("git", fmt.Sprintf(`#!/bin/sh
if ! ps -o args= -p $PPID | grep -q -e --%s; then echo $$ >>'%s'; exec sleep 300; fi
exec '%s' "$@"
`, scanFlag, tools.Path("stuck"), Must(exec.LookPath("git"))))
	OK(t, os.Chmod(tools.Path("git"), 0o755))
	t.Setenv("PATH", tools.Dir+":"+os.Getenv("PATH"))
	t.Setenv("FRESHET_HOME", data)
	answer := func() string {
		command := exec.CommandContext(t.Context(), "freshet", "hook")
		command.Stdin = strings.NewReader(fmt.Sprintf(
			`{"hook_event_name": "PostToolUse", "cwd": %q, "tool_name": "Read", "tool_input": {"file_path": "web/signin.tsx"}}`, repo.Dir))
		return string(Must(command.Output()))
	}

	waitUntil(t, "a hook had the warning", func() bool { return strings.Contains(answer(), "moved to web/signin.tsx") })
	for id := range strings.FieldsSeq(tools.Read("stuck")) {
		waitUntil(t, "the hook's git ended", func() bool {
			state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", id).Output()
			return syscall.Kill(Must(strconv.Atoi(id)), 0) != nil || strings.HasPrefix(string(state), "Z")
		})
	}
	waitUntil(t, "the scan ended", func() bool {
		files := Must(filepath.Glob(filepath.Join(data, "cache", "scans", "[^.]*")))
		turn := flock.New(files[0])
		defer func() { OK(t, turn.Close()) }()
		return len(files) == 1 && Must(turn.TryLock())
	})
}
