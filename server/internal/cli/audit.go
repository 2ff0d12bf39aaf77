package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/assistant/connect"
	"freshet/server/internal/check/audit"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// mostAuditRows keeps the list of an audit that has hardly begun to a screen or two.
const mostAuditRows = 20

func (a *application) auditCommand() *cobra.Command {
	var params app.AuditParams
	var with string
	command := a.command("audit [PATH...]", "List the statements that need verifying, or have your assistant verify them",
		`freshet audit                          # what is unverified, or cites code that has changed
freshet audit --with claude AGENTS.md  # starts your own assistant on it
freshet audit --all`,
		func(ctx context.Context, s *app.Session, paths []string) error {
			params.Paths = paths
			audited, err := s.Audit(ctx, params)
			switch {
			case err != nil:
				return err
			case with != "":
				return a.auditWith(ctx, s, with, paths)
			}
			return a.show(audited, func(p *printer) { p.audit(audited, params.All) })
		})
	command.Flags().BoolVar(&params.All, "all", false, "list every statement, with its state")
	enumFlag(command, &with, "with", "start this assistant with the audit's prompt", terminalAssistants())
	exclusive(command, "with", "all")
	exclusive(command, "with", "json")
	return command
}

func terminalAssistants() (ids []string) {
	for _, client := range connect.All() {
		if client.PromptArgs != nil {
			ids = append(ids, client.ID)
		}
	}
	return ids
}

// auditWith grants the assistant nothing: it asks its user for leave as it always does.
func (a *application) auditWith(ctx context.Context, s *app.Session, id string, names []string) error {
	client, err := connect.Named(id)
	if err != nil || client.PromptArgs == nil {
		return misuse(fmt.Sprintf(
			"%q cannot be started from a terminal. Use one of: %s. In any other, ask for the prompt audit_instructions.",
			id, strings.Join(terminalAssistants(), ", ")))
	}
	program, err := exec.LookPath(client.Program)
	if err != nil {
		return knowledge.Errorf(knowledge.NotFound,
			"%s is not on your PATH. Install %s, or name another assistant.", client.Program, client.Name)
	}
	paths, err := s.ResolveAll(ctx, names)
	if err != nil {
		return err
	}
	prompt := delivery.AuditPrompt(knowledge.Names(paths...)) +
		"\n\nIf you have no tool called freshet_audit, and a search of your tools finds none, " +
		"stop, and tell me to run: freshet connect " + client.ID
	// Windows hands a batch file's arguments to cmd.exe, which would cut the prompt at its first line and run parts of a path.
	if extension := strings.ToLower(filepath.Ext(program)); extension == ".cmd" || extension == ".bat" {
		_, _ = fmt.Fprintln(a.Out, prompt)
		return knowledge.Errorf(knowledge.InvalidArgs,
			"%s is a batch file, and cannot be given a prompt. Start it, and paste the text above.", program)
	}
	// Ctrl+C belongs to the assistant, so ctx does not end it.
	run := exec.Command(program, append(slices.Clone(client.PromptArgs), prompt)...)
	run.Dir, run.Stdin, run.Stdout, run.Stderr = s.Checkout.Root, a.In, a.Out, a.Err
	err = run.Run()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(max(failed.ExitCode(), exitRefused))
	}
	if err != nil {
		return knowledge.Errorf(knowledge.NotFound,
			"%s did not start: %v. Check that `%s` runs by itself.", client.Name, err, client.Program)
	}
	audited, err := s.Audit(context.WithoutCancel(ctx), app.AuditParams{Paths: names})
	if err != nil {
		return err
	}
	return a.show(audited, func(p *printer) { p.linef("%s.", audited.Counts.Progress()) })
}

func (p *printer) audit(audited app.Audited, isAll bool) {
	shown := audited.Statements
	if !isAll {
		shown = shown[:min(len(shown), max(mostAuditRows, audited.Counts.Changed))]
	}
	colours := map[knowledge.StatementState]style{knowledge.Verified: green, knowledge.Changed: yellow, knowledge.Flagged: red}
	for _, s := range shown {
		p.linef("%s  %s  %s", styled{cyan, s.Place()}, styled{cmp.Or(colours[s.State], dim), string(s.State)},
			knowledge.Shorten(strings.Join(strings.Fields(s.Text), " "), 100))
		if s.State == knowledge.Changed {
			changed := strings.Join(s.ChangedCites, ", ")
			p.linef("    %s", styled{dim, "Changed: " + changed + ". If it is still true: freshet verify " + s.ID})
		}
	}
	if more := len(audited.Statements) - len(shown); more > 0 {
		p.linef("%s", styled{dim, fmt.Sprintf("… and %d more. --all lists every one.", more)})
	}
	if len(shown) > 0 {
		p.linef("")
	}
	for _, gap := range audited.Unchecked {
		p.linef("%s %s", styled{yellow, "Not checked:"}, gap)
	}
	if audited.Counts.Total == 0 {
		p.linef("Found no statements there. They are in instruction files, such as AGENTS.md, and in entries.")
		return
	}
	p.linef("%s.", styled{bold, audited.Counts.Progress()})
	if audited.Counts.Unverified+audited.Counts.Changed > 0 {
		assistants := strings.Join(terminalAssistants(), ", ")
		p.linef("%s", styled{dim, "`freshet audit --with ASSISTANT` has your assistant read the code: " + assistants + "."})
	}
}

func (a *application) verifyCommand() *cobra.Command {
	var given api.GivenVerdict
	var isAdvice, isForgotten bool
	command := a.command("verify STATEMENT", "Say that a statement is true, and cite the code that shows it",
		`freshet verify AGENTS.md:12 --cite src/pay.ts:3-6   # or a folder's names: --cite src/ways/
freshet verify AGENTS.md:12                         # still true, after its cited code changed
freshet verify s5f2c9a1b7d0 --advice                # by its id`,
		func(ctx context.Context, s *app.Session, args []string) error {
			var place api.FlagParams
			nameSubject(&place, args[0])
			given.ID, given.File, given.Line = place.SubjectID, string(place.File), place.Line
			switch given.Verdict = string(audit.True); {
			case isAdvice:
				given.Verdict = string(audit.IsAdvice)
			case isForgotten:
				given.Verdict = string(audit.Forget)
			}
			verified, err := s.Verify(ctx, api.VerifyParams{Verdicts: []api.GivenVerdict{given}})
			if err != nil {
				return err
			}
			result := verified.Results[0]
			if result.Error != nil {
				return result.Error
			}
			return a.show(result, func(p *printer) {
				cites := strings.TrimSuffix(": "+strings.Join(result.Cites, ", "), ": ")
				p.linef("%s is %s%s.", styled{cyan, result.Place}, result.State, cites)
				p.linef("%s", styled{dim, verified.Progress + "."})
			})
		})
	command.Flags().StringArrayVar(&given.Cites, "cite", nil, "`PATH:FROM-TO`, PATH:LINE or FOLDER/, from the root; may be repeated")
	command.Flags().BoolVar(&isAdvice, "advice", false, "no change to the code could make it false")
	command.Flags().BoolVar(&isForgotten, "forget", false, "take its verdict back")
	exclusive(command, "cite", "advice")
	exclusive(command, "cite", "forget")
	exclusive(command, "advice", "forget")
	return command
}
