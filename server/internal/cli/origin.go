package cli

import (
	"context"

	"github.com/spf13/cobra"

	"freshet/server/internal/importer"
	"freshet/server/internal/session"
)

const originAdvice = "`freshet origin update ID` has an entry follow its file, and `freshet origin apply ID` the file follow the entry."

func (a *app) originCommand() *cobra.Command {
	return parent("origin", "Make an imported entry and its file agree",
		a.syncCommand("update", "Update an entry from the file that it was imported from", false),
		a.syncCommand("apply", "Write an entry's text into the file that it was imported from", true))
}

type originOutcome struct {
	ID      string `json:"id"`
	File    string `json:"file"`
	Diff    string `json:"diff"`
	Applied bool   `json:"applied"`
}

func (a *app) syncCommand(name, short string, toFile bool) *cobra.Command {
	var yes bool
	command := a.command(name+" ID", short, "freshet origin "+name+" 7k2m   # shows the diff, and asks",
		func(ctx context.Context, s *session.Session, args []string) error {
			params := importer.OriginParams{ID: args[0], ToFile: toFile}
			change, err := s.Importer.PreviewOrigin(ctx, params)
			if err != nil {
				return err
			}
			outcome := originOutcome{ID: change.ID, File: change.File, Diff: change.Diff}
			if change.Diff != "" && a.agrees(ctx, yes, change.Diff) {
				params.Reviewed, outcome.Applied = change.Token, true
				if _, err := s.Importer.SyncOrigin(ctx, params); err != nil {
					return err
				}
			}
			return a.show(outcome, func(p *printer) {
				switch {
				case change.Diff == "":
					p.linef("The entry and %s have the same text already.", change.File)
				case outcome.Applied:
					p.linef("The entry and %s agree now.", change.File)
				default:
					p.linef(nothingChanged)
				}
			})
		})
	command.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return command
}
