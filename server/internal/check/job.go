package check

import (
	"context"
	"slices"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/guard"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/text/parallel"
)

// job is what one run of the pipeline is about, and how far it is to go. It is complete before it runs, which may be in the background.
type job struct {
	files   []instructions.File
	entries []knowledge.Entry
	// linked is the documents that the files send their reader to. They are cut into sections only if they have findings.
	linked []instructions.File
	// allEntries is what an entry may duplicate.
	allEntries []knowledge.Entry
	// paired has the files with their sections, and originals the section that each entry repeats, if any.
	paired    map[knowledge.Path]*sections.File
	originals map[string]drift.Original
	dismissed []string
	// guards are checked too. settings is the text of the file that has them.
	guards   []guard.Guard
	settings string
	// listed is the checkout's files, if they have been listed.
	listed []knowledge.Path
	// unchecked says which subjects could not be read.
	unchecked []string
	// parent, if set, stands in for HEAD. It is the other side of a merge.
	parent string
	// wantsFile, if set, picks the files that would have been checked were they on disk.
	wantsFile func(knowledge.Path) bool

	most          drift.Cost
	edited        map[knowledge.Path]string
	since         string
	withPossible  bool
	marksUnmerged bool
	isStaged      bool
	isForRead     bool
	noGuesses     bool
}

func (j *job) addFile(file instructions.File) {
	if !slices.ContainsFunc(j.files, func(added instructions.File) bool { return added.Path == file.Path }) {
		j.files = append(j.files, file)
	}
}

// add takes an entry, or a section that the library has read, which is checked as its file.
func (j *job) add(ctx context.Context, library *sections.Library, entry knowledge.Entry) error {
	if entry.IsSection() {
		if section := library.Paired(entry.ID); section != nil {
			j.addFile(section.File.File)
		} else {
			j.entries = append(j.entries, entry)
		}
		return nil
	}
	j.entries = append(j.entries, entry)
	original, err := library.OriginalOf(ctx, entry)
	if original != nil {
		j.noteOriginal(entry, original, original.IsCopyExact && original.Copy.Equal(entry.Fields))
	}
	return err
}

func (j *job) noteOriginal(entry knowledge.Entry, section *sections.Section, isExact bool) {
	if j.originals == nil {
		j.originals = map[string]drift.Original{}
	}
	j.originals[entry.ID] = drift.Original{Section: *section.Ref(), Line: section.Line, IsExact: isExact, Hash: section.Origin.Hash}
}

// findRepeats notes the entries that have the very text of a section where both apply, as a move that was cut short leaves them.
func (j *job) findRepeats(library *sections.Library) {
	byText := map[string][]*sections.Section{}
	read := library.Files()
	for _, file := range j.files {
		for _, section := range read[file.Path].Sections {
			byText[section.Origin.Hash] = append(byText[section.Origin.Hash], section)
		}
	}
	for _, entry := range j.entries {
		for _, section := range byText[knowledge.TextHash(entry.Content)] {
			if _, isKnown := j.originals[entry.ID]; !isKnown && section.NodePath.Covers(entry.NodePath) {
				j.noteOriginal(entry, section, false)
			}
		}
	}
}

// finish takes what the library has learnt, and the committed dismissals if some text is from a file.
func (j *job) finish(library *sections.Library, in checkout.Checkout) error {
	j.paired = library.Files()
	j.dismissed = slices.Concat(j.dismissed, library.Dismissed)
	if len(j.files) == 0 && !slices.ContainsFunc(j.entries, func(e knowledge.Entry) bool { return e.Origin != nil }) {
		return nil
	}
	committed, err := in.Dismissed()
	j.dismissed = append(j.dismissed, committed...)
	return err
}

// sift drops the findings that are dismissed or not wanted, and parts the rest into those to show and those that are only counted.
func (j *job) sift(findings []drift.Finding, isWanted func(drift.Finding) bool) (shown, hidden []drift.Finding) {
	for _, f := range findings {
		f = j.attribute(f)
		switch {
		case f.IsAmong(j.dismissed) || !isWanted(f):
		case j.withPossible || f.Confidence == drift.Sure:
			shown = append(shown, f)
		default:
			hidden = append(hidden, f)
		}
	}
	return shown, hidden
}

// attribute ties a finding to its section, and gives it the other ids under which it may have been dismissed.
func (j *job) attribute(f drift.Finding) drift.Finding {
	if !f.Subject.IsFile() {
		if file := f.Subject.SourceFile(); file != "" && f.Field == "" {
			f.Aliases = append(f.Aliases, f.IDIn(file.Rel()))
		}
		return f
	}
	if f.Replacement != "" && sections.HasConflict(f.Subject.Text) {
		f.Replacement = ""
	}
	file := j.paired[f.Subject.File]
	if file == nil {
		return f
	}
	if section := file.SectionAt(f.Start); section != nil {
		f.SectionID = section.ID()
	}
	for _, entryID := range file.EntryIDs {
		f.Aliases = append(f.Aliases, f.IDIn(entryID))
	}
	return f
}

// documents reads the files and the entries for their mentions.
func (j *job) documents(ofFile func(instructions.File) *drift.Document) []*drift.Document {
	return append(parallel.Map(slices.Concat(j.files, j.linked), ofFile), parallel.Map(j.entries, drift.EntryDocument)...)
}
