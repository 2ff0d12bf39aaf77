package drift

import (
	"context"
	"fmt"
	"slices"
	"time"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/evidence"
)

// CachedDocument is FileDocument, unless the cache has one for the same text. Finding the mentions is half the cost of a warning.
func CachedDocument(c *cache.Cache, file instructions.File) *Document {
	key := cache.KeyOf(fmt.Sprint("document ", file.Source), file.Text)
	read := func() (*Document, error) { return FileDocument(file.Source, file.Text), nil }
	d, _ := cache.Remember(context.Background(), c, key, read) // nothing here can fail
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
	Aliases            []string
}

// CheckFiles runs a pass that a read can afford over some files. It returns the findings of the last such pass,
// without so much as parsing the files, if their texts, the day and all that it read of the checkout are the same.
func CheckFiles(c *cache.Cache, pass Pass, files []instructions.File) (findings []Finding) {
	name, inputs := "", []string{pass.Now.Format(time.DateOnly)}
	for _, file := range files {
		name += fmt.Sprint(" ", file.Source)
		inputs = append(inputs, file.Text)
	}
	key := cache.KeyOf("findings-"+knowledge.Digest(name), inputs...)
	if last, ok := cache.Load[savedPass](c, key); ok && pass.View.Holds(last.Basis) {
		for _, gap := range last.Gaps {
			pass.View.AddGap(gap)
		}
		return last.findingsIn(files)
	}
	for _, file := range files {
		pass.Documents = append(pass.Documents, CachedDocument(c, file))
	}
	findings = pass.Run(ReadsHistory)
	if basis, isKnown := pass.View.Basis(); isKnown {
		cache.Save(c, key, savedPass{Findings: toSave(findings, files), Gaps: pass.View.Gaps, Basis: basis})
	}
	return findings
}

func toSave(findings []Finding, files []instructions.File) (saved []savedFinding) {
	for _, f := range findings {
		at := slices.IndexFunc(files, func(file instructions.File) bool { return file.Path == f.Subject.File })
		saved = append(saved, savedFinding{f, at, f.Start, f.LineText, f.evidence, f.OldPath, f.Aliases})
	}
	return saved
}

func (p savedPass) findingsIn(files []instructions.File) (findings []Finding) {
	for _, saved := range p.Findings {
		f, file := saved.Finding, files[saved.Document]
		f.Subject = knowledge.FileSubject(file.Path, file.Text)
		f.Start, f.LineText, f.evidence, f.OldPath = saved.Start, saved.LineText, saved.Evidence, saved.OldPath
		f.Aliases = saved.Aliases
		findings = append(findings, f)
	}
	return findings
}
