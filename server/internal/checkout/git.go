package checkout

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A git hook that runs Freshet exports these, and they would override the folder that it asks about.
var inheritedLocations = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

// GitCommand prepares a run of the user's git that takes no lock, starts no file monitor and fetches nothing.
func (c Checkout) GitCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false"}, args...)...)
	command.Dir = c.Root
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(inheritedLocations, name)
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0")
	return command
}

// Git runs git in the checkout and returns what it printed.
func (c Checkout) Git(ctx context.Context, args ...string) (string, error) {
	return c.GitWithInput(ctx, "", args...)
}

// GitWithInput is Git with text on standard input.
func (c Checkout) GitWithInput(ctx context.Context, input string, args ...string) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	command := c.GitCommand(ctx, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("git %s: %w: %s", args[0], cmp.Or(ctx.Err(), err), bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// ExitCode returns the exit code in an error of Git, or -1 if git did not get that far.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// gitLine returns git's answer, or "" if it has none.
func (c Checkout) gitLine(ctx context.Context, args ...string) string {
	out, err := c.Git(ctx, args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}

// Person returns the user's name as git knows it, or failing that their account's.
func (c Checkout) Person(ctx context.Context) string {
	for _, key := range []string{"user.name", "user.email"} {
		if value := c.gitLine(ctx, "config", key); value != "" {
			return value
		}
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "unknown"
}

// Head is where a worktree stands. Branch is empty when detached, and Commit before the first one.
type Head struct{ Branch, Commit string }

// heads remembers git's answer for each worktree, for as long as its headStamp is the same.
var heads sync.Map

type stampedHead struct {
	stamp string
	head  Head
}

// Head returns the worktree's branch and commit.
func (c Checkout) Head(ctx context.Context) Head {
	if !c.HasGit() {
		return Head{}
	}
	stamp := c.headStamp()
	if known, ok := heads.Load(c.GitDir); ok && known.(stampedHead).stamp == stamp {
		return known.(stampedHead).head
	}
	commit, ref, born := strings.Cut(c.gitLine(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"), "\n")
	if !born {
		ref = c.gitLine(ctx, "symbolic-ref", "HEAD")
	}
	head := Head{Commit: commit}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		head.Branch = branch
	}
	if ctx.Err() == nil {
		heads.Store(c.GitDir, stampedHead{stamp, head})
	}
	return head
}

// headStamp changes whenever HEAD may have moved, whichever way the repository keeps its refs.
func (c Checkout) headStamp() string {
	head, _ := os.ReadFile(filepath.Join(c.GitDir, "HEAD")) // a missing file is a state like any other
	var loose []byte
	if ref, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: "); ok {
		loose, _ = os.ReadFile(filepath.Join(c.CommonDir, ref))
	}
	return string(head) + string(loose) + FileStamp(filepath.Join(c.CommonDir, "packed-refs")) +
		FileStamp(filepath.Join(c.CommonDir, "reftable", "tables.list")) + FileStamp(filepath.Join(c.GitDir, "reftable", "tables.list"))
}

// NoFile is the stamp of a file that is not there.
const NoFile = "-"

// FileStamp changes when a file is written, made or removed.
func FileStamp(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return NoFile
	}
	return fmt.Sprint(info.ModTime().UnixNano(), ":", info.Size(), ";")
}
