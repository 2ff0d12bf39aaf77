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

// Check returns each document's findings in the order of its text, but for missing symbols and duplicates.
func (c *Checker) Check(documents []*Document) [][]Finding {
	checks := []func(*Document) []Finding{c.checkOrigin, c.checkDates}
	if c.view.HasHistory() {
		// Versions come first: they need no history of paths, which may still be being read.
		checks = append(checks, c.checkVersions, c.checkCommands, c.checkPaths, c.checkScope)
	}
	findings := make([][]Finding, len(documents))
	for _, check := range checks {
		for i, d := range documents {
			for _, f := range check(d) {
				findings[i] = append(findings[i], f.place(d))
			}
		}
	}
	for _, each := range findings {
		InOrder(each)
	}
	return findings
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
