package sections

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/textfile"
)

// Change is some edits to sections, planned in memory and then written together.
type Change struct {
	library *Library
	drafts  map[knowledge.Path]*draft
	// Edits are in the order in which they were planned. The caller may add what task or entry each is for.
	Edits []*Edit
}

// NewChange starts a change to the library's files. The library must be locked.
func (l *Library) NewChange() *Change {
	return &Change{library: l, drafts: map[knowledge.Path]*draft{}}
}

func (c *Change) draftOf(path knowledge.Path) (*draft, error) {
	if d := c.drafts[path]; d != nil {
		return d, nil
	}
	file, err := c.library.folder.ForWriting(path)
	if err != nil {
		return nil, err
	}
	text, err := file.Current()
	if err != nil {
		return nil, err
	}
	exists := c.library.folder.Checkout.Has(path)
	d := &draft{source: instructions.SourceOf(path), file: file, read: text, text: text, existed: exists, exists: exists}
	if known := c.library.files[path]; known != nil {
		d.source = known.Source
	}
	c.drafts[path] = d
	return d, nil
}

func (c *Change) open(origin knowledge.Origin) (*draft, instructions.Located, error) {
	d, err := c.draftOf(origin.File)
	if err != nil {
		return nil, instructions.Located{}, err
	}
	s, err := d.find(origin)
	return d, s, err
}

func (c *Change) plan(edit Edit) *Edit {
	c.Edits = append(c.Edits, &edit)
	return &edit
}

// Update plans a new title or content for the section at an origin. It returns nil if the patch changes nothing.
func (c *Change) Update(origin knowledge.Origin, patch knowledge.Patch) (*Edit, error) {
	d, s, err := c.open(origin)
	if err != nil {
		return nil, err
	}
	fields, err := patch.Apply(s.Fields)
	if err := cmp.Or(d.checkSettled(s), err); err != nil {
		return nil, err
	}
	if fields.Content != s.Content {
		if fields.Content, err = d.withoutFrontMatter(fields.Content); err != nil {
			return nil, err
		}
	}
	if err := d.checkKeepsMarkers(s, fields.Content); err != nil {
		return nil, err
	}
	rest := fields
	rest.Title, rest.Content = s.Title, s.Content
	if !rest.Equal(s.Fields) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"Only a section's content and title can be written. "+
				"The rest follows from where %s is, and from its front matter: edit the file.",
			d.file.Name)
	}
	splice, err := editing(d.text, s, fields)
	if err != nil || splice.New == splice.Old {
		return nil, err
	}
	after, err := d.replace(s, splice)
	if err != nil {
		return nil, err
	}
	return c.plan(Edit{Action: knowledge.Edit, Before: &s.Section, After: after, Splice: splice}), nil
}

// Delete plans to take out the sections at some origins. Its edits go through each file from the end.
func (c *Change) Delete(origins ...knowledge.Origin) (edits []*Edit, err error) {
	doomed := map[knowledge.Path][]instructions.Located{}
	for _, origin := range origins {
		d, s, err := c.open(origin)
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(d.checkKeepsMarkers(s, ""), d.checkSettled(s)); err != nil {
			return nil, err
		}
		doomed[origin.File] = append(doomed[origin.File], s)
	}
	for _, path := range slices.Sorted(maps.Keys(doomed)) {
		removals, err := c.drafts[path].remove(doomed[path])
		if err != nil {
			return nil, err
		}
		for _, removal := range removals {
			edits = append(edits, c.plan(removal))
		}
	}
	return edits, nil
}

// Rewrite plans to give a file, which must have the text that was read, another with the same sections in other words.
// Each that differs gets an edit.
func (c *Change) Rewrite(path knowledge.Path, read, text string) error {
	d, err := c.draftOf(path)
	if err != nil {
		return err
	}
	if textfile.UnixLines(d.text) != textfile.UnixLines(read) {
		return knowledge.Errorf(knowledge.Conflict, "%s has changed since it was read, and was left alone. Try again.", d.file.Name)
	}
	if err := d.checkNoConflict(); err != nil {
		return err
	}
	if read != d.text {
		text = textfile.KeepLineEnds(d.text, textfile.WithoutCRLF(text))
	}
	before, after := d.parse(), d.parseText(text)
	for i := 0; i < len(before.sections) && len(before.sections) == len(after.sections); i++ {
		old, now := before.sections[i], after.sections[i]
		splice := newSplice(before.text, startOf(d.source, old), old.End, text[startOf(d.source, now):now.End])
		if splice.Old != splice.New {
			isWholeFile := splice.Start < old.HeadingStart
			c.plan(Edit{Action: knowledge.Edit, Before: &old.Section, After: &now.Section, Splice: splice, IsWholeFile: isWholeFile})
		}
	}
	d.take(after)
	return nil
}

