package sections

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// draft is one file while a change to it is being planned. Nothing is written until every part of the change is known to fit.
type draft struct {
	source instructions.Source
	file   textfile.File
	// read is the text that the change started from.
	read, text      string
	existed, exists bool
	goesIfEmpty     bool
	// removed is the file as it was on disk, if the change removes it or brings it back.
	removed *removedFile
	parsed  *parsedDraft
}

// parsedDraft is what is known of one text of a draft.
type parsedDraft struct {
	text      string
	sections  []instructions.Located
	conflicts []markdown.Span
}

// removedFile is all that it takes to bring a file back as it was.
type removedFile struct {
	Bytes []byte      `json:"bytes"`
	Mode  fs.FileMode `json:"mode"`
}

func (d *draft) parseText(text string) *parsedDraft {
	parsed, _ := d.source.Parse(text) // text that cannot be read has no sections
	return &parsedDraft{text: text, sections: parsed.Sections, conflicts: conflictsIn(text)}
}

// parse reads the draft's text, once for as long as that stays the same.
func (d *draft) parse() *parsedDraft {
	if d.parsed == nil || d.parsed.text != d.text {
		d.parsed = d.parseText(d.text)
	}
	return d.parsed
}

func (d *draft) take(parsed *parsedDraft) { d.text, d.parsed = parsed.text, parsed }

// find returns the section that is at an origin, whatever its text.
func (d *draft) find(origin knowledge.Origin) (instructions.Located, error) {
	for _, s := range d.parse().sections {
		if s.Origin.Occurrence == origin.Occurrence && slices.Equal(s.Origin.Heading, origin.Heading) {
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
	edited := d.parseText(splice.apply(d.text))
	before, after := d.parse().sections, edited.sections
	keepsItsText := func(a, b instructions.Located) bool { return a.Start == old.Start || a.Origin.Hash == b.Origin.Hash }
	if !slices.EqualFunc(before, after, keepsItsText) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"With that text it would not be one section of %s: it has headings, or an open code fence. Edit the file itself instead.",
			d.file.Name)
	}
	d.take(edited)
	return &after[slices.IndexFunc(before, func(s instructions.Located) bool { return s.Start == old.Start })].Section, nil
}

// remove takes out some sections, which it sorts from the last, so that the file is parsed once however many they are.
func (d *draft) remove(doomed []instructions.Located) (edits []Edit, err error) {
	slices.SortFunc(doomed, func(a, b instructions.Located) int { return b.Start - a.Start })
	left := slices.Clone(d.parse().sections)
	headings := markdown.ParseFile(d.text).Headings
	for _, s := range doomed {
		at := slices.IndexFunc(left, func(other instructions.Located) bool { return other.Start == s.Start })
		left = slices.Delete(left, at, at+1)
		edit := Edit{Action: knowledge.Delete, Before: &s.Section, Namesakes: namesakes(left, s.Origin)}
		// A rule or skill is its whole file, whose front matter would be left to speak alone.
		if d.source.IsOneSection() && len(left) == 0 {
			edit.Splice, edit.Removed, err = d.removeFile()
			return append(edits, edit), err
		}
		own := slices.IndexFunc(headings, func(h markdown.Heading) bool { return h.Start == s.HeadingStart })
		hasSubsections := own >= 0 && own+1 < len(headings) && headings[own+1].Level > headings[own].Level
		if own >= 0 && !hasSubsections {
			headings = slices.Delete(headings, own, own+1)
		}
		edit.Splice = deleting(d.text, s, hasSubsections)
		d.text = edit.apply(d.text)
		edits = append(edits, edit)
	}
	return edits, nil
}

func (d *draft) removeFile() (Splice, *removedFile, error) {
	info, err := os.Stat(d.file.Location)
	if err != nil {
		return Splice{}, nil, fmt.Errorf("%s: %w", d.file.Name, textfile.ReadError(err))
	}
	d.removed = &removedFile{Mode: info.Mode().Perm()}
	if d.removed.Bytes, err = os.ReadFile(d.file.Location); err != nil {
		return Splice{}, nil, fmt.Errorf("%s: %w", d.file.Name, textfile.ReadError(err))
	}
	splice := Splice{Old: d.text}
	d.text, d.exists = "", false
	return splice, d.removed, nil
}

