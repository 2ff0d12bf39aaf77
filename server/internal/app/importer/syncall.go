package importer

import (
	"context"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// SyncPlan is what it would take to bring every import and its file into agreement, in one direction.
type SyncPlan struct {
	Changes []OriginChange
	Left    []api.ImportItem
	toFile  bool
}

// PreviewAll plans `origin apply --all`, or without toFile `origin update --all`. Neither overwrites a newer text: an entry
// whose other side has a change of its own is left, for a person to look at by its id.
func (i Importer) PreviewAll(ctx context.Context, toFile bool) (SyncPlan, error) {
	plan := SyncPlan{Left: []api.ImportItem{}, toFile: toFile}
	entries, library, err := i.choose(ctx, ChosenImports{All: true})
	if err != nil {
		return plan, err
	}
	for _, entry := range entries {
		section := library.Paired(entry.ID)
		isEdited := knowledge.TextHash(entry.Content) != entry.Origin.Hash
		if section == nil || (toFile && !isEdited) {
			continue
		}
		isBehind, err := library.IsBehind(ctx, section)
		if err != nil {
			return plan, err
		}
		change, err := i.PreviewOrigin(ctx, OriginParams{ID: entry.ID, ToFile: toFile})
		var reason string
		switch {
		case err != nil:
			reason = err.Error()
		case change.Diff == "":
			continue
		case isBehind:
			reason = "this checkout lacks the change that it last took"
		case toFile && section.Origin.Hash != entry.Origin.Hash:
			reason = "its section was edited too, so name it to overwrite that"
		case !toFile && isEdited:
			reason = "it was edited in Freshet, so name it to overwrite that"
		}
		if reason == "" {
			plan.Changes = append(plan.Changes, change)
		} else {
			plan.Left = append(plan.Left, api.ItemFor(api.Differs, entry, reason))
		}
	}
	return plan, nil
}

// SyncAll makes the changes of a plan. Each is worked out again, since an earlier one may have changed its file,
// and is refused if its entry or its section is no longer as it was shown.
func (i Importer) SyncAll(ctx context.Context, plan SyncPlan) error {
	for _, shown := range plan.Changes {
		params := OriginParams{ID: shown.ID, ToFile: plan.toFile}
		change, err := i.PreviewOrigin(ctx, params)
		if err != nil {
			return err
		}
		if change.basis == shown.basis {
			params.Reviewed = change.Token
		}
		if _, err := i.SyncOrigin(ctx, params); err != nil {
			return err
		}
	}
	return nil
}
