package sections

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// draft is one file while a change to it is being planned. Nothing is written until every part of the change is known to fit.
type draft struct {
	source instructions.Source
	file   textfile.File
	// read is the text that the change started from.
	read, text      string
	existed, exists bool
	// removed is the file as it was on disk, if the change removes it or brings it back.
	removed *removedFile
}

// removedFile is all that it takes to bring a file back as it was.
type removedFile struct {
	Bytes []byte      `json:"bytes"`
	Mode  fs.FileMode `json:"mode"`
}

func (d *draft) sectionsOf(text string) []instructions.Located {
	parsed, _ := d.source.Parse(text) // text that cannot be read has no sections
	return parsed.Sections
}

// find returns the section that is at an origin, whatever its text.
func (d *draft) find(origin knowledge.Origin) (instructions.Located, error) {
	for _, s := range d.sectionsOf(d.text) {
		if s.Origin.Key() == origin.Key() {
			return s, nil
		}
	}
	return instructions.Located{}, d.changedSince()
}

func (d *draft) changedSince() error {
	return knowledge.Errorf(knowledge.Conflict,
		"That place in %s has changed since, so nothing was written. Edit the file by hand; the section's history has the earlier text.",
		d.file.Name)
}

// replace makes a splice that must leave a section one section, and the others with their text.
func (d *draft) replace(old instructions.Located, splice Splice) (*knowledge.Section, error) {
	before, after := d.sectionsOf(d.text), d.sectionsOf(splice.apply(d.text))
	keepsItsText := func(a, b instructions.Located) bool { return a.Start == old.Start || a.Origin.Hash == b.Origin.Hash }
	if !slices.EqualFunc(before, after, keepsItsText) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"With that text it would not be one section of %s: it has headings, or an open code fence. Edit the file itself instead.",
			d.file.Name)
	}
	d.text = splice.apply(d.text)
	return &after[slices.IndexFunc(before, func(s instructions.Located) bool { return s.Start == old.Start })].Section, nil
}

// remove takes a section out. A rule or skill is its whole file, whose front matter would be left to speak alone.
func (d *draft) remove(s instructions.Located) (Splice, error) {
	if !d.source.IsOneSection() || len(d.sectionsOf(d.text)) > 1 {
		splice := deleting(d.text, s)
		d.text = splice.apply(d.text)
		return splice, nil
	}
	info, err := os.Stat(d.file.Location)
	if err != nil {
		return Splice{}, fmt.Errorf("%s: %w", d.file.Name, textfile.ReadError(err))
	}
	d.removed = &removedFile{Mode: info.Mode().Perm()}
	if d.removed.Bytes, err = os.ReadFile(d.file.Location); err != nil {
		return Splice{}, fmt.Errorf("%s: %w", d.file.Name, textfile.ReadError(err))
	}
	splice := Splice{Old: d.text}
	d.text, d.exists = "", false
	return splice, nil
}

// reinsert puts back what an edit deleted, where that makes it the same section again and disturbs no other.
func (d *draft) reinsert(deletion Edit) (Splice, *knowledge.Section, error) {
	candidates := reinsertions(d.text, deletion.Splice)
	if deletion.Removed != nil {
		candidates = []Splice{{New: deletion.Old}}
	}
	present := d.sectionsOf(d.text)
	if d.exists == (deletion.Removed != nil) || namesakes(present, deletion.Before.Origin) > deletion.Namesakes {
		return Splice{}, nil, d.changedSince()
	}
	for _, splice := range candidates {
		text := splice.apply(d.text)
		restored := d.sectionsOf(text)
		at := slices.IndexFunc(restored, func(s instructions.Located) bool {
			isBack := s.Origin.Hash == deletion.Before.Origin.Hash && slices.Equal(s.Origin.Heading, deletion.Before.Origin.Heading)
			return isBack && s.End >= splice.Start
		})
		if at >= 0 && keepsAll(present, restored) {
			d.text, d.exists, d.removed = text, true, deletion.Removed
			return splice, &restored[at].Section, nil
		}
	}
	return Splice{}, nil, d.changedSince()
}

// namesakes counts the sections that have an origin's heading path. A bare heading that a deletion left behind is not one.
func namesakes(sections []instructions.Located, origin knowledge.Origin) (count int) {
	for _, s := range sections {
		if slices.Equal(s.Origin.Heading, origin.Heading) && !isBareHeading(s) {
			count++
		}
	}
	return count
}

func isBareHeading(s instructions.Located) bool {
	return s.Start == s.HeadingStart && len(s.Origin.Heading) > 0
}

// keepsAll reports whether every section is still there afterwards, with its heading path and text.
func keepsAll(before, after []instructions.Located) bool {
	return !slices.ContainsFunc(before, func(old instructions.Located) bool {
		return !isBareHeading(old) && !slices.ContainsFunc(after, func(s instructions.Located) bool {
			return s.Origin.Hash == old.Origin.Hash && slices.Equal(s.Origin.Heading, old.Origin.Heading)
		})
	})
}

func (d *draft) write(ctx context.Context) error {
	switch {
	case d.existed && d.exists:
		return d.file.Rewrite(ctx, d.read, d.text)
	case d.existed:
		return d.file.Remove(ctx, d.read)
	}
	d.file.NewMode = d.removed.Mode
	return d.file.Create(ctx, d.removed.Bytes, d.text)
}