// Undo plans to take back a saved edit, byte for byte. It is a conflict if that place has changed since.
func (c *Change) Undo(saved Edit) (*Edit, error) {
	undo, err := c.invert(saved)
	if err != nil {
		return nil, err
	}
	undo.Undoes = saved.Number
	if saved.RefreshID != "" {
		undo.Reopens = []string{saved.RefreshID}
	}
	return undo, nil
}

func (c *Change) invert(saved Edit) (*Edit, error) {
	d, err := c.draftOf(saved.Section().Origin.File)
	if err != nil {
		return nil, err
	}
	if saved.After == nil {
		splice, restored, err := d.reinsert(saved)
		if err != nil {
			return nil, err
		}
		return c.plan(Edit{Action: knowledge.Restore, After: restored, Splice: splice}), nil
	}
	s, err := d.find(saved.After.Origin)
	switch {
	case err != nil:
		return nil, err
	case s.Origin.Hash != saved.After.Origin.Hash:
		return nil, d.changedSince()
	case saved.Action == knowledge.Create:
		return c.retract(d, s, saved)
	case saved.Before == nil:
		edits, err := c.Delete(s.Origin)
		if err != nil {
			return nil, err
		}
		return edits[0], nil
	}
	return c.revert(d, s, saved)
}

func (c *Change) retract(d *draft, s instructions.Located, addition Edit) (*Edit, error) {
	if err := d.checkSettled(s); err != nil {
		return nil, err
	}
	splice, removed, err := d.retract(addition)
	if err != nil {
		return nil, err
	}
	edit := Edit{Action: knowledge.Delete, Before: &s.Section, Splice: splice, Removed: removed}
	edit.Namesakes = namesakes(d.parse().sections, s.Origin)
	return c.plan(edit), nil
}

func (c *Change) revert(d *draft, s instructions.Located, saved Edit) (*Edit, error) {
	if err := d.checkSettled(s); err != nil {
		return nil, err
	}
	start := s.HeadingStart
	if saved.IsWholeFile {
		start = 0
	}
	splice := newSplice(d.text, start, s.End, saved.Old)
	if textfile.UnixLines(splice.Old) != textfile.UnixLines(saved.New) {
		return nil, d.changedSince()
	}
	if splice.Old != saved.New {
		// Git has given the file other line ends since.
		splice = rewriting(d.text, start, s.End, textfile.WithoutCRLF(saved.Old))
	}
	after, err := d.replace(s, splice)
	if err != nil {
		return nil, err
	}
	return c.plan(Edit{Action: knowledge.Revert, Before: &s.Section, After: after, Splice: splice, IsWholeFile: saved.IsWholeFile}), nil
}

// changed returns the files that the change would write, in order.
func (c *Change) changed() []knowledge.Path {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.drafts)), func(path knowledge.Path) bool {
		d := c.drafts[path]
		return d.text == d.read && d.exists == d.existed
	})
}

// Check refuses the whole change if one of its files may not be given its new text.
// Write does so too; this is for a caller that tells the store first.
func (c *Change) Check() error {
	for _, path := range c.changed() {
		d := c.drafts[path]
		if err := d.file.CheckFits(d.text); err != nil {
			return err
		}
	}
	return c.checkGuards()
}

// Write saves each edit in the journal, and then writes its file. The tasks of the repairs that it takes back reopen first,
// so that a crash between the two never leaves a task applied with its file unrepaired.
func (c *Change) Write(ctx context.Context) error {
	l := c.library
	defer l.Forget()
	if err := c.Check(); err != nil {
		return err
	}
	if err := cmp.Or(l.number(ctx, c.Edits), ctx.Err()); err != nil {
		return err
	}
	if err := c.reopenTasks(ctx); err != nil {
		return err
	}
	author, now := l.store.Author(ctx), l.home.Now().UTC().Truncate(time.Millisecond)
	for _, path := range c.changed() {
		d := c.drafts[path]
		edits := slices.DeleteFunc(slices.Clone(c.Edits), func(e *Edit) bool { return e.Section().Origin.File != path })
		hash := knowledge.TextHash(d.text)
		for _, edit := range edits {
			edit.Author, edit.CreatedAt, edit.FileHash = author, now, hash
		}
		if err := l.Journal().record(edits, func() error { return d.write(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Change) reopenTasks(ctx context.Context) error {
	for _, edit := range c.Edits {
		for _, refreshID := range edit.Reopens {
			undone := api.ReopenParams{RefreshID: refreshID, Undone: true}
			_, err := api.ReopenRefresh.Call(api.WithRequestID(ctx, ""), c.library.store, undone)
			// The task may be in a workspace that this checkout has left, or have gone with its entry.
			if code := knowledge.CodeOf(err); err != nil && code != knowledge.NotFound && code != knowledge.Conflict {
				return err
			}
		}
	}
	return nil
}
