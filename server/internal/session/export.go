package session

import (
	"context"

	"freshet/server/internal/api"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

const exportPageSize = 500

// Export hands the whole workspace to write, a page at a time, so that none of it need be held.
// Each entry comes with its versions and tasks as they stood at one moment.
func (s *Session) Export(ctx context.Context, write func(formats.Export) error) error {
	return exportFrom(ctx, s, write)
}

func exportFrom(ctx context.Context, source api.Caller, write func(formats.Export) error) error {
	for page := (api.Page{Limit: exportPageSize}); ; {
		list, err := api.ExportRecords.Call(ctx, source, page)
		if err != nil {
			return err
		}
		if err := write(formats.Export{Records: list.Records, Tombstones: list.Tombstones}); err != nil || list.NextCursor == "" {
			return err
		}
		page.Cursor = list.NextCursor
	}
}

// ImportExport brings in entries that were read from an export, all of them or none.
func (s *Session) ImportExport(ctx context.Context, export formats.Export, dryRun bool, progress func(done int)) (api.ImportReport, error) {
	op := api.ImportRecords
	if dryRun {
		op = api.PlanRecords
	}
	return op.Call(ctx, s, api.RecordsParams{Records: export.Records, Tombstones: export.Tombstones, Progress: progress})
}

// ImportPathrule brings in what Pathrule has for this folder, and only reads its store.
func (s *Session) ImportPathrule(ctx context.Context, dryRun bool) (Imported, error) {
	file, root, err := formats.FindPathrule(ctx, s.Dir)
	if err != nil {
		return Imported{}, err
	}
	scope, err := s.Resolve(ctx, root)
	if err != nil {
		return Imported{}, knowledge.Errorf(knowledge.InvalidArgs, "Pathrule's workspace is for %s, which holds more than this repository. Import it from that folder.", root)
	}
	export, problems, err := formats.ReadPathrule(ctx, file, string(scope), s.home.clock())
	if err != nil {
		return Imported{}, err
	}
	report, err := s.ImportExport(ctx, export, dryRun, nil)
	return Imported{ImportReport: report, Files: []string{file}, Problems: append([]formats.Problem{}, problems...), DryRun: dryRun}, err
}
