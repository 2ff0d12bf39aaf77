package api

import (
	"cmp"

	"freshet/server/internal/knowledge"
)

// FileSection is a part of an instruction file, as results list it. Read by its id, it has an entry's whole shape.
type FileSection struct {
	ID   string `json:"id"`
	File string `json:"file"`
	// Line is that of its heading, from 1.
	Line    int    `json:"line"`
	Title   string `json:"title"`
	Content string `json:"content,omitzero"`
	// Part is set in context, if Content has only some passages of the text.
	Part bool `json:"part,omitzero"`
	// Context leaves these out, to spend its bytes on text.
	Kind      knowledge.Kind `json:"kind,omitzero"`
	NodePath  knowledge.Path `json:"node_path,omitzero"`
	VersionID string         `json:"version_id,omitzero"`
	// Snippet is set in the results of a search.
	Snippet  string              `json:"snippet,omitzero"`
	Warnings []knowledge.Warning `json:"warnings,omitzero"`
}

// LeanSection returns a section as context has it.
func LeanSection(e knowledge.Entry) FileSection {
	return FileSection{ID: e.ID, File: e.Origin.File.Rel(), Line: e.Line, Title: e.Title, Content: e.Content, Warnings: e.Warnings}
}

// ListedSection returns a section as a list has it.
func ListedSection(e knowledge.Entry) FileSection {
	section := LeanSection(e)
	section.Kind, section.NodePath, section.VersionID = e.Kind, e.NodePath, e.VersionID
	return section
}

// Label returns the section by title.
func (s FileSection) Label() knowledge.Label {
	return knowledge.Label{ID: s.ID, Kind: s.Kind, Title: s.Title, NodePath: s.NodePath, File: s.File, Warnings: s.Warnings}
}

func (judge Judge) warnSections(sections []FileSection) {
	for i, section := range sections {
		sections[i].Warnings = append(sections[i].Warnings, judge(knowledge.Entry{ID: section.ID, Source: knowledge.FromFile})...)
	}
}

// Seen is what a checkout has of a task's section. A caller with no checkout gives none.
type Seen struct {
	// Section is nil if the checkout lacks it.
	Section *knowledge.SectionRef `json:"section,omitzero"`
	// Before is set when the caller has just rewritten the section, and is what it was.
	Before *knowledge.SectionRef `json:"before,omitzero"`
}

// Now returns the section, or nil if the caller has no checkout or that lacks it.
func (s *Seen) Now() *knowledge.SectionRef {
	if s == nil {
		return nil
	}
	return s.Section
}

func (s *Seen) clean() error {
	if s == nil {
		return nil
	}
	return cmp.Or(s.Section.Clean(), s.Before.Clean())
}

// PermitParams asks whether a repair would be accepted, before its file is written. It changes nothing.
type PermitParams struct {
	Precondition
}

// Permitted says that the repair would be accepted, and whether the caller holds the task.
type Permitted struct {
	Held bool `json:"held"`
}

// ReopenParams makes a closed task pending again. Only a person may, unless Undone says that its repair is being taken back.
type ReopenParams struct {
	RefreshID string `json:"refresh_id"`
	Undone    bool   `json:"undone,omitzero"`
}

// SourceFiles is the files that a workspace has tasks about, or entries from. A checkout asks about no others,
// so the name of a personal file never leaves its machine.
type SourceFiles struct {
	Files []knowledge.Path `json:"files"`
}

// FilesParams names some files.
type FilesParams struct {
	Files []knowledge.Path `json:"files"`
}

func (p *FilesParams) clean() error {
	for i := range p.Files {
		if err := cleanScope(&p.Files[i]); err != nil {
			return err
		}
	}
	return nil
}

// FileRecords is what a workspace holds about some files. The tasks come without their reports.
type FileRecords struct {
	// Entries came from those files. The archived ones are here for their dismissals.
	Entries []knowledge.Entry `json:"entries"`
	Tasks   []knowledge.Task  `json:"tasks"`
	// Dismissed is the findings that rejected tasks, on those entries or on sections, have settled.
	Dismissed []string `json:"dismissed"`
}
