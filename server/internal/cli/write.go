package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// fieldFlags declares the flags that add and edit share.
func fieldFlags(command *cobra.Command, f *knowledge.Fields, allowDuplicate *bool) {
	flags := command.Flags()
	flags.StringVar(&f.Title, "title", "", "a short name")
	flags.StringVar((*string)(&f.NodePath), "path", "", "where it applies, and below: a `PATH` from the repository's root")
	flags.StringArrayVar(&f.Globs, "glob", nil, "apply only to files that match `GLOB`; may be repeated")
	flags.Var(pathsValue{&f.RelatedPaths}, "related", "a further `PATH` where it applies; may be repeated")
	flags.StringVar(&f.Description, "description", "", "when to use it")
	flags.BoolVar(allowDuplicate, "allow-duplicate", false, "allow a title that is already used at that path")
	enumFlag(command, &f.Priority, "priority", "a rule's priority", f.Priority.Values())
	enumFlag(command, &f.Activation, "activation", "deliver it whole, or by title until asked for", f.Activation.Values())
}

func (a *application) addCommand() *cobra.Command {
	var params api.CreateParams
	var text contentFlags
	command := a.command("add memory|rule|skill", "Add a fact, a constraint or a procedure",
		`freshet add memory --title "Sessions" --path apps/web --content "Sessions live in Redis."
freshet add rule --title "No any" --glob "**/*.ts" --priority high --file rule.md
freshet add memory --title "Seeds" --content "Seed first." --to-file auto   # into the nearest AGENTS.md
freshet add skill --title "Release"      # opens $EDITOR, or reads standard input`,
		func(ctx context.Context, s *app.Session, args []string) error {
			params.Kind = knowledge.Kind(args[0])
			if !slices.Contains(params.Kind.Values(), args[0]) {
				return misuse(fmt.Sprintf("%q is not a kind of entry. Use memory, rule or skill.", args[0]))
			}
			save := func(content string) error {
				params.Content = content
				result, err := api.CreateEntry.Call(ctx, s, params)
				return a.showWrite(added, result, err)
			}
			content, err := a.givenContent(text)
			if err != nil {
				return err
			}
			if content == nil {
				return a.compose(ctx, "", save)
			}
			return save(*content)
		})
	fieldFlags(command, &params.Fields, &params.AllowDuplicate)
	text.declare(command)
	command.Flags().StringVar(&params.File, "to-file", "", "write it into the instruction `FILE`, or with auto the one that suits it")
	citeFlag(command, &params.Cites)
	require(command, "title")
	return command
}

func (a *application) editCommand() *cobra.Command {
	var params api.UpdateParams
	var fields knowledge.Fields
	var text contentFlags
	var command *cobra.Command
	command = a.command("edit ID", "Change an entry, or a section in its file, as a new version",
		`freshet edit 7k2m                                  # opens $EDITOR, or reads standard input
freshet edit 7k2m --path apps/site                 # moves it
freshet edit 7k2m --file fixed.md --refresh q9x4   # repairs it and closes the task`,
		func(ctx context.Context, s *app.Session, args []string) error {
			content, err := a.givenContent(text)
			if err != nil {
				return err
			}
			if command.Flags().Changed("expect-version") && params.ExpectedVersion < 1 {
				return misuse("Versions are numbered from 1.")
			}
			params.ID, params.Patch = args[0], patchFromFlags(command, fields)
			params.Content = content
			if params.Patch == (knowledge.Patch{}) {
				return a.editText(ctx, s, params)
			}
			return a.update(ctx, s, params, content != nil && !params.HasBase())
		})
	fieldFlags(command, &fields, &params.AllowDuplicate)
	text.declare(command)
	preconditionFlags(command, &params.Precondition)
	citeFlag(command, &params.Cites)
	return command
}

func citeFlag(command *cobra.Command, cites *[]string) {
	command.Flags().StringArrayVar(cites, "cite", nil, "verify the new statements against `PATH:FROM-TO` or FOLDER/; may be repeated")
}

func preconditionFlags(command *cobra.Command, precondition *api.Precondition) {
	flags := command.Flags()
	flags.IntVar(&precondition.ExpectedVersion, "expect-version", 0, "refuse unless the entry is still at version `N`")
	versionFlag(command, precondition)
	flags.StringVar(&precondition.RefreshID, "refresh", "", "close `TASK` as applied, in the same step")
	flags.StringVar(&precondition.RefreshNote, "note", "", "a note for that task")
	claimFlags(command, &precondition.ClaimToken, &precondition.Force)
}

