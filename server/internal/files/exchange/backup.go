package exchange

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

const pageSize = 500

// Pages hands a whole workspace to use, a page at a time, so that none of it need be held.
// Each entry comes with its versions and tasks as they stood at one moment.
func Pages(ctx context.Context, source api.Caller, use func(Export) error) error {
	page := api.Page{Limit: pageSize}
	for {
		list, err := api.ExportRecords.Call(ctx, source, page)
		if err != nil {
			return err
		}
		err = use(Export{Records: list.Records, Tombstones: list.Tombstones, SectionTasks: list.SectionTasks})
		if err != nil || list.NextCursor == "" {
			return err
		}
		page.Cursor = list.NextCursor
	}
}

// WriteJSONLines writes an export of a workspace, and returns how many entries it has.
func WriteJSONLines(ctx context.Context, source api.Caller, out io.Writer) (entries int, err error) {
	// The header waits for the first page, so that a failure prints no half of an export.
	unwritten := header
	err = Pages(ctx, source, func(page Export) error {
		if _, err := io.WriteString(out, unwritten); err != nil {
			return err
		}
		unwritten = ""
		entries += len(page.Records)
		return page.writeLines(out)
	})
	return entries, err
}

// WriteBackup writes an export to a file. It replaces nothing but an earlier export, and that only once the new one is whole.
func WriteBackup(ctx context.Context, source api.Caller, location string) (entries int, err error) {
	info, err := os.Stat(location)
	if err == nil && (!info.Mode().IsRegular() || (info.Size() > 0 && !headerLine().Match(startOf(location)))) {
		return 0, knowledge.Errorf(knowledge.InvalidArgs,
			"%s exists and is not an earlier export, so it was left alone. Give --out another name.", location)
	}
	if _, err := os.Stat(filepath.Dir(textfile.RealPath(location))); err != nil {
		return 0, knowledge.Errorf(knowledge.InvalidArgs,
			"Cannot write %s (%v). Give --out a file in a folder that exists and has room.", location, errors.Unwrap(err))
	}
	err = textfile.At(location, textfile.Private).Replace(ctx, func(draft io.Writer) (err error) {
		entries, err = WriteJSONLines(ctx, source, draft)
		return err
	})
	return entries, err
}

// HoldsExport reports whether writing an export to a location would replace an earlier one.
func HoldsExport(location string) bool {
	return headerLine().Match(startOf(location)) || hasManifest(location)
}
