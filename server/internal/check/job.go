package check

import (
	"slices"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/check/guard"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// job is what one run of the pipeline is about, and how far it is to go. It is complete before it runs, which may be in the background.
type job struct {
	files   []instructions.File
	entries []knowledge.Entry
	// linked is the documents that the files send their reader to. They have no sections.
	linked []instructions.File
	// followers counts the imports that are checked as their files.
	followers int
	// allEntries is what an entry may duplicate.
	allEntries []knowledge.Entry
	// paired has the files with their sections, and retired the imports whose sections were removed.
	paired    map[knowledge.Path]*sections.File
	retired   map[string]bool
	dismissed []string
	// guards are checked too. settings is the text of the file that has them.
	guards   []guard.Guard
	settings string
	// listed is the checkout's files, if they have been listed.
	listed []knowledge.Path
	// unchecked says which subjects could not be read.
	unchecked []string
	// wantsFile, if set, picks the files that would have been checked were they on disk.
	wantsFile func(knowledge.Path) bool

	most          drift.Cost
	edited        map[knowledge.Path]string
	since         string
	withPossible  bool
	marksUnmerged bool
	isStaged      bool
	isForRead     bool
}

func (j *job) addFile(file instructions.File) {
	if !slices.ContainsFunc(j.files, func(added instructions.File) bool { return added.Path == file.Path }) {
		j.files = append(j.files, file)
	}
}

// add takes an entry or section that the library has located. A section, or an import that follows one, is checked as its file.
func (j *job) add(library *sections.Library, entry knowledge.Entry) {
	if section := sectionOf(library, entry); section != nil {
		j.addFile(section.File.File)
		j.followers++
		return
	}
	switch library.Standing(entry.ID) {
	case sections.NotYet:
		return
	case sections.Retired:
		if j.retired == nil {
			j.retired = map[string]bool{}
		}
		j.retired[entry.ID] = true
	}
	j.entries = append(j.entries, entry)
}

// sectionOf returns the section whose text an entry has, or nil if the store has it.
func sectionOf(library *sections.Library, entry knowledge.Entry) *sections.Section {
	if entry.IsSection() {
		return library.Paired(entry.ID)
	}
	return library.Followed(entry.ID)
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

// attribute ties a finding to its section and import. It reports false for one that is nobody's concern.
func (j *job) attribute(f drift.Finding) (drift.Finding, bool) {
	if !f.Subject.IsFile() {
		if file := f.Subject.SourceFile(); file != "" && f.Field == "" {
			f.Alias = f.IDIn(file.Rel())
		}
		if j.retired[f.EntryID] {
			f.Confidence = drift.Possible
		}
		return f, true
	}
	file := j.paired[f.Subject.File]
	if file == nil {
		return f, true
	}
	section := file.SectionAt(f.Start)
	if section == nil {
		return f, !file.OnlyImports
	}
	f.SectionID = section.ID()
	if section.Import != nil {
		f.Alias = f.IDIn(section.Import.ID)
	}
	if section.IsFollowed {
		f.EntryID, f.EntryTitle = section.Import.ID, section.Delivered().Title
	}
	return f, section.IsFollowed || !file.OnlyImports
}

// documents reads the files and the entries for their mentions.
func (j *job) documents(ofFile func(instructions.File) *drift.Document) []*drift.Document {
	return append(inParallel(slices.Concat(j.files, j.linked), ofFile), inParallel(j.entries, drift.EntryDocument)...)
}