func versionFlag(command *cobra.Command, precondition *api.Precondition) {
	command.Flags().StringVar(&precondition.ExpectedVersionID, "expect-version-id",
		"", "refuse unless it has this version_id (in show --json)")
}

// withoutBlanks lets an empty value clear a list: --glob "".
func withoutBlanks[T ~string](list []T) []T {
	return slices.DeleteFunc(list, func(item T) bool { return item == "" })
}

// pathsValue is a flag that may be repeated, with a path each time.
type pathsValue struct{ target *[]knowledge.Path }

func (pathsValue) String() string { return "" }
func (pathsValue) Type() string   { return "stringArray" }

func (v pathsValue) Set(text string) error {
	*v.target = append(*v.target, knowledge.Path(text))
	return nil
}

func patchFromFlags(command *cobra.Command, f knowledge.Fields) knowledge.Patch {
	return knowledge.Patch{
		Title: ifGiven(command, "title", f.Title), NodePath: ifGiven(command, "path", f.NodePath),
		Globs: ifGiven(command, "glob", withoutBlanks(f.Globs)), RelatedPaths: ifGiven(command, "related", withoutBlanks(f.RelatedPaths)),
		Priority: ifGiven(command, "priority", f.Priority), Activation: ifGiven(command, "activation", f.Activation),
		Description: ifGiven(command, "description", f.Description),
	}
}

func (a *application) editText(ctx context.Context, s *app.Session, params api.UpdateParams) error {
	entry, err := exchange.EntryAt(ctx, s, params.ID, nil)
	if err != nil {
		return err
	}
	isBlind := !params.HasBase() && !isTerminal(a.In)
	// Time passes in an editor, so the text is based on the version that was opened. Piped text keeps a claim's own base.
	if params.ExpectedVersion == 0 && params.ExpectedVersionID == "" && (params.RefreshID == "" || isTerminal(a.In)) {
		params.ExpectedVersionID = entry.VersionID
	}
	return a.compose(ctx, entry.Content, func(content string) error {
		// Many editors add a final newline to a file that was only looked at.
		if content == entry.Content+"\n" {
			content = entry.Content
		}
		params.Content = &content
		return a.update(ctx, s, params, isBlind)
	})
}

// update makes an edit. A blind one gives a whole text without having been shown the present one, so it is told whose that was.
func (a *application) update(ctx context.Context, s *app.Session, params api.UpdateParams, isBlind bool) error {
	// A claim has shown the text, and is the base.
	if isBlind && params.RefreshID != "" {
		task, _ := api.GetRefresh.Call(ctx, s, api.GetRefreshParams{RefreshID: params.RefreshID}) // the edit says what is wrong with it
		isBlind = task.Status != knowledge.InProgress || params.Force
	}
	result, err := api.UpdateEntry.Call(ctx, s, params)
	if err != nil || !isBlind {
		return a.showWrite("Updated", result, err)
	}
	replaced, historyErr := s.TextReplacedBy(ctx, result)
	shown := struct {
		api.WriteResult
		Replaced *app.Replaced `json:"replaced,omitzero"`
	}{result, replaced}
	err = a.show(shown, func(p *printer) {
		p.written("Updated", result)
		if replaced != nil {
			newPrinter(a.Err).linef("%s this replaced the text that %s wrote (%s). To get it back: %s",
				styled{yellow, "Note:"}, replaced.Name(), localTime(replaced.WrittenAt), replaced.Undo)
		}
	})
	if historyErr != nil {
		// The write stands, so this is no failure.
		newPrinter(a.Err).linef("Freshet could not tell whose text this replaced. See `freshet history %s`.", result.ID)
	}
	return err
}

const added = "Added"

func (a *application) showWrite(verb string, result api.WriteResult, err error) error {
	if err != nil {
		return err
	}
	return a.show(result, func(p *printer) { p.written(verb, result) })
}

func (p *printer) written(verb string, result api.WriteResult) {
	if !result.Changed {
		verb = "No change to"
	}
	what, where := string(result.Kind), "at "+string(result.NodePath)
	if result.IsSection() {
		what, where = "section", "in "+result.Origin.File.Rel()
	}
	p.linef("%s %s %s \"%s\" %s (version %d).", verb, what, styled{cyan, result.ID}, result.Title, where, result.Version)
	p.notes(result.Notes)
	if verb == added && !result.IsSection() && result.VisibleTo == knowledge.Machine {
		p.linef("%s", styled{dim, "Only this machine has it. `freshet move " + result.ID + " --to-file auto` puts it in the repository."})
	}
	if result.RefreshResolved {
		p.linef("Its refresh task is closed as applied.")
	}
	p.followUp(result.FollowUpID)
	p.warnings("", result.Warnings)
}
