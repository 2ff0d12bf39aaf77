package check

import (
	"freshet/server/internal/check/drift"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// linkedDocuments reads the documents that the instruction files send their reader to. It does not follow their links in turn.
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
	for i, d := range inParallel(found.Files, p.Document) {
		for _, named := range drift.LinkedDocuments(d, in) {
			file, _ := in.Follow(named)
			if !isCandidate[file] || !found.Wants(file) {
				continue
			}
			delete(isCandidate, file)
			text, err := in.Read(file)
			if err != nil {
				problems = append(problems, file.Rel()+": "+err.Error())
				continue
			}
			linked = append(linked, instructions.File{Source: sourceOfLinked(file, found.Files[i].Source), Text: text.Content})
		}
	}
	return linked, problems
}

// sourceOfLinked has a page in a skill's folder judged as the skill is, which may have been written for any repository.
func sourceOfLinked(file knowledge.Path, sender instructions.Source) instructions.Source {
	if sender.Format == instructions.Skill && sender.Path.Dir().Covers(file) {
		sender.Path = file
		return sender
	}
	return instructions.SourceOf(file)
}
