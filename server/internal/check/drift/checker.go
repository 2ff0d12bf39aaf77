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
	"freshet/server/internal/text/parallel"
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
	workspaceChecker,
	slashChecker,
	moduleChecker,
	childChecker,
	pageChecker,
	lineChecker,
	dateChecker,
	nameChecker,
	memberChecker,
	frontMatterChecker,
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
	// IsSlow has a check of everything run it beside the others.
	IsSlow bool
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
	// OnlyCountsPossible is set when possible findings will not be shown, so that they need an id and no more.
	OnlyCountsPossible bool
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
	// before has the texts of some documents at the start of Change.
	before map[*Document]string
	// countsCommitted spares a read git's look at every file, when uncommitted work has surely removed none of its names.
	countsCommitted bool
}

// Run runs the checkers that cost no more than most. It returns the findings by document, each in the order of its text.
func (p *Pass) Run(most Cost) []Finding {
	p.findings, p.before = map[*Document][]Finding{}, map[*Document]string{}
	for _, d := range p.Documents {
		for _, reason := range slices.Concat(d.Unchecked, d.oversizedGlobs()) {
			p.View.AddGap(d.Subject.Name() + ", " + reason)
		}
	}
	if most >= ReadsHistory {
		// The history may still be being read, and this needs none of it.
		parallel.Map(p.Documents, func(d *Document) int { return len(d.CodeNames()) + len(d.QualifiedNames()) })
	}
	for _, check := range p.start(most) {
		check(p)
	}
	var all []Finding
	for _, d := range slices.Concat(p.Documents, p.others) {
		findings := p.findings[d]
		doubtWhole(p.View, d, findings)
		slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(strings.Compare(b.Field, a.Field), a.Start-b.Start) })
		all = append(all, joinRepeats(joinLabels(d, findings))...)
	}
	spareGenerated(all)
	p.describeCommits(all)
	return all
}

// start returns the steps of the checkers that can run, cheapest first, since the history may still be being read.
func (p *Pass) start(most Cost) (steps []func(*Pass)) {
	if len(p.Documents)+len(p.Guards) == 0 {
		return nil
	}
	for _, checker := range slices.SortedStableFunc(slices.Values(Checkers), func(a, b Checker) int { return int(a.Cost - b.Cost) }) {
		if checker.Cost > most || (checker.Cost.needsGit() && !p.View.HasHistory()) {
			continue
		}
		step := checker.Check
		if checker.IsSlow && p.Change == nil && !p.IsForRead {
			step = p.startApart(checker)
		}
		steps = append(steps, step)
	}
	return steps
}

// startApart runs a checker in a pass of its own. The step that it returns takes over what no earlier checker has spoken of.
func (p *Pass) startApart(checker Checker) func(*Pass) {
	apart := *p
	apart.View, apart.findings = p.View.Another(), map[*Document][]Finding{}
	finish := parallel.Start(func() {
		defer apart.View.Close()
		checker.Check(&apart)
	})
	return func(p *Pass) {
		finish()
		for d, findings := range apart.findings {
			isTaken := func(f Finding) bool { return p.isSpokenOf(d, f.Start, f.Start+1) }
			p.findings[d] = append(p.findings[d], slices.DeleteFunc(findings, isTaken)...)
		}
		for _, gap := range apart.View.Gaps {
			p.View.AddGap(gap)
		}
	}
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

// isSpokenOf reports whether an earlier checker has spoken of any part of some words.
func (p *Pass) isSpokenOf(d *Document, start, end int) bool {
	return slices.ContainsFunc(p.findings[d], func(f Finding) bool { return f.Field == "" && f.Start < end && start < f.End() })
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

// JudgeAt is Judge for a mention at an offset. In a check of a change, an old line is asked only about what that change removed.
func (p *Pass) JudgeAt(d *Document, offset int, weigh func() []Finding) {
	within := p.Change
	if !p.isOld(d, offset) {
		within = nil
	}
	p.View.Within(within, func() { p.Judge(d, weigh) })
}

// isOld reports whether there is a change under check, and it did not write the line that holds an offset.
func (p *Pass) isOld(d *Document, offset int) bool {
	if p.Change == nil || !d.Subject.IsFile() {
		return p.Change != nil
	}
	before, isRead := p.before[d]
	if !isRead {
		before = p.View.TextIfThere(d.Subject.File, p.Change.Base)
		p.before[d] = before
	}
	return before == d.Subject.Text || strings.Contains(before, d.LineAt(offset))
}

// writtenAt returns the commit at which a file first had a passage, or an entry some words of it. It is "" if that is not known.
func (p *Pass) writtenAt(d *Document, passage, words string) string {
	if d.Subject.IsFile() {
		return p.View.WrittenIn(d.Subject.File, passage)
	}
	commit, err := p.FirstWritten(*d.Subject.Entry, words)
	if err != nil {
		p.View.AddGap(fmt.Sprintf("The names in %s were not checked. %v", d.Subject.Name(), err))
	}
	if !p.View.HasCommit(commit) {
		return ""
	}
	return commit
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
