package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/importer"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const originAdvice = "`freshet origin update ID` has an entry follow its file, and `freshet origin apply ID` the file follow the entry."

func (a *application) originCommand() *cobra.Command {
	return parent("origin", "Choose which of an imported entry and its file counts",
		a.handOverCommand("follow", "Archive unedited imports, so that their sections stand alone", "Archived", importer.Importer.Follow),
		a.handOverCommand("detach", "Make imports Freshet's own, whatever becomes of their files", "Detached", importer.Importer.Detach),
		a.syncCommand("update", "Update an entry from the file that it was imported from", false),
		a.syncCommand("apply", "Write an entry's text into the file that it was imported from", true))
}

const idsOrAll = "Give an ID or --all, and not both."

type handOver func(importer.Importer, context.Context, importer.ChosenImports) (importer.Handled, error)

func (a *application) handOverCommand(name, short, verb string, run handOver) *cobra.Command {
	var chosen importer.ChosenImports
	command := a.command(name+" [ID...]", short, "freshet origin "+name+" 7k2m\nfreshet origin "+name+" --all",
		func(ctx context.Context, s *app.Session, args []string) error {
			if chosen.All == (len(args) > 0) {
				return misuse(idsOrAll)
			}
			chosen.IDs = args
			handled, err := run(s.Importer, ctx, chosen)
			if err != nil {
				return err
			}
			return a.show(handled, func(p *printer) {
				p.left(handled.Left)
				p.linef("%s %s.", verb, knowledge.Count(len(handled.Entries), "entry", "entries"))
			})
		})
	command.Flags().BoolVar(&chosen.All, "all", false, "every imported entry")
	return command
}

func (p *printer) left(items []api.ImportItem) {
	for _, item := range items {
		p.linef("Left %s \"%s\": %s.", styled{cyan, item.ID}, item.Title, strings.TrimSuffix(item.Detail, "."))
	}
}

type originOutcome struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Diff    string `json:"diff"`
	Applied bool   `json:"applied"`
}

// syncRun is one run of `origin update` or `origin apply`.
type syncRun struct {
	app              *application
	toFile, yes, all bool
}

func (a *application) syncCommand(name, short string, toFile bool) *cobra.Command {
	run := &syncRun{app: a, toFile: toFile}
	command := a.command(name+" [ID]", short, "freshet origin "+name+" 7k2m   # shows the diff, and asks\nfreshet origin "+name+" --all",
		func(ctx context.Context, s *app.Session, args []string) error {
			switch {
			case run.all == (len(args) > 0):
				return misuse(idsOrAll)
			case run.all:
				return run.syncAll(ctx, s)
			}
			return run.syncOne(ctx, s, args[0])
		})
	command.Flags().BoolVar(&run.yes, "yes", false, "do not ask")
	command.Flags().BoolVar(&run.all, "all", false, "every imported entry that needs it")
	return command
}

func (r *syncRun) syncOne(ctx context.Context, s *app.Session, id string) error {
	params := importer.OriginParams{ID: id, ToFile: r.toFile}
	change, err := s.Importer.PreviewOrigin(ctx, params)
	if err != nil {
		return err
	}
	outcome := originOutcome{ID: change.ID, File: change.File, Diff: change.Diff}
	if change.Diff != "" && r.app.agrees(ctx, r.yes, change.Diff) {
		params.Reviewed, outcome.Applied = change.Token, true
		if _, err := s.Importer.SyncOrigin(ctx, params); err != nil {
			return err
		}
	}
	return r.app.show(outcome, func(p *printer) {
		switch {
		case change.Diff == "":
			p.linef("The entry and %s have the same text already.", change.File)
		case outcome.Applied:
			p.linef("The entry and %s agree now.", change.File)
		default:
			p.linef(nothingChanged)
		}
	})
}

func (r *syncRun) syncAll(ctx context.Context, s *app.Session) error {
	plan, err := s.Importer.PreviewAll(ctx, r.toFile)
	if err != nil {
		return err
	}
	var diffs []string
	for _, change := range plan.Changes {
		diffs = append(diffs, change.Diff)
	}
	applied := len(diffs) > 0 && r.app.agrees(ctx, r.yes, diffs...)
	if applied {
		if err := s.Importer.SyncAll(ctx, plan); err != nil {
			return err
		}
	}
	outcomes := []originOutcome{}
	for _, change := range plan.Changes {
		outcomes = append(outcomes, originOutcome{ID: change.ID, File: change.File, Diff: change.Diff, Applied: applied})
	}
	return r.app.show(map[string]any{"changes": outcomes, "left": plan.Left}, func(p *printer) {
		p.left(plan.Left)
		switch {
		case len(diffs) == 0:
			p.linef("There is nothing to change.")
		case applied:
			p.linef("%s now with the files.", knowledge.Count(len(diffs), "entry agrees", "entries agree"))
		default:
			p.linef(nothingChanged)
		}
	})
}
