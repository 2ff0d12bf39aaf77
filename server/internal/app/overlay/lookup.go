package overlay

import (
	"context"
	"errors"
	"slices"
	"strings"

	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// target is a section that an id names. A deleted section's id passes to its next namesake, so both may be set.
type target struct {
	live *sections.Section
	// deletion is the latest edit that took a section with the id out, if that has not been undone.
	deletion *sections.Edit
}

func normalID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// namesSection reports whether an id is to be looked for in the files. As with an entry's, only a person may shorten it.
func (o *Overlay) namesSection(ctx context.Context, id string) bool {
	id = normalID(id)
	if knowledge.IsSectionID(id) || !knowledge.StartsSectionID(id) || !o.store.IsPerson() {
		return knowledge.IsSectionID(id)
	}
	// An id that was written by hand, such as "idea", may start as a section's does.
	_, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: id})
	return err != nil
}

func (o *Overlay) find(ctx context.Context, id string) (found target, err error) {
	id = normalID(id)
	live, err := o.library.Find(ctx, id)
	if err != nil {
		return found, err
	}
	deletions, err := o.library.Deleted(ctx)
	if err != nil {
		return found, err
	}
	var ids []string
	for _, section := range live {
		found.live = section
		ids = append(ids, section.ID())
	}
	for _, deletion := range slices.Backward(deletions) {
		if strings.HasPrefix(deletion.SectionID(), id) {
			found.deletion = &deletion
			ids = append(ids, deletion.SectionID())
		}
	}
	switch ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) {
	case 0:
		return found, knowledge.Errorf(knowledge.NotFound,
			"No section of this checkout has the id %s. "+
				"Its heading may have changed, or it is on another branch. Search or list to find it.",
			knowledge.Quote(id))
	case 1:
		return found, nil
	}
	return found, knowledge.Errorf(knowledge.InvalidArgs,
		"More than one section starts with %s: %s. Give more of the id.", knowledge.Quote(id), strings.Join(ids[:min(5, len(ids))], ", "))
}

func (t target) checkLive() error {
	if t.live == nil {
		return knowledge.Errorf(knowledge.Conflict,
			"Section %s was deleted and is in the archive. Restore it first.", t.deletion.SectionID())
	}
	return nil
}

func (t target) section() knowledge.Section {
	if t.live == nil {
		return t.deletion.Section()
	}
	return t.live.Section
}

// whole returns the section with the number and time of its latest version.
func (o *Overlay) whole(ctx context.Context, t target) (knowledge.Entry, error) {
	if t.live == nil {
		return t.deletion.Entry(), nil
	}
	entry := t.live.Entry()
	steps, err := o.library.History(ctx, t.live.Section, true)
	if err != nil && !errors.Is(err, sections.ErrNoCommits) {
		return entry, err
	}
	entry.Version, entry.UpdatedAt = len(steps), steps[len(steps)-1].CreatedAt
	return entry, nil
}

// follow gives the imports among some entries the text and scope that this checkout has for them.
func (o *Overlay) follow(ctx context.Context, entries ...*knowledge.Entry) error {
	stored := make([]knowledge.Entry, len(entries))
	for i, entry := range entries {
		stored[i] = *entry
	}
	if err := o.library.Locate(ctx, stored...); err != nil {
		return err
	}
	for _, entry := range entries {
		if section := o.library.Followed(entry.ID); section != nil && !entry.IsSection() {
			*entry = section.Delivered()
		}
	}
	return nil
}

// followAfterWrite is follow for the result of a write, which stands even if the files cannot be paired now.
func (o *Overlay) followAfterWrite(ctx context.Context, entries ...*knowledge.Entry) {
	o.reread()
	_ = o.follow(ctx, entries...)
}

func pointers[T any](items []T) []*T {
	list := make([]*T, len(items))
	for i := range items {
		list[i] = &items[i]
	}
	return list
}

// followedBy returns the section that a stored entry follows, or nil.
func (o *Overlay) followedBy(ctx context.Context, id string, kind knowledge.Kind) (stored knowledge.Entry, _ *sections.Section, _ error) {
	found, err := api.GetEntry.Call(ctx, o.store, api.GetEntryParams{ID: id, Kind: kind})
	if err == nil {
		err = o.library.Locate(ctx, found.Entry)
	}
	return found.Entry, o.library.Followed(found.ID), err
}