// extend puts some text at the end, and returns the sections that it makes. It must leave the others as they are.
func (d *draft) extend(added string) ([]instructions.Located, error) {
	// A heading that is put after the text shows whether the text leaves a code fence or a comment open.
	const probe = "\n# End\n"
	before, extended := d.parse(), d.parseText(d.text+added)
	last, _ := markdown.ParseFile(extended.text + probe).HeadingAbove(len(extended.text + probe))
	first := slices.IndexFunc(extended.sections, func(s instructions.Located) bool { return s.HeadingStart >= len(d.text) })
	if first < 0 || last.Start < len(extended.text) || !keepsAll(before.sections, extended.sections) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"That would be no section of %s: the text has only comments and imports, or it or the file leaves a code fence open.",
			d.file.Name)
	}
	d.take(extended)
	d.exists = true
	return extended.sections[first:], nil
}

// retract takes out what an edit added, if that is still there whole and has had nothing added to it.
func (d *draft) retract(addition Edit) (Splice, *removedFile, error) {
	added := addition.New
	if !strings.Contains(d.text, added) {
		// Git may have given the file other line ends since.
		added = strings.ReplaceAll(textfile.WithoutCRLF(added), "\n", textfile.KeepLineEnds(d.text, "\n"))
	}
	start := strings.LastIndex(d.text, added)
	if start < 0 {
		return Splice{}, nil, d.changedSince()
	}
	if d.text == added && addition.MadeFile {
		return d.removeFile()
	}
	splice := cutting(d.text, start, start+len(added))
	isAdded := func(s instructions.Located) bool { return s.HeadingStart >= start && s.End <= start+len(added) }
	others, retracted := slices.DeleteFunc(slices.Clone(d.parse().sections), isAdded), d.parseText(splice.apply(d.text))
	if !keepsAll(others, retracted.sections) {
		return Splice{}, nil, d.changedSince()
	}
	d.take(retracted)
	return splice, nil, nil
}

// reinsert puts back what an edit deleted, where that makes it the same section again and disturbs no other.
func (d *draft) reinsert(deletion Edit) (Splice, *knowledge.Section, error) {
	candidates := reinsertions(d.text, deletion.Splice)
	if deletion.Removed != nil {
		candidates = []Splice{{New: deletion.Old}}
	}
	if !d.exists && deletion.EmptiedMode != 0 {
		d.exists, d.file.NewMode = true, deletion.EmptiedMode
	}
	present := d.parse().sections
	if d.exists == (deletion.Removed != nil) || namesakes(present, deletion.Before.Origin) > deletion.Namesakes {
		return Splice{}, nil, d.changedSince()
	}
	for _, splice := range candidates {
		parsed := d.parseText(splice.apply(d.text))
		restored := parsed.sections
		at := slices.IndexFunc(restored, func(s instructions.Located) bool {
			isBack := s.Origin.Hash == deletion.Before.Origin.Hash && slices.Equal(s.Origin.Heading, deletion.Before.Origin.Heading)
			return isBack && s.End >= splice.Start
		})
		if at >= 0 && keepsAll(present, restored) {
			d.take(parsed)
			d.exists, d.removed = true, deletion.Removed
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
	return s.Start == s.HeadingStart && len(s.Origin.Heading) > 0 && hasOnlyHeadings(s.Content)
}

// keepsAll reports whether every section is still there afterwards, with its heading path and text.
func keepsAll(before, after []instructions.Located) bool {
	key := func(s instructions.Located) string { return s.Origin.Hash + strings.Join(s.Origin.Heading, "\x00") }
	kept := map[string]bool{}
	for _, s := range after {
		kept[key(s)] = true
	}
	return !slices.ContainsFunc(before, func(old instructions.Located) bool { return !isBareHeading(old) && !kept[key(old)] })
}

func (d *draft) write(ctx context.Context) error {
	switch {
	case d.existed && d.exists:
		err := d.file.Rewrite(ctx, d.read, d.text)
		if info, statErr := os.Stat(d.file.Location); err == nil && d.goesIfEmpty && statErr == nil && info.Size() == 0 {
			_ = d.file.Remove(ctx, "") // the edit stands either way
		}
		return err
	case d.existed:
		err := d.file.Remove(ctx, d.read)
		if d.source.Format == instructions.Skill {
			_ = os.Remove(filepath.Dir(d.file.Location)) // the skill's folder goes only if it is empty
		}
		return err
	case d.removed == nil:
		return d.file.Create(ctx, nil, d.text)
	}
	d.file.NewMode = d.removed.Mode
	return d.file.Create(ctx, d.removed.Bytes, d.text)
}
