// Package sections reads a checkout's instruction files beside what its workspace knows of them, and edits them.
// The checkout owns the text and the store owns the tasks and the imports. They are paired on every request, and never synchronised.
package sections

import (
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
)

// File is an instruction file as the checkout has it now.
type File struct {
	instructions.File
	Sections []*Section
	// OnlyImports is set for a file that no assistant reads, and that counts only because entries were imported from it.
	OnlyImports bool
}

// Section is a part of a file, with the import and the tasks that are paired with it.
type Section struct {
	instructions.Located
	File *File
	// Line is that of its heading, from 1.
	Line int
	// Import is the entry that was imported from it, live or not. IsFollowed is set if that is unedited, and so one thing with it.
	Import     *knowledge.Import
	IsFollowed bool
	// Task is the open task on the section itself, and Repaired an applied one whose repair this checkout lacks.
	Task, Repaired *knowledge.Task

	wasPurged bool
}

// ID is the same in every clone.
func (s *Section) ID() string { return s.Origin.SectionID() }

// StandsAlone reports whether the section is delivered under its own id: no import takes its place or hides it.
func (s *Section) StandsAlone() bool {
	if s.File.OnlyImports {
		return false
	}
	if s.Import == nil {
		return !s.wasPurged
	}
	return s.Import.HasLetGo()
}

// Entry returns the section in an entry's shape, with the warnings that need no check.
func (s *Section) Entry() knowledge.Entry {
	entry := asEntry(s.Section)
	entry.Line = s.Line
	entry.Warnings = s.warnings()
	return entry
}

func asEntry(section knowledge.Section) knowledge.Entry {
	return knowledge.Entry{
		ID: section.Origin.SectionID(), Fields: section.Fields, Origin: &section.Origin, Source: knowledge.FromFile,
		VersionID: section.Origin.Hash,
	}
}

// Delivered returns the import that follows the section, as this checkout has it, or else the section.
func (s *Section) Delivered() knowledge.Entry {
	if !s.IsFollowed {
		return s.Entry()
	}
	entry := s.Import.Following(s.Section)
	entry.Line = s.Line
	entry.Warnings = s.warnings()
	return entry
}

func (s *Section) warnings() (warnings []knowledge.Warning) {
	if s.IsFollowed {
		warnings = slices.Clone(s.Import.Warnings)
	}
	if s.Task != nil {
		warnings = append(warnings, knowledge.TaskWarning(s.Task.ID, s.Task.Reason))
	}
	if hasConflict(s.Content) {
		warnings = append(warnings, knowledge.Warning{Message: conflictMessage})
	}
	if s.Repaired != nil {
		warnings = append(warnings, s.Repaired.RepairWarning())
	}
	return warnings
}

// Reach is ReachTo as the file's own assistant reads its globs, which is more than Fields can hold. A manual skill reaches nothing.
func (s *Section) Reach(paths []knowledge.Path) (knowledge.Reach, bool) {
	if s.IsManual {
		return knowledge.Reach{}, false
	}
	paths = slices.DeleteFunc(slices.Clone(paths), func(path knowledge.Path) bool { return !s.AppliesTo(path) })
	reach, applies := s.ReachTo(paths)
	if !applies && len(paths) > 0 {
		return knowledge.Reach{Place: s.NodePath, ByGlob: len(s.Globs) > 0}, true
	}
	return reach, applies
}

// OpenTaskID returns the open task of the section or of the import that follows it, or "".
func (s *Section) OpenTaskID() string { return s.Entry().OpenTaskID() }

// HasEditedImport reports whether a live entry has taken the section's place with a text or scope of its own, and still answers to it.
func (s *Section) HasEditedImport() bool {
	return s.Import != nil && !s.IsFollowed && !s.Import.Archived && !s.Import.Origin.Detached
}

func (f *File) plainSections() []knowledge.Section {
	sections := make([]knowledge.Section, len(f.Sections))
	for i, s := range f.Sections {
		sections[i] = s.Section
	}
	return sections
}

// SectionAt returns the section that holds an offset, or nil. A file that is one section also has its front matter in it.
func (f *File) SectionAt(offset int) *Section {
	for _, s := range f.Sections {
		if offset <= s.End && (offset >= s.HeadingStart || len(s.Origin.Heading) == 0) {
			return s
		}
	}
	return nil
}

// SectionOn returns the section that a line is in. A blank line belongs to the section above, and a bare heading to the one below.
func (f *File) SectionOn(line int) (*Section, error) {
	lines := slices.Collect(strings.Lines(f.Text))
	if line > len(lines) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s ends at line %d. Give a line of the stale text.", f.Path.Rel(), len(lines))
	}
	for line > 1 && strings.TrimSpace(lines[line-1]) == "" {
		line--
	}
	offset := len(strings.Join(lines[:line-1], ""))
	at := slices.IndexFunc(f.Sections, func(s *Section) bool { return offset <= s.End })
	if at < 0 {
		return nil, knowledge.Errorf(knowledge.NotFound,
			"Line %d of %s is in no section. Give a line of the stale text.", line, f.Path.Rel())
	}
	return f.Sections[at], nil
}

// SectionUnder returns the section that a heading names.
func (f *File) SectionUnder(heading string) (*Section, error) {
	entries := make([]knowledge.Entry, len(f.Sections))
	for i, s := range f.Sections {
		entries[i] = s.Entry()
	}
	if len(entries) == 0 {
		return nil, knowledge.Errorf(knowledge.NotFound, "%s has no text of its own. Name the file that has the stale text.", f.Path.Rel())
	}
	named, err := knowledge.UnderHeading(entries, heading)
	if err != nil {
		return nil, err
	}
	return f.Sections[slices.IndexFunc(entries, func(e knowledge.Entry) bool { return e.ID == named.ID })], nil
}

// Of lists the sections of some files, in order.
func Of(files []*File) (sections []*Section) {
	for _, file := range files {
		sections = append(sections, file.Sections...)
	}
	return sections
}
