package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"freshet/server/internal/api"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
)

type exported struct {
	Out     string `json:"out"`
	Entries int    `json:"entries"`
}

func (a *app) exportCommand() *cobra.Command {
	var out string
	format := "jsonl"
	command := a.command("export", "Write a full backup, or the entries as Markdown files",
		"freshet export --out backup.jsonl                   # entries, versions, archive and tasks\nfreshet export --format markdown --out knowledge/   # a file for each live entry",
		func(ctx context.Context, s *session.Session, _ []string) (err error) {
			result, write := exported{Out: out}, exportToFile
			switch {
			case format == "markdown" && out != "" && out != "-":
				write = exportMarkdown
			case format == "markdown":
				return misuse("A Markdown export is a folder. Name it with --out.")
			case format != "jsonl":
				return misuse(fmt.Sprintf("%q is not an export format. Use jsonl or markdown.", format))
			case (out == "" || out == "-") && a.asJSON:
				return a.exportAsOneObject(ctx, s)
			case out == "" || out == "-":
				_, err := exportJSONLines(ctx, s, a.Out)
				return err
			}
			if result.Entries, err = write(ctx, s, a.onDisk(out)); err != nil {
				return err
			}
			return a.show(result, func(p *printer) { p.linef("Exported %s to %s.", count(result.Entries, "entry", "entries"), out) })
		})
	enumFlag(command, &format, "format", "the format", []string{"jsonl", "markdown"})
	command.Flags().StringVar(&out, "out", "", "write to `PATH` instead of standard output")
	return command
}

// exportAsOneObject keeps the promise of --json, which JSON Lines on standard output would break.
func (a *app) exportAsOneObject(ctx context.Context, s *session.Session) error {
	list, err := api.ExportRecords.Call(ctx, s, api.Page{})
	if err != nil {
		return err
	}
	return a.show(object{"entries": list.Records, "tombstones": append([]knowledge.Tombstone{}, list.Tombstones...)}, nil)
}

func exportJSONLines(ctx context.Context, s *session.Session, out io.Writer) (entries int, err error) {
	header := formats.JSONLinesHeader
	err = s.Export(ctx, func(page formats.Export) error {
		// The header waits for the first page, so that a failure prints no half of an export.
		if _, err := io.WriteString(out, header); err != nil {
			return err
		}
		header, entries = "", entries+len(page.Records)
		return page.WriteJSONLines(out)
	})
	return entries, err
}

// exportToFile replaces an earlier backup only once the new one is whole.
func exportToFile(ctx context.Context, s *session.Session, file string) (int, error) {
	cannotWrite := func(err error) error {
		return knowledge.Errorf(knowledge.InvalidArgs, "Cannot write %s (%v). Give --out a file in a folder that exists and has room.", file, errors.Unwrap(err))
	}
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || (info.Size() > 0 && !formats.HoldsJSONLines(file))) {
		return 0, knowledge.Errorf(knowledge.InvalidArgs, "%s exists and is not an earlier export, so it was left alone. Give --out another name.", file)
	}
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.tmp")
	if err != nil {
		return 0, cannotWrite(err)
	}
	defer func() { _ = os.Remove(draft.Name()) }() // already gone if it was renamed
	entries, err := exportJSONLines(ctx, s, draft)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	if err := os.Rename(draft.Name(), file); err != nil {
		return 0, cannotWrite(err)
	}
	return entries, nil
}

func exportMarkdown(ctx context.Context, s *session.Session, folder string) (int, error) {
	list, err := api.ListEntries.Call(ctx, s.Unjudged(), api.ListEntriesParams{})
	if err != nil {
		return 0, err
	}
	return len(list.Entries), formats.WriteMarkdown(folder, list.Entries)
}
