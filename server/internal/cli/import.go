package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/team"
)

var errNoExport = knowledge.Errorf(knowledge.InvalidArgs,
	"import takes only exports, or --from pathrule. Instruction files need no import: Freshet reads them where they are. "+
		"To keep a file's text in Freshet instead, run `freshet move FILE --to-store`.")

func (a *application) importCommand() *cobra.Command {
	var dryRun, undo, force bool
	var from string
	command := a.command("import [PATH...]", "Bring in an export, or Pathrule's entries",
		`freshet import backup.jsonl             # an export, or plain lines of kind, title and content
freshet import --from pathrule --dry-run
freshet import --undo                   # take back your last import`,
		func(ctx context.Context, s *app.Session, args []string) error {
			exports := slices.DeleteFunc(slices.Clone(args), func(name string) bool {
				return !a.isJSONLines(name) && !exchange.IsMarkdownExport(a.onDisk(name))
			})
			missing := slices.IndexFunc(args, func(name string) bool {
				_, err := os.Stat(a.onDisk(name))
				return os.IsNotExist(err) && !slices.Contains(exports, name)
			})
			switch {
			case force:
				return errNoExport
			case (undo || from != "") && len(args) > 0:
				return misuse("--undo and --from take no paths.")
			case undo:
				return a.undoImport(ctx, s)
			case from == "pathrule":
				return a.showImport(s.ImportPathrule(ctx, dryRun))
			case from != "":
				return misuse(fmt.Sprintf("Cannot import from %q. The one source is pathrule.", from))
			case missing >= 0:
				return knowledge.Errorf(knowledge.NotFound, "%s: There is no such file or folder. Check its name.", args[missing])
			case len(exports) < max(1, len(args)):
				return errNoExport
			}
			return a.importExports(ctx, s, args, dryRun)
		})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show what would happen, and change nothing")
	command.Flags().BoolVar(&undo, "undo", false, "take back your last import")
	command.Flags().BoolVar(&force, "force", false, "")
	_ = command.Flags().MarkHidden("force") // it is here to be refused with advice
	enumFlag(command, &from, "from", "read another product's local store", []string{"pathrule"})
	exclusive(command, "undo", "dry-run")
	exclusive(command, "undo", "from")
	return command
}

func (a *application) undoImport(ctx context.Context, s *app.Session) error {
	return callAndShow(ctx, a, s, api.UndoImport, api.NoParams{}, func(p *printer, undone api.Undone) {
		for _, kept := range undone.Kept {
			p.linef("Kept %s \"%s\": %s.", styled{cyan, kept.ID}, kept.Title, kept.Detail)
		}
		p.linef("Took back %s. History and the archive keep what the import wrote.", knowledge.Count(undone.Undone, "entry", "entries"))
	})
}

func (a *application) isJSONLines(name string) bool {
	hasExtension := slices.Contains([]string{".jsonl", ".ndjson", ".json"}, strings.ToLower(filepath.Ext(name)))
	return hasExtension || a.isStream(name) || exchange.HoldsJSONLines(a.onDisk(name))
}

const standardInput = "/dev/stdin"

// isStream reports whether a name stands for standard input or a pipe, which cannot be looked into without using it up.
func (a *application) isStream(name string) bool {
	if name == "-" || name == standardInput || strings.HasPrefix(name, "/dev/fd/") {
		return true
	}
	info, err := os.Stat(a.onDisk(name))
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

func (a *application) importExports(ctx context.Context, s *app.Session, names []string, dryRun bool) error {
	var batch exchange.Batch
	for _, name := range names {
		if !a.isJSONLines(name) {
			var export exchange.Export
			if err := export.ReadMarkdown(a.onDisk(name)); err != nil {
				return err
			}
			batch.Add(export)
			continue
		}
		if name == standardInput {
			name = "-" // it cannot be opened by name if it is a socket, or on Windows
		}
		lines, err := interruptibly(ctx, func() (jsonLines, error) { return a.openJSONLines(name) })
		if err != nil {
			return err
		}
		defer lines.discard()
		defer context.AfterFunc(ctx, lines.discard)() // an interrupt then ends a long pass over it
		// A team's server would refuse it, and only after all of it had been read and held here.
		if joined, _ := s.Checkout.Team(); joined.URL != "" && lines.size > team.MaxBulkBytes {
			return team.TooLarge(team.MaxBulkBytes)
		}
		if err := batch.AddJSONLines(name, lines); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	bar := newProgressBar(a.Err, batch.Count)
	report, err := s.ImportExport(ctx, batch, dryRun, bar.update)
	bar.clear()
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return a.showImport(app.Imported{ImportReport: report, Files: names, Problems: []instructions.Problem{}, DryRun: dryRun}, nil)
}

func (a *application) showImport(result app.Imported, err error) error {
	if err != nil {
		return err
	}
	return a.show(result, func(p *printer) {
		colours := map[api.Outcome]style{api.Created: green, api.Updated: green, api.Differs: yellow}
		var rows [][]styled
		for _, item := range result.Entries {
			if item.Outcome == api.Unchanged {
				continue
			}
			source := ""
			if item.Origin != nil {
				source = strings.TrimPrefix(string(item.Origin.File), "/")
			}
			rows = append(rows, []styled{
				{colours[item.Outcome], string(item.Outcome)}, {cyan, item.ID}, {plain, string(item.Kind)}, {plain, item.Title},
				{plain, source}, {dim, item.Detail},
			})
		}
		if len(rows) > 0 {
			p.table([]string{"", "ID", "KIND", "TITLE", "FROM", ""}, rows)
			p.linef("")
		}
		for _, problem := range result.Problems {
			p.linef("%s %s", styled{yellow, problem.File + ":"}, problem.Message)
		}
		p.linef("%s", importSummary(result))
	})
}

func importSummary(result app.Imported) string {
	from := knowledge.Count(len(result.Files), "file", "files")
	if len(result.Files) == 1 {
		from = result.Files[0]
	}
	summary := fmt.Sprintf("From %s: %d created, %d updated, %d unchanged", from, result.Created, result.Updated, result.Unchanged)
	if result.Differs > 0 {
		summary += fmt.Sprintf(", %d left as Freshet has them", result.Differs)
	}
	if result.Skipped > 0 {
		summary += fmt.Sprintf(", %d skipped", result.Skipped)
	}
	if result.SectionTasks > 0 {
		summary += ", and " + knowledge.Count(result.SectionTasks, "task on a section", "tasks on sections")
	}
	if result.DryRun {
		return summary + ". This was a dry run: nothing was changed."
	}
	return summary + "."
}
