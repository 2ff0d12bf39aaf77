package drift

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/check/guard"
	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// Checkers lists every check. A new kind of finding is a file that declares its Checker, and a line here.
var Checkers = []Checker{
	pathChecker,
	anchorChecker,
	scopeChecker,
	renameChecker,
	commandChecker,
	versionChecker,
	dependencyChecker,
	dateChecker,
	nameChecker,
	duplicateChecker,
	copyChecker,
	guardChecker,
}

// Checker looks for one sort of staleness. It changes nothing.
type Checker struct {
	// Kinds are the kinds of finding that it is the first in the list to report.
	Kinds []FindingKind
	Cost  Cost
	Check func(*Pass)
}

// Cost says what a checker has to read. A caller names the most that it can afford.
type Cost int

// The costs, cheapest first.
const (
	// ReadsFiles needs the text and the files on disk, and no git.
	ReadsFiles Cost = iota
	ReadsManifests
	// ReadsHistory is the most that a read of entries affords.
	ReadsHistory
	// ReadsAllEntries needs no git.
	ReadsAllEntries
)

func (c Cost) needsGit() bool { return c != ReadsFiles && c != ReadsAllEntries }

// Pass is one run of the checkers over some documents.
type Pass struct {
	Context   context.Context
	Documents []*Document
	View      *evidence.View
	// Now is when deadlines are judged from.
	Now time.Time
	// AllEntries is what an entry may duplicate.
	AllEntries []knowledge.Entry
	// Originals has, by the id of each entry that repeats a section, that section.
	Originals map[string]Original
	// FirstWritten returns the commit at which an entry first had some text, or "".
	FirstWritten func(entry knowledge.Entry, text string) (string, error)
	// IsForRead is set when an assistant is waiting, so that a checker takes the cheaper evidence.
	IsForRead bool
	// Change is set when the check is of one change.
	Change *evidence.Change
	// Moves are the renames that editors have told of.
	Moves []Move
	// Guards are to be checked too. SettingsText is the file that has them.
	Guards       []guard.Guard
	SettingsText string

	findings map[*Document][]Finding
	// others are files with findings, and with no mentions to check.
	others []*Document
	// countsCommitted spares a read git's look at every file, when uncommitted work has surely removed none of its names.
	countsCommitted bool
}

// Run runs the checkers that cost no more than most. It returns the findings by document, each in the order of its text.
func (p *Pass) Run(most Cost) []Finding {
	p.findings = map[*Document][]Finding{}
	for _, d := range p.Documents {
		for _, reason := range slices.Concat(d.Unchecked, d.oversizedGlobs()) {
			p.View.AddGap(d.Subject.Name() + ", " + reason)
		}
	}
	// The cheapest go first, since the history may still be being read.
	for _, checker := range slices.SortedStableFunc(slices.Values(Checkers), func(a, b Checker) int { return int(a.Cost - b.Cost) }) {
		if len(p.Documents)+len(p.Guards) > 0 && checker.Cost <= most && (!checker.Cost.needsGit() || p.View.HasHistory()) {
			checker.Check(p)
		}
	}
	var all []Finding
	for _, d := range slices.Concat(p.Documents, p.others) {
		findings := p.findings[d]
		slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(strings.Compare(b.Field, a.Field), a.Start-b.Start) })
		all = append(all, joinLabels(d, findings)...)
	}
	p.describeCommits(all)
	return all
}

// describeCommits adds what the commits behind some findings say of themselves, which often holds the answer.
func (p *Pass) describeCommits(findings []Finding) {
	var commits []string
	for _, f := range findings {
		if f.RemovedIn != "" && !slices.Contains(commits, f.RemovedIn) {
			commits = append(commits, f.RemovedIn)
		}
	}
	summaries := p.View.Summaries(commits)
	for i, f := range findings {
		findings[i].CommitSubject, findings[i].CommitDate = summaries[f.RemovedIn].Subject, summaries[f.RemovedIn].Date
	}
}

// add returns a document for the findings in a file that holds no instructions.
func (p *Pass) add(file knowledge.Path, text string) *Document {
	d := &Document{Text: &mentions.Text{Document: &markdown.Document{Text: text}}, Subject: knowledge.FileSubject(file, text)}
	p.others = append(p.others, d)
	return d
}

// hasFindingAt reports whether an earlier checker has spoken of some words.
func (p *Pass) hasFindingAt(d *Document, offset int) bool {
	return slices.ContainsFunc(p.findings[d], func(f Finding) bool { return f.Field == "" && f.Start <= offset && offset < f.End() })
}

// Judge weighs one mention of a document. If git failed on the way, the findings may be wrong, and are named as unchecked instead.
func (p *Pass) Judge(d *Document, weigh func() []Finding) {
	if p.Context.Err() != nil {
		return
	}
	var findings []Finding
	isSound := p.View.Try(func() { findings = weigh() })
	for _, f := range findings {
		f = f.place(d)
		if isSound {
			p.findings[d] = append(p.findings[d], f)
		} else {
			p.View.AddGap(fmt.Sprintf("%s, line %d: git could not show what became of %s.", d.Subject.Name(), f.Line, f.Ref))
		}
	}
}

// Link is a mention of a path that exists.
type Link struct {
	Start, End int
	Path       knowledge.Path
}

// Links returns the mentions that an editor can make clickable. It has Markdown's own links already.
func Links(d *Document, in checkout.Checkout) (links []Link) {
	for _, m := range d.Paths {
		// An entry has no folder of its own, so the editor cannot follow its links.
		isEditors := m.Form == mentions.InURL || (m.Form == mentions.InLink && d.Subject.IsFile() && !m.IsRooted)
		if isEditors || m.IsGlob() || m.IsChoice {
			continue
		}
		if target := d.target(m, in.Has); target != "" {
			links = append(links, Link{Start: m.Start, End: m.End(), Path: target})
		}
	}
	return links
}
