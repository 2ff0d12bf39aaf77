package drift

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/evidence"
)

// Documents keeps the files that have been read for their mentions, which is half the cost of a warning. It is safe to share.
type Documents struct {
	// files has a *Document for each instructions.Source.
	files sync.Map
}

// Of returns a file's document, and reads it again only when its text has changed.
func (c *Documents) Of(file instructions.File) *Document {
	if known, ok := c.files.Load(file.Source); ok && known.(*Document).Subject.Text == file.Text {
		return known.(*Document)
	}
	d := FileDocument(file.Source, file.Text)
	c.files.Store(file.Source, d)
	return d
}

// savedPass is what some files were found to have, and what that rests on.
type savedPass struct {
	Findings []savedFinding
	Gaps     []string
	Basis    evidence.Basis
}

// savedFinding is a finding with the fields that results leave out. Document is its file's place in the list.
type savedFinding struct {
	Finding
	Document, Start    int
	LineText, Evidence string
	OldPath            knowledge.Path
}

// CheckFiles runs a pass that a read can afford over some files. It returns the findings of the last such pass,
// without so much as parsing the files, if their texts, the day and all that it read of the checkout are the same.
func (c *Documents) CheckFiles(pass Pass, files []instructions.File, saved cache.Folder) (findings []Finding) {
	name, inputs := "findings in", []string{pass.Now.Format(time.DateOnly)}
	for _, file := range files {
		name += fmt.Sprint(" ", file.Source)
		inputs = append(inputs, file.Text)
	}
	if last, ok := cache.Load[savedPass](saved, name, inputs...); ok && pass.View.Holds(last.Basis) {
		for _, gap := range last.Gaps {
			pass.View.AddGap(gap)
		}
		return last.findingsIn(files)
	}
	for _, file := range files {
		pass.Documents = append(pass.Documents, c.Of(file))
	}
	findings = pass.Run(ReadsHistory)
	if basis, isKnown := pass.View.Basis(); isKnown {
		cache.Save(saved, name, savedPass{Findings: toSave(findings, files), Gaps: pass.View.Gaps, Basis: basis}, inputs...)
	}
	return findings
}

func toSave(findings []Finding, files []instructions.File) (saved []savedFinding) {
	for _, f := range findings {
		at := slices.IndexFunc(files, func(file instructions.File) bool { return file.Path == f.Subject.File })
		saved = append(saved, savedFinding{f, at, f.Start, f.LineText, f.evidence, f.OldPath})
	}
	return saved
}

func (p savedPass) findingsIn(files []instructions.File) (findings []Finding) {
	for _, saved := range p.Findings {
		f, file := saved.Finding, files[saved.Document]
		f.Subject = knowledge.FileSubject(file.Path, file.Text)
		f.Start, f.LineText, f.evidence, f.OldPath = saved.Start, saved.LineText, saved.Evidence, saved.OldPath
		findings = append(findings, f)
	}
	return findings
}
