package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

func TestMain(m *testing.M) {
	// The race detector would otherwise make every run wait a second at its exit.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	testscript.Main(m, map[string]func(){"freshet": func() { os.Exit(Main()) }})
}

// Each script in testdata is a shell transcript, run in a scratch home.
func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// These scripts have a team's server, and its owner's token.
func TestTeamScripts(t *testing.T) {
	team := teamkit.Start(t, testkit.NewDatabase(t), 0).NewTeam(knowledge.Memory)
	owner := testkit.Must(team.Authenticate(t.Context(), team.Tokens["owner"], knowledge.PersonalToken))
	runScripts(t, "testdata/team", "SERVER="+team.URL, "FRESHET_TOKEN="+team.Tokens["owner"], "TOKEN_ID="+owner.TokenID)
}

func runScripts(t *testing.T, dir string, variables ...string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, variables...)
			home := t.TempDir()
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("FRESHET_HOME", filepath.Join(home, "data"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(testkit.GitConfig), 0o644)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"keep": keep, "exits": exits},
	})
}

// keep NAME a.0.b sets a variable to a value in the last command's JSON.
func keep(script *testscript.TestScript, _ bool, args []string) {
	var value any
	script.Check(json.Unmarshal([]byte(script.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		if index, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	script.Setenv(args[0], value.(string))
}

// exits N COMMAND... runs a command that must fail with that exit code.
func exits(script *testscript.TestScript, _ bool, args []string) {
	if err := script.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
		script.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

func TestCommandReferenceIsCurrent(t *testing.T) {
	var reference strings.Builder
	var describe func(*cobra.Command)
	describe = func(command *cobra.Command) {
		if !command.HasSubCommands() {
			if command.Example == "" {
				t.Errorf("%s has no example", command.CommandPath())
			}
			fmt.Fprintf(&reference, "\n### %s %s\n\n%s.\n\n```sh\n%s\n```\n", command.Parent().CommandPath(), command.Use, command.Short,
				strings.ReplaceAll(command.Example[2:], "\n  ", "\n"))
			if flags := command.LocalFlags().FlagUsages(); flags != "" {
				fmt.Fprintf(&reference, "\n```text\n%s```\n", strings.ReplaceAll(flags, "      --", "--"))
			}
		}
		for _, child := range command.Commands() {
			describe(child)
		}
	}
	describe((&application{}).rootCommand())
	testkit.GoldenSection(t, "../../../docs/cli.md", "commands", reference.String())
}
