package drift

import (
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
)

var (
	// A span that is one name, perhaps qualified or called: `Cart.addItem()`.
	symbolSpan = lazy.Regexp(`^(?:\w+(?:\.|::|#))*(\w{7,80})(?:\([^()]*\))?$`)
	// A name of several words cannot be mistaken for prose.
	severalWords = lazy.Regexp(`^_*[A-Za-z][A-Za-z0-9]*(?:[a-z0-9][A-Z]|_[A-Za-z])\w+$`)
)

type symbolMention struct {
	document *Document
	start    int
	name     string
}

// FirstSaid returns the commit at which an entry first had some text, or "".
type FirstSaid func(entry knowledge.Entry, text string) string

// Symbols finds the identifiers that were in the code when their line was written, and are nowhere now. It searches
// the whole tree, now and in the past, so it is kept apart from the checks that run on every read. A name that leaves
// the code may live on in a dependency or a database, so these findings are never sure.
func (c *Checker) Symbols(documents []*Document, firstSaid FirstSaid) map[*Document][]Finding {
	var mentions []symbolMention
	for _, d := range documents {
		for _, code := range d.code {
			if match := symbolSpan().FindStringSubmatchIndex(d.Text[code.Start:code.End]); !code.IsBlock && match != nil && !d.isForOtherProjects() {
				if name := d.Text[code.Start+match[2] : code.Start+match[3]]; severalWords().MatchString(name) {
					mentions = append(mentions, symbolMention{d, code.Start + match[2], name})
				}
			}
		}
	}
	findings := map[*Document][]Finding{}
	if len(mentions) == 0 || !c.view.HasHistory() {
		return findings
	}
	now := c.view.InCode("", namesOf(mentions))
	byCommit := map[string][]symbolMention{}
	for _, m := range mentions {
		// A name may also be that of a file or a package.
		if !now[m.name] && !m.document.wordingAround(m.start, m.start+len(m.name)).saysItIsGone() && len(c.view.Manifests(m.name, "*"+m.name+".*")) == 0 {
			commit := c.writtenAt(m, firstSaid)
			byCommit[commit] = append(byCommit[commit], m)
		}
	}
	delete(byCommit, "")
	for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
		then := c.view.InCode(commit, namesOf(byCommit[commit]))
		for _, m := range byCommit[commit] {
			if then[m.name] {
				f := Finding{
					Kind: SymbolMissing, Confidence: Possible, Ref: m.name, Start: m.start,
					Message: m.name + " was in the code when this was written" + inCommit(commit) + ", and is nowhere now.",
				}
				findings[m.document] = append(findings[m.document], f.place(m.document))
			}
		}
	}
	return findings
}

func namesOf(mentions []symbolMention) []string {
	names := make([]string, len(mentions))
	for i, m := range mentions {
		names[i] = m.name
	}
	return names
}

// writtenAt returns the commit at which a mention was written, or "" if that is not known.
func (c *Checker) writtenAt(m symbolMention, firstSaid FirstSaid) string {
	d := m.document
	if d.File == "" {
		if commit := firstSaid(d.Entry, m.name); c.view.HasCommit(commit) {
			return commit
		}
		return ""
	}
	if commits, line := c.view.WrittenIn(d.File, d.Text), strings.Count(d.Text[:m.start], "\n"); line < len(commits) {
		return commits[line]
	}
	return ""
}
