package sections

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// Change is some edits to sections, planned in memory and then written together. Its caller holds the journal's lock.
type Change struct {
	library *Library
	drafts  map[knowledge.Path]*draft
	// Edits are in the order in which they were planned. The caller may add what task or entry each is for.
	Edits []*Edit
}

// NewChange starts a change to the library's files.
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

func (c *Change) add(edit Edit) *Edit {
	c.Edits = append(c.Edits, &edit)
	return &edit
}

// Last returns the edit that was planned last, or nil.
func (c *Change) Last() *Edit {
	if len(c.Edits) == 0 {
		return nil
	}
	return c.Edits[len(c.Edits)-1]
}

// Update plans a new title or content for the section at an origin. It returns nil if the patch changes nothing.
func (c *Change) Update(origin knowledge.Origin, patch knowledge.Patch) (*Edit, error) {
	d, s, err := c.open(origin)
	if err != nil {
		return nil, err
	}
	fields, err := patch.Apply(s.Fields)
	if err := cmp.Or(checkSettled(s), err); err != nil {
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
	return c.add(Edit{Action: knowledge.Edit, Before: &s.Section, After: after, Splice: splice}), nil
}

// Delete plans to take out the section at an origin.
func (c *Change) Delete(origin knowledge.Origin) (*Edit, error) {
	d, s, err := c.open(origin)
	if err != nil {
		return nil, err
	}
	if err := checkDeletable(s, d.text); err != nil {
		return nil, err
	}
	splice, err := d.remove(s)
	if err != nil {
		return nil, err
	}
	edit := Edit{Action: knowledge.Delete, Before: &s.Section, Splice: splice, Namesakes: namesakes(d.sectionsOf(d.text), origin)}
	if !d.exists {
		edit.Removed = d.removed
	}
	return c.add(edit), nil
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
	if saved.After == nil {
		d, err := c.draftOf(saved.Before.Origin.File)
		if err != nil {
			return nil, err
		}
		splice, restored, err := d.reinsert(saved)
		if err != nil {
			return nil, err
		}
		return c.add(Edit{Action: knowledge.Restore, After: restored, Splice: splice}), nil
	}
	d, s, err := c.open(saved.After.Origin)
	switch {
	case err != nil:
		return nil, err
	case s.Origin.Hash != saved.After.Origin.Hash:
		return nil, d.changedSince()
	case saved.Before == nil:
		return c.Delete(s.Origin)
	}
	splice := newSplice(d.text, s.HeadingStart, s.End, saved.Old)
	if splice.Old != saved.New {
		// Git has given the file other line ends since.
		splice = rewriting(d.text, s, textfile.WithoutCRLF(saved.Old))
	}
	after, err := d.replace(s, splice)
	if err != nil {
		return nil, err
	}
	return c.add(Edit{Action: knowledge.Revert, Before: &s.Section, After: after, Splice: splice}), nil
}

// Write saves each edit in the journal, and then writes its file.
func (c *Change) Write(ctx context.Context) error {
	if len(c.Edits) == 0 {
		return nil
	}
	journal := c.library.Journal()
	author := c.library.store.Author(ctx)
	for _, path := range slices.Sorted(maps.Keys(c.drafts)) {
		d := c.drafts[path]
		edits := slices.DeleteFunc(slices.Clone(c.Edits), func(e *Edit) bool { return e.Section().Origin.File != path })
		if len(edits) == 0 {
			continue
		}
		for _, edit := range edits {
			edit.Author, edit.CreatedAt = author, c.library.home.Now().UTC().Truncate(time.Millisecond)
			edit.FileHash = knowledge.TextHash(d.text)
		}
		if err := c.library.number(ctx, edits); err != nil {
			return err
		}
		if err := journal.record(edits, func() error { return d.write(ctx) }); err != nil {
			return err
		}
	}
	return nil
}
