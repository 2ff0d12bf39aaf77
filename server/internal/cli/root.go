package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
)

func (a *application) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "freshet",
		Short: "Keep your team's knowledge for AI coding assistants true",
		Long: `Freshet keeps the instructions for your AI coding assistants true: the sections
of files such as AGENTS.md, and entries written in Freshet. An assistant flags
a stale one as a refresh task; you or your assistant repair it. Every edit is a
version and every delete can be undone. An id may be shortened to any unique
start, and a section may be named as FILE:LINE.`,
		Example: `  freshet connect                # give your assistants the tools and hooks
  freshet check                  # find what is stale in your instruction files
  freshet audit --with claude    # have the rest verified against the code, once
  freshet context src/app.ts     # see what an assistant is told there
  freshet refresh list           # see what has been flagged`,
		Version:       Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.SetVersionTemplate("freshet {{.Version}}\n")
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", ".", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&a.asJSON, "json", false, "print one JSON object")
	_ = root.MarkPersistentFlagDirname("directory")
	cobra.EnableCommandSorting = false
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Sections and entries:", []*cobra.Command{
			a.addCommand(), a.editCommand(), a.moveCommand(), a.listCommand(), a.showCommand(), a.searchCommand(), a.contextCommand(),
		}},
		{"Keeping them true:", []*cobra.Command{
			a.statusCommand(), a.checkCommand(), a.auditCommand(), a.verifyCommand(), a.refreshCommand(),
		}},
		{"History and archive:", []*cobra.Command{
			a.historyCommand(), a.diffCommand(), a.revertCommand(), a.deleteCommand(), a.restoreCommand(), a.purgeCommand(),
		}},
		{"Setting up:", []*cobra.Command{
			a.connectCommand(), a.doctorCommand(), a.importCommand(), a.exportCommand(), a.workspaceCommand(), a.linkCommand(),
		}},
		{"Teams:", []*cobra.Command{a.teamCommand(), a.serveCommand()}},
		{"For assistants and editors:", []*cobra.Command{a.mcpCommand(), a.hookCommand(), a.lspCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

// action is what a command does, in a session, with its arguments.
type action func(ctx context.Context, s *app.Session, args []string) error

// firstCommands are what a person tries in a fresh clone, where they are told of its workspace.
var firstCommands = []string{"status", "list", "search", "context", "add", "import", "connect", "doctor", "refresh list"}

// command declares a command. use is its name and arguments: ID is one, [PATH] is optional, and ID... is many.
func (a *application) command(use, short, example string, run action) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  " + strings.ReplaceAll(example, "\n", "\n  "),
		Args: argumentsOf(use), ValidArgsFunction: a.completeArguments(use),
		RunE: func(command *cobra.Command, args []string) error {
			a.started = true
			s, err := a.openSession(command.Context())
			if err != nil {
				return err
			}
			if slices.Contains(firstCommands, strings.TrimPrefix(command.CommandPath(), "freshet ")) {
				a.offerWorkspace(command.Context(), s)
			}
			if err := resolvePlaces(command.Context(), s, use, args); err != nil {
				return err
			}
			return run(command.Context(), s, args)
		},
	}
}

// parent declares a command that only groups others.
func parent(name, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short}
	command.AddCommand(children...)
	command.RunE = func(_ *cobra.Command, args []string) error {
		var names []string
		for _, child := range children {
			names = append(names, child.Name())
		}
		if len(args) > 0 {
			return misuse(fmt.Sprintf("%q is not a %s command. Use one of: %s.", args[0], name, strings.Join(names, ", ")))
		}
		return misuse(fmt.Sprintf("%s needs a command: %s.", name, strings.Join(names, ", ")))
	}
	return command
}

// argumentsOf checks the number of arguments against a use line, so that help and parsing agree.
func argumentsOf(use string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		expected := strings.Fields(use)[1:]
		for i, word := range expected {
			if i >= len(args) && !strings.HasPrefix(word, "[") {
				return misuse(fmt.Sprintf("%s is missing.", strings.TrimSuffix(word, "...")))
			}
		}
		if len(args) > len(expected) && !strings.Contains(use, "...") {
			return misuse(fmt.Sprintf("Unexpected argument %q.", args[len(expected)]))
		}
		return nil
	}
}

// require and exclusive check flags with the arguments, in plainer words than cobra's own.
func require(command *cobra.Command, flag string) {
	command.Args = cobra.MatchAll(command.Args, func(*cobra.Command, []string) error {
		if !command.Flags().Changed(flag) {
			return misuse("--" + flag + " is missing.")
		}
		return nil
	})
}

func exclusive(command *cobra.Command, one, other string) {
	command.Args = cobra.MatchAll(command.Args, func(*cobra.Command, []string) error {
		if command.Flags().Changed(one) && command.Flags().Changed(other) {
			return misuse("Give --" + one + " or --" + other + ", not both.")
		}
		return nil
	})
}

// enumFlag declares a flag whose values the shell can complete. The service is what refuses a wrong one.
func enumFlag[E ~string](command *cobra.Command, target *E, name, usage string, values []string) {
	command.Flags().Var(enumValue[E]{target}, name, usage+": "+strings.Join(values, ", "))
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

type enumValue[E ~string] struct{ target *E }

func (v enumValue[E]) String() string { return string(*v.target) }
func (enumValue[E]) Type() string     { return "string" }

func (v enumValue[E]) Set(text string) error {
	*v.target = E(text)
	return nil
}

func limitFlag(command *cobra.Command, target *int) {
	command.Flags().IntVar(target, "limit", 0, "show at most `N`")
}

// ifGiven returns a pointer to value if its flag was on the command line, and nil otherwise.
func ifGiven[T any](command *cobra.Command, flag string, value T) *T {
	if command.Flags().Changed(flag) {
		return &value
	}
	return nil
}

func argOr(args []string, i int, fallback string) string {
	if i < len(args) {
		return args[i]
	}
	return fallback
}
