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
	"slices"
	"strings"
)

// These variables would change which repository git reads, or what a path means. A git hook that runs Freshet exports some.
var ignoredVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

// Git takes no lock, fetches nothing and asks nothing.
var fixedVariables = []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0"}

// These override the user's settings that would start a program, fail a command, or change what it prints.
var fixedSettings = []string{
	"core.fsmonitor=false", "core.quotePath=false", "color.ui=false", "submodule.recurse=false",
	"diff.orderFile=/dev/null", "i18n.logOutputEncoding=UTF-8", "log.follow=false", "log.showSignature=false",
}

// GitCommand prepares a run of the user's git whose result does not depend on their settings.
func (c Checkout) GitCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git")
	for _, setting := range fixedSettings {
		command.Args = append(command.Args, "-c", setting)
	}
	command.Args = append(command.Args, args...)
	command.Dir = c.Root
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(ignoredVariables, name)
	})
	command.Env = slices.Concat(inherited, fixedVariables)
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
		return stdout.String(), fmt.Errorf("git %s: %w: %s", commandName(args), cmp.Or(ctx.Err(), err), bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// commandName is the first argument that is neither an option nor a setting.
func commandName(args []string) string {
	i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") })
	return args[max(i, 0)]
}

// ExitCode returns the exit code in an error of Git, or -1 if git did not get that far.
func ExitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return -1
}

// gitMay returns the answer to a command for which exit code 1 means "none".
func (c Checkout) gitMay(ctx context.Context, args ...string) (string, error) {
	out, err := c.Git(ctx, args...)
	if ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// Person returns the user's name as git knows it, or else their account's. With an error, the name is only a stand-in.
func (c Checkout) Person(ctx context.Context) (string, error) {
	var failure error
	for _, key := range []string{"user.name", "user.email"} {
		value, err := c.gitMay(ctx, "config", key)
		failure = cmp.Or(failure, err)
		if value != "" {
			return value, failure
		}
	}
	if account, err := user.Current(); err == nil {
		return account.Username, failure
	}
	return "unknown", failure
}
