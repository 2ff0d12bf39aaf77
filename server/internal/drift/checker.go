package drift

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"freshet/server/internal/evidence"
)

// Checker checks documents against one view of a repository. It changes nothing.
type Checker struct {
	view    *evidence.View
	origins *Origins
	now     time.Time
}

// NewChecker returns a checker for which deadlines before now have passed.
func NewChecker(view *evidence.View, origins *Origins, now time.Time) *Checker {
	return &Checker{view: view, origins: origins, now: now}
}

// Check returns a document's findings in the order of its text, but for missing symbols and duplicates.
func (c *Checker) Check(d *Document) []Finding {
	findings := slices.Concat(c.checkOrigin(d.Entry), c.checkDates(d))
	if c.view.HasHistory() {
		findings = slices.Concat(findings, c.checkPaths(d), c.checkCommands(d), c.checkVersions(d))
		if d.File != "" {
			findings = append(findings, c.checkFileScope(d)...)
		} else {
			findings = append(findings, c.checkEntryScope(d.Entry)...)
		}
	}
	for i := range findings {
		findings[i] = findings[i].place(d)
	}
	return InOrder(findings)
}

// InOrder sorts one document's findings by their place in it.
func InOrder(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(strings.Compare(b.Field, a.Field), a.Start-b.Start) })
	return findings
}

// Link is a mention of a path that exists.
type Link struct {
	Start, End int
	Path       string
}

// Links returns the mentions that an editor can make clickable. It has Markdown's own links already.
func (c *Checker) Links(d *Document) (links []Link) {
	for _, m := range d.paths {
		// An entry has no folder of its own, so the editor cannot follow its links.
		if m.form == inURL || (m.form == inLink && d.File != "" && !m.isRooted) || m.isGlob() {
			continue
		}
		if target := c.target(d, m); target != "" {
			links = append(links, Link{Start: m.start, End: m.end(), Path: target})
		}
	}
	return links
}
