package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// InterceptGit has a line of shell run first whenever git is called with a word among its arguments, until undo is called.
// The line can fail as git does, or hold it up.
func InterceptGit(t testing.TB, word, line string) (undo func()) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	dir, path := t.TempDir(), os.Getenv("PATH")
	script := fmt.Sprintf("#!/bin/sh\ncase \" $* \" in *' %s '*) %s;; esac\nexec '%s' \"$@\"\n", word, line, Must(exec.LookPath("git")))
	OK(t, os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+path)
	return func() { t.Setenv("PATH", path) }
}

// BreakGit makes one of git's commands fail, until mend is called.
func BreakGit(t testing.TB, command string) (mend func()) {
	return InterceptGit(t, command, "echo 'fatal: broken on purpose' >&2; exit 128")
}
