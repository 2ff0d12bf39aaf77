package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/check"
	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/report"
	"freshet/server/internal/check/review"
	"freshet/server/internal/text/lazy"
)

var checkFormats = []string{"text", "concise", "json", "sarif", "github", "markdown"}

var findingID = lazy.Regexp(`^[0-9a-f]{8,}$`)

// checkRun is one run of check: its flags, and what came of it.
type checkRun struct {
	app         *application
	request     check.Request
	format      string
	yes, strict bool

	outcome check.Outcome
}

func (a *application) checkCommand() *cobra.Command {
	run := checkRun{app: a, format: "text"}
	command := a.command("check [PATH...]", "Find what the repository proves stale, in instruction files and entries",
		`freshet check                                       # needs no set-up, and changes nothing
freshet check --fix                                 # offers to write the new paths and names
freshet check --staged                              # before a commit
freshet check --since origin/main --format github   # in a pull request
freshet check --dismiss 5f2c9a1b                    # that finding is wrong: the text is still true`,
		run.run)
	flags := command.Flags()
	flags.BoolVar(&run.request.All, "all", false, "show possible findings too, and guesses at what a change made stale")
	flags.StringVar(&run.request.Since, "since", "", "report only what the change since `REV` made stale")
	flags.BoolVar(&run.request.Staged, "staged", false, "report only what the staged change makes stale, as git's index has it")
	flags.BoolVar(&run.request.Files, "files", false, "leave the stored entries out")
	flags.BoolVar(&run.strict, "strict", false, "exit 1 if anything could not be checked")
	flags.BoolVar(&run.request.Flag, "flag", false, "open a refresh task for each text with sure findings")
	flags.BoolVar(&run.request.Fix, "fix", false, "show the sure fixes, and apply them if you agree")
	flags.BoolVar(&run.yes, "yes", false, "with --fix, do not ask")
	flags.BoolVar(&run.request.Now, "now", false, "with --flag or --fix, do not wait for a change to reach the default branch")
	flags.StringArrayVar(&run.request.Dismiss, "dismiss", nil, "remember that the finding with this `ID` is wrong; more ids may follow")
	enumFlag(command, &run.format, "format", "the output", checkFormats)
	return command
}

func (r *checkRun) run(ctx context.Context, s *app.Session, paths []string) error {
	switch {
	case !slices.Contains(checkFormats, r.format):
		return misuse(fmt.Sprintf("%q is not a format. Use one of: %s.", r.format, strings.Join(checkFormats, ", ")))
	case r.app.asJSON && r.format != "text" && r.format != "json":
		return misuse("Give --json or --format " + r.format + ", not both.")
	case r.request.Staged && r.request.Since != "":
		return misuse("Give --staged or --since, not both.")
	case r.yes && !r.request.Fix:
		return misuse("--yes goes with --fix.")
	case r.request.Now && !r.request.Fix && !r.request.Flag:
		return misuse("--now goes with --flag or --fix.")
	}
	r.app.asJSON = r.app.asJSON || r.format == "json"
	r.app.rawOutput = !slices.Contains([]string{"text", "concise", "json"}, r.format)
	for _, path := range paths {
		// --dismiss A B is as natural as --dismiss A --dismiss B.
		if len(r.request.Dismiss) > 0 && findingID().MatchString(path) {
			r.request.Dismiss = append(r.request.Dismiss, path)
		} else {
			r.request.Paths = append(r.request.Paths, path)
		}
	}
	if err := r.check(ctx, s); err != nil {
		return err
	}
	if err := r.print(); err != nil {
		return err
	}
	if r.outcome.HasSure() || r.outcome.GitFailed || (r.strict && len(r.outcome.Unchecked) > 0) {
		return exitCode(exitRefused)
	}
	return nil
}

func (r *checkRun) check(ctx context.Context, s *app.Session) (err error) {
	// pre-commit names a range in these before a push, and under --from-ref. Nothing is staged then.
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); r.request.Staged && from != "" && to != "" {
		r.request.Staged, r.request.Since = false, from
		if !s.Pipeline.IsCheckedOut(ctx, to) {
			r.outcome.Findings = []drift.Finding{}
			r.outcome.Unchecked = []string{"The commits up to " + to + ", since that is not what is checked out."}
			return nil
		}
	}
	stopWaiting := showWait(r.app.Err)
	defer stopWaiting()
	r.request.Agrees = func(diffs ...string) bool {
		stopWaiting()
		return r.app.agrees(ctx, r.yes, diffs...)
	}
	r.outcome, err = s.Pipeline.Run(ctx, r.request)
	if !r.app.asJSON && !r.request.All {
		r.outcome.Review = slices.DeleteFunc(r.outcome.Review, func(item review.Item) bool { return item.Cause == review.Words })
	}
	return err
}

func (r *checkRun) print() error {
	if !r.app.rawOutput {
		return r.app.show(r.outcome, r.printText)
	}
	p := newPrinter(r.app.Out)
	switch r.format {
	case "sarif":
		p.write(visibleJSON(report.SARIF(r.outcome.Checked, Version)))
	case "markdown":
		p.write(visible(report.Markdown(r.outcome.Checked)))
	default:
		p.write(visible(report.GitHub(r.outcome.Checked)))
	}
	return p.err
}
