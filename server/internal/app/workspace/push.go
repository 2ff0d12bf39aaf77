package workspace

import (
	"context"
	"slices"

	"freshet/server/internal/files/exchange"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/team"
)

// Upload names an entry of the local workspace, or a task on a section. File is the entry's origin, or the section's file.
type Upload struct {
	ID       string         `json:"id"`
	Kind     knowledge.Kind `json:"kind"`
	Title    string         `json:"title"`
	File     string         `json:"file,omitzero"`
	Archived bool           `json:"archived,omitzero"`
}

func uploadOf(entry knowledge.Entry) Upload {
	upload := Upload{ID: entry.ID, Kind: entry.Kind, Title: entry.Title, Archived: entry.Archived}
	if entry.Origin != nil {
		upload.File = entry.Origin.File.Rel()
	}
	return upload
}

// push is one import, so it is made whole or not at all. It notes in joined what it sent, and what came of it.
func (c *Caller) push(ctx context.Context, client team.Client, p JoinParams, joined *Joined) error {
	var all exchange.Export
	err := exchange.Pages(ctx, local{c}, func(page exchange.Export) error {
		all.Records = append(all.Records, page.Records...)
		all.SectionTasks = append(all.SectionTasks, page.SectionTasks...)
		return nil
	})
	if err != nil {
		return err
	}
	isHere, isPersonal, err := c.sortFiles(ctx, all)
	if err != nil {
		return err
	}
	params := api.RecordsParams{Records: []knowledge.Record{}, Push: true}
	// A task goes only if this checkout shows its file to be the team's.
	params.SectionTasks = slices.DeleteFunc(all.SectionTasks, func(task knowledge.Task) bool {
		return !isHere[task.Section.File] || isPersonal[task.Section.File]
	})
	for _, task := range params.SectionTasks {
		section := task.Section
		upload := Upload{ID: task.ID, Kind: section.Kind, Title: section.Title, File: section.File.Rel()}
		joined.TaskUploads = append(joined.TaskUploads, upload)
	}
	for _, record := range all.Records {
		if record.Origin != nil && isPersonal[record.Origin.File] && !p.Personal {
			joined.LeftOut = append(joined.LeftOut, uploadOf(record.Entry))
			continue
		}
		for i, task := range record.Refreshes {
			// A claim is on this machine's copy.
			if task.Status == knowledge.InProgress {
				record.Refreshes[i].Reopen()
			}
		}
		params.Records = append(params.Records, record)
		joined.Uploads = append(joined.Uploads, uploadOf(record.Entry))
	}
	op := api.ImportRecords
	if p.DryRun {
		op = api.PlanRecords
	}
	report, err := op.Call(ctx, client, params)
	joined.Pushed = &report
	return err
}

// sortFiles says which instruction files this checkout has, and which of those and of the entries' origins are personal.
func (c *Caller) sortFiles(ctx context.Context, all exchange.Export) (isHere, isPersonal map[knowledge.Path]bool, err error) {
	var origins []knowledge.Path
	for _, record := range all.Records {
		if record.Origin != nil {
			origins = append(origins, record.Origin.File)
		}
	}
	if len(origins)+len(all.SectionTasks) == 0 {
		return nil, nil, nil
	}
	finder, err := instructions.All(ctx, c.folder)
	if err != nil {
		return nil, nil, err
	}
	isHere = map[knowledge.Path]bool{}
	for _, file := range finder.Files {
		isHere[file.Path] = true
	}
	slices.Sort(origins)
	isPersonal, err = finder.PersonalAmong(ctx, slices.Compact(origins))
	return isHere, isPersonal, err
}
