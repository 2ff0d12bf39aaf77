package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (a *application) moveCommand() *cobra.Command {
	var toFile app.ToFileParams
	var toStore bool
	command := a.command("move ID...", "Move entries into an instruction file, or sections into the store",
		`freshet move 7k2m --to-file AGENTS.md    # or auto, for the file that suits it
freshet move AGENTS.md:12 --to-store
freshet move docs/AGENTS.md --to-store   # every section of the file`,
		func(ctx context.Context, s *app.Session, args []string) error {
			switch {
			case toStore:
				return a.moveToStore(ctx, s, args)
			case toFile.File == "":
				return misuse("Give --to-file FILE or --to-store. To change where an entry applies, use `freshet edit ID --path PATH`.")
			}
			toFile.IDs = args
			return a.showMoved(s.MoveToFile(ctx, toFile))
		})
	command.Flags().StringVar(&toFile.File, "to-file", "", "make each entry a section of `FILE`, or with auto of the one that suits it")
	command.Flags().BoolVar(&toStore, "to-store", false, "make each section an entry, and take it out of its file")
	command.Flags().BoolVar(&toFile.Now, "now", false, "with --to-file, move even off the default branch")
	exclusive(command, "to-file", "to-store")
	return command
}

func (a *application) moveToStore(ctx context.Context, s *app.Session, names []string) error {
	var params app.ToStoreParams
	for _, name := range names {
		var place api.FlagParams
		switch nameSubject(&place, name); {
		case place.File == "":
			params.IDs = append(params.IDs, name)
		case place.Line == 0:
			params.Files = append(params.Files, name)
		default:
			id, err := s.SectionAt(ctx, string(place.File), place.Line)
			if err != nil {
				return err
			}
			params.IDs = append(params.IDs, id)
		}
	}
	return a.showMoved(s.MoveToStore(ctx, params))
}

func (a *application) showMoved(moved app.Moved, err error) error {
	if err != nil {
		return err
	}
	return a.show(moved, func(p *printer) {
		var ids []string
		for _, text := range moved.Moved {
			place := "the store, as " + string(text.To.Kind)
			if text.To.IsSection() {
				place = placeIn(text.To.Origin.File.Rel(), text.To.Line) + ", as section"
			}
			p.linef("Moved \"%s\" to %s %s.", text.From.Title, place, styled{cyan, text.To.ID})
			p.warnings("", text.To.Warnings)
			ids = append(ids, text.From.ID)
		}
		p.notes(moved.Notes)
		if moved.VisibleTo == knowledge.Machine {
			p.linef("Only this machine has the text now.")
		}
		p.linef("Undo with: freshet restore %s", strings.Join(ids, " "))
	})
}

// notes prints what a text's new place could not express.
func (p *printer) notes(notes []string) {
	for _, note := range notes {
		p.linef("%s %s", styled{yellow, "Note:"}, note)
	}
}
