package check

import (
	"context"
	"slices"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/parallel"
)

// linkedDocuments reads the documents that the instruction files send their reader to, and those that they are generated from.
// It does not follow their links in turn.
func (p Pipeline) linkedDocuments(found instructions.Found) (_ []instructions.File, problems []string) {
	in := p.Folder.Checkout
	isCandidate := map[knowledge.Path]bool{}
	for _, file := range found.Listed {
		if evidence.IsMarkdown(file.Base()) {
			isCandidate[file] = true
		}
	}
	for _, file := range found.Files {
		delete(isCandidate, file.Path)
	}
	var linked []instructions.File
	add := func(source instructions.Source) {
		if !isCandidate[source.Path] || !found.Wants(source.Path) {
			return
		}
		delete(isCandidate, source.Path)
		text, err := in.Read(source.Path)
		if err != nil {
			problems = append(problems, source.Path.Rel()+": "+err.Error())
			return
		}
		linked = append(linked, instructions.File{Source: source, Text: text.Content})
	}
	for _, file := range found.Listed {
		if source, isUnread := instructions.Unread(file); isUnread && in.Has(file) {
			add(source)
		}
	}
	for i, d := range parallel.Map(found.Files, p.Document) {
		for _, named := range drift.LinkedDocuments(d, in) {
			file, _ := in.Follow(named)
			add(sourceOfLinked(file, found.Files[i].Source))
		}
	}
	return linked, problems
}

// placeInLinked ties the findings in linked documents to their sections, and drops those that a rejected task has settled.
// It comes after the check, so that only the few documents with findings are cut into sections.
func (c *Checked) placeInLinked(ctx context.Context, linked []instructions.File) {
	for i, f := range c.Findings {
		if !slices.ContainsFunc(linked, func(file instructions.File) bool { return file.Path == f.Subject.File }) {
			continue
		}
		// A file can be checked with no store, which only adds its tasks.
		file, _ := c.Library.File(ctx, f.Subject.File, f.Subject.File)
		if file == nil || file.Text != f.Subject.Text {
			continue
		}
		if section := file.SectionAt(f.Start); section != nil {
			c.Findings[i].SectionID = section.ID()
		}
	}
	c.Findings = slices.DeleteFunc(c.Findings, func(f drift.Finding) bool { return f.IsAmong(c.Library.Dismissed) })
}

// sourceOfLinked has a page in a skill's folder judged as the skill is, which may have been written for any repository.
func sourceOfLinked(file knowledge.Path, sender instructions.Source) instructions.Source {
	if sender.Format == instructions.Skill && sender.Path.Dir().Covers(file) {
		sender.Path = file
		return sender
	}
	source := instructions.SourceOf(file)
	source.IsLinked = true
	return source
}
