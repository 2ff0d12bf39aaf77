package overlay

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

func (o *Overlay) gatherContext(ctx context.Context, p api.GatherParams) (api.Gathered, error) {
	files, err := o.library.Around(ctx, p.Paths)
	if err != nil {
		return api.Gathered{}, err
	}
	gathered, err := o.gatherStored(ctx, p)
	if err != nil {
		return gathered, err
	}
	stored := make([]knowledge.Entry, len(gathered.Entries))
	for i, candidate := range gathered.Entries {
		stored[i] = candidate.Entry
	}
	if err := o.library.Locate(ctx, stored...); err != nil {
		return gathered, err
	}
	o.followStored(&gathered)
	gathered.SourceText = func() string { return o.sourceText(p.Paths) }
	gathered.Sections = []api.Candidate{}
	for _, section := range sections.Of(files) {
		entry := section.Delivered()
		reach, applies := section.Reach(p.Paths)
		candidate := api.Candidate{Entry: entry, Why: reach.Explain(entry.Fields, p.Paths, false)}
		switch {
		case !applies:
		case section.StandsAlone():
			gathered.Sections = append(gathered.Sections, candidate)
			if p.CountFlagged && entry.OpenTaskID() != "" {
				gathered.Flagged++
			}
		case section.IsFollowed && !slices.ContainsFunc(stored, func(e knowledge.Entry) bool { return e.ID == entry.ID }):
			gathered.Entries = append(gathered.Entries, candidate)
			// The store has counted it if it applies there too, and was only past the limit.
			if _, wasCounted := section.Import.ReachTo(p.Paths); !wasCounted {
				gathered.Count(entry.Fields, 1)
			}
		}
	}
	return gathered, nil
}

// gatherStored saves a hook the time that it takes to set up an empty store, in a repository that has no workspace.
func (o *Overlay) gatherStored(ctx context.Context, p api.GatherParams) (api.Gathered, error) {
	if id, err := o.store.ID(ctx); id == "" {
		return api.Gathered{Paths: p.Paths, Entries: []api.Candidate{}}, err
	}
	return api.GatherContext.Call(ctx, o.store, p)
}

// sourceText reads the start of the first few files that some work is in, for the names that they use.
func (o *Overlay) sourceText(paths []knowledge.Path) string {
	const mostFiles, mostBytes = 10, 128 << 10
	var text strings.Builder
	in := o.pipeline.Folder.Checkout
	for _, path := range paths[:min(len(paths), mostFiles)] {
		if info, err := os.Lstat(in.File(path)); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := os.Open(in.File(path)); err == nil {
			_, _ = io.CopyN(&text, file, mostBytes) // what cannot be read has no names
			_ = file.Close()
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// followStored gives the imports that the store found their sections' text, and drops those that do not apply in this checkout.
func (o *Overlay) followStored(gathered *api.Gathered) {
	kept := gathered.Entries[:0]
	for _, candidate := range gathered.Entries {
		isDelivered := o.library.Standing(candidate.ID) != sections.NotYet
		if section := o.library.Followed(candidate.ID); section != nil {
			_, didApply := candidate.ReachTo(gathered.Paths)
			candidate.Entry = section.Delivered()
			reach, applies := section.Reach(gathered.Paths)
			candidate.Why = reach.Explain(candidate.Fields, gathered.Paths, slices.Contains(gathered.MatchingIntent, candidate.ID))
			// One that never applied came in by the intent.
			isDelivered = applies || (!didApply && !section.IsManual)
		}
		if isDelivered {
			kept = append(kept, candidate)
		} else {
			gathered.Count(candidate.Fields, -1)
		}
	}
	gathered.Entries = kept
}
