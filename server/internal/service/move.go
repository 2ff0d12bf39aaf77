package service

import (
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

func (u *unit) moveEntries(p api.MoveParams) (api.Spans, error) {
	moved := api.Spans{Spans: []api.Span{}}
	var entries []knowledge.Entry
	targets := map[string]knowledge.Path{}
	plan := func(entry knowledge.Entry, target knowledge.Path) {
		if targets[entry.ID] == "" {
			entries = append(entries, entry)
			targets[entry.ID] = target
		}
	}
	for i, branch := range p.Branches {
		// An earlier branch has taken all of its entries, so they need not be read again.
		if slices.ContainsFunc(p.Branches[:i], func(earlier api.Branch) bool { return earlier.From.Covers(branch.From) }) {
			continue
		}
		below, err := u.tx.Entries(store.EntryFilter{Path: branch.From}, "", 0)
		if err != nil {
			return moved, err
		}
		for _, entry := range below {
			plan(entry, branch.To.Join(entry.NodePath.Below(branch.From)))
		}
	}
	for _, id := range distinctIDs(p.IDs) {
		entry, err := u.entry(id, "")
		if err != nil {
			return moved, err
		}
		plan(entry, p.To)
	}
	for _, entry := range entries {
		target := targets[entry.ID]
		// An import may leave entries with one title at one path, and that must not keep their branch from moving.
		isInBranch := target != p.To
		result, err := u.updateEntry(api.UpdateParams{ID: entry.ID, Patch: knowledge.Patch{NodePath: &target}, AllowDuplicate: isInBranch})
		if err != nil {
			return moved, err
		}
		if result.Changed {
			moved.Spans = append(moved.Spans, api.Span{ID: entry.ID, Before: entry.Version, After: result.Version})
		}
	}
	return moved, nil
}
