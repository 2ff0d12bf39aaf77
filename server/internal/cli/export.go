package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

type exported struct {
	Out     string `json:"out"`
	Entries int    `json:"entries"`
}

func (a *application) exportCommand() *cobra.Command {
	var out string
	format := "jsonl"
	command := a.command("export", "Write a full backup, or the entries as Markdown files",
		"freshet export --out backup.jsonl                   # entries, versions, archive and tasks\n"+
			"freshet export --format markdown --out knowledge/   # a file for each live entry",
		func(ctx context.Context, s *app.Session, _ []string) (err error) {
			s.Workspace.NeedServer() // a backup must not be behind
			result, write := exported{Out: out}, s.ExportBackup
			switch {
			case format == "markdown" && out != "" && out != "-":
				write = s.ExportMarkdown
			case format == "markdown":
				return misuse("A Markdown export is a folder. Name it with --out.")
			case format != "jsonl":
				return misuse(fmt.Sprintf("%q is not an export format. Use jsonl or markdown.", format))
			case (out == "" || out == "-") && a.asJSON:
				return a.exportAsOneObject(ctx, s)
			case out == "" || out == "-":
				_, err := exchange.WriteJSONLines(ctx, s, a.Out)
				return err
			}
			if result.Entries, err = write(ctx, a.onDisk(out)); err != nil {
				return err
			}
			return a.show(result, func(p *printer) {
				p.linef("Exported %s to %s.", knowledge.Count(result.Entries, "entry", "entries"), out)
			})
		})
	enumFlag(command, &format, "format", "the format", []string{"jsonl", "markdown"})
	command.Flags().StringVar(&out, "out", "", "write to `PATH` instead of standard output")
	return command
}

// exportAsOneObject keeps the promise of --json, which JSON Lines on standard output would break.
func (a *application) exportAsOneObject(ctx context.Context, s *app.Session) error {
	list, err := api.ExportRecords.Call(ctx, s, api.Page{})
	if err != nil {
		return err
	}
	return a.show(object{"entries": list.Records, "tombstones": append([]knowledge.Tombstone{}, list.Tombstones...)}, nil)
}
