// Package sections reads a checkout's instruction files beside what its workspace knows of them, and edits them.
// The checkout owns the text and the store owns the tasks. They are paired on every request, and never synchronised.
package sections

import (
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// File is an instruction file as the checkout has it now.
type File struct {
	instructions.File
	Sections []*Section
	// IsUnread is set for a file that no assistant reads, and that was asked for by name.
	IsUnread bool
	// EntryIDs are the entries that came from the file. A finding that was dismissed in one of them stays so here.
	EntryIDs []string

	// published is nil until a flag needs it.
	published *published
}

// Section is a part of a file, with the tasks that are paired with it.
type Section struct {
	instructions.Located
	File *File
	// Line is that of its heading, from 1.
	Line int
	// Task is the open task on the section itself, and Repaired an applied one whose repair this checkout lacks.
	Task, Repaired *knowledge.Task

	// Copy is a live entry that was once made from it. IsCopyExact is set if that has nothing of its own, so the section can replace it.
	Copy        *knowledge.Entry
	IsCopyExact bool

	isInConflict bool
}

// ID is the same in every clone.
func (s *Section) ID() string { return s.Origin.SectionID() }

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

func (s *Section) warnings() (warnings []knowledge.Warning) {
	if s.Task != nil {
		warnings = append(warnings, knowledge.TaskWarning(s.Task.ID, s.Task.Reason))
	}
	if s.isInConflict {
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

// OpenTaskID returns the section's open task, or "".
func (s *Section) OpenTaskID() string {
	if s.Task == nil {
		return ""
	}
	return s.Task.ID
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
		if offset <= s.End && offset >= startOf(f.Source, s.Located) {
			return s
		}
	}
	return nil
}

// SectionOn returns the section that a line is in. A blank line belongs to the text above it.
// With orBelow, a heading that has no text of its own stands for the section below, which is near enough for a flag.
func (f *File) SectionOn(line int, orBelow bool) (*Section, error) {
	lines := slices.Collect(strings.Lines(f.Text))
	if line > len(lines) {
		return nil, knowledge.Errorf(knowledge.InvalidArgs,
			"%s ends at line %d. Give a line of the section's text.", f.Path.Rel(), len(lines))
	}
	at := line - 1
	for at > 0 && strings.TrimSpace(lines[at]) == "" {
		at--
	}
	offset := len(strings.Join(lines[:at], ""))
	for _, s := range f.Sections {
		if offset > s.End {
			continue
		}
		if offset >= startOf(f.Source, s.Located) || (orBelow && hasOnlyHeadings(f.Text[offset:s.HeadingStart])) {
			return s, nil
		}
		break
	}
	return nil, knowledge.Errorf(knowledge.NotFound,
		"Line %d of %s is in no section. Give a line of the section's text.", line, f.Path.Rel())
}

// startOf is where a section starts in its file. One that is a whole file has the front matter too.
func startOf(source instructions.Source, s instructions.Located) int {
	if source.IsOneSection() && len(s.Origin.Heading) == 0 && s.Origin.Occurrence == 1 {
		return 0
	}
	return s.HeadingStart
}

func hasOnlyHeadings(text string) bool {
	done := 0
	for _, heading := range append(markdown.Parse(text).Headings, markdown.Heading{Span: markdown.Span{Start: len(text)}}) {
		if strings.TrimSpace(text[done:heading.Start]) != "" {
			return false
		}
		done = heading.End
	}
	return true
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
