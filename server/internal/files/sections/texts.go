package sections

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// Texts reads and writes the sections of a checkout, with the params and results of the operations on entries.
// A write locks the library, and leaves it to the caller to unlock.
type Texts struct{ *Library }

// Get waits for git, since the number of a version must not depend on how quickly that answers.
func (t Texts) Get(ctx context.Context, p api.GetEntryParams) (api.EntryResult, error) {
	_, entry, err := t.read(ctx, p.ID, false)
	return api.EntryResult{Entry: entry}, err
}

// read starts again if an edit is made meanwhile, which would give the old text the number of a later version.
func (t Texts) read(ctx context.Context, id string, prefersDeleted bool) (found target, entry knowledge.Entry, err error) {
	wait := t.Wait
	t.Wait = nil
	defer func() { t.Wait = wait }()
	for {
		begun := t.Journal().lastBegun()
		t.Forget()
		if _, err = t.Edits(); err != nil {
			return found, entry, err
		}
		if found, err = t.find(ctx, id); err != nil {
			return found, entry, err
		}
		if prefersDeleted && found.deletion != nil {
			found.live = nil
		}
		if entry, err = t.numbered(ctx, found); err != nil || t.Journal().lastBegun() == begun {
			return found, entry, cmp.Or(err, ctx.Err())
		}
	}
}

// numbered returns a section with the number and time of its latest version.
func (l *Library) numbered(ctx context.Context, found target) (knowledge.Entry, error) {
	if found.live == nil {
		return found.deletion.Entry(), nil
	}
	entry := found.live.Entry()
	steps, err := l.history(ctx, found.live.Section, true)
	if err != nil && !errors.Is(err, errNoCommits) {
		return entry, err
	}
	entry.Version, entry.UpdatedAt = len(steps), steps[len(steps)-1].CreatedAt
	return entry, nil
}

// Numbered is Entry with the number and time of the section's latest version.
func (l *Library) Numbered(ctx context.Context, s *Section) (knowledge.Entry, error) {
	return l.numbered(ctx, target{live: s})
}

// History lists the commits that changed a section, and Freshet's edits.
func (t Texts) History(ctx context.Context, p api.HistoryParams) (history api.History, err error) {
	var found target
	if found, history.Current, err = t.read(ctx, p.ID, p.Archived); err != nil {
		return history, err
	}
	steps, err := t.history(ctx, found.section(), found.live != nil)
	if err != nil {
		return history, err
	}
	if p.Version != nil {
		version, err := t.version(ctx, steps, *p.Version)
		history.Versions = []knowledge.Version{version}
		return history, err
	}
	versions := []knowledge.Version{}
	for _, step := range slices.Backward(steps) {
		if before := p.Before(); before == 0 || step.Number < before {
			step.Content = ""
			versions = append(versions, step.Version)
		}
	}
	history.Fill(p.Page, versions)
	return history, nil
}

func (l *Library) version(ctx context.Context, steps []step, number int) (knowledge.Version, error) {
	if number < 1 || number > len(steps) {
		return knowledge.Version{}, api.NoSuchVersion(steps[len(steps)-1].Entry(), number)
	}
	return l.withContent(ctx, steps[number-1])
}

// written returns a section as an edit left it, with its line and the warnings of its tasks if the file has it so.
func (l *Library) written(ctx context.Context, edit Edit) knowledge.Entry {
	entry := edit.Entry()
	if entry.Archived {
		return entry
	}
	_, _ = l.File(ctx, entry.Origin.File, entry.NodePath) // the edit stands whether or not its tasks can be read
	if section := l.Paired(entry.ID); section != nil {
		entry.Line, entry.Warnings = section.Line, section.warnings()
	}
	return entry
}

// listOf is the result of a write to some sections.
func (l *Library) listOf(ctx context.Context, entries []knowledge.Entry) api.EntryList {
	return api.EntryList{Entries: entries, VisibleTo: l.Audience(ctx, entries[0].Origin.File)}
}
