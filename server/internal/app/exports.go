package app

import (
	"context"

	"freshet/server/internal/app/pathrule"
	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Imported is what an import did, or with DryRun would do.
type Imported struct {
	api.ImportReport
	Files    []string               `json:"files"`
	Problems []instructions.Problem `json:"problems"`
	DryRun   bool                   `json:"dry_run"`
}

// ImportExport brings in entries that were read from an export, all of them or none.
func (s *Session) ImportExport(ctx context.Context, batch exchange.Batch, dryRun bool, progress func(int)) (api.ImportReport, error) {
	op := api.ImportRecords
	if dryRun {
		op = api.PlanRecords
	}
	return op.Call(ctx, s.Workspace, api.RecordsParams{
		Stream: batch.Records, Tombstones: batch.Tombstones, SectionTasks: batch.SectionTasks, Progress: progress,
	})
}

// ImportPathrule brings in what Pathrule has for this folder, and only reads its store.
func (s *Session) ImportPathrule(ctx context.Context, dryRun bool) (Imported, error) {
	file, root, err := pathrule.Find(ctx, s.Dir)
	if err != nil {
		return Imported{}, err
	}
	scope, err := s.Resolve(ctx, root)
	if err != nil {
		return Imported{}, knowledge.Errorf(knowledge.InvalidArgs,
			"Pathrule's workspace is for %s, which holds more than this repository. Import it from that folder.", root)
	}
	export, problems, err := pathrule.Read(ctx, file, scope, s.Home.Now())
	if err != nil {
		return Imported{}, err
	}
	var batch exchange.Batch
	batch.Add(export)
	report, err := s.ImportExport(ctx, batch, dryRun, nil)
	return Imported{
		ImportReport: report, Files: []string{file}, Problems: append([]instructions.Problem{}, problems...), DryRun: dryRun,
	}, err
}

// ExportBackup writes the whole workspace to a file, and returns how many entries it has.
func (s *Session) ExportBackup(ctx context.Context, location string) (int, error) {
	if err := s.spareEarlierExport(ctx, location); err != nil {
		return 0, err
	}
	return exchange.WriteBackup(ctx, s.Workspace, location)
}

// ExportMarkdown writes a file for each live entry in a folder, and returns how many there are.
func (s *Session) ExportMarkdown(ctx context.Context, folder string) (int, error) {
	if err := s.spareEarlierExport(ctx, folder); err != nil {
		return 0, err
	}
	list, err := api.ListEntries.Call(ctx, s.Workspace, api.ListEntriesParams{})
	if err != nil {
		return 0, err
	}
	return len(list.Entries), exchange.WriteMarkdown(ctx, folder, list.Entries)
}

// spareEarlierExport keeps a checkout with no workspace, such as a fresh clone, from replacing a backup with nothing.
func (s *Session) spareEarlierExport(ctx context.Context, location string) error {
	id, err := s.Workspace.ID(ctx)
	if err != nil || id != "" || !exchange.HoldsExport(location) {
		return err
	}
	return knowledge.Errorf(knowledge.NoWorkspace,
		"This repository has no workspace, so %s was left alone: the export would be empty. "+
			"To bring that export in, run `freshet import` with it.", location)
}
