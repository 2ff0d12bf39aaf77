package drift

import (
	"fmt"
	"maps"
	"slices"

	"freshet/server/internal/drift/claims"
	"freshet/server/internal/markdown"
)

// SymbolMissing is an identifier that was in the code when its line was written, and is nowhere now.
// A name that leaves the code may live on in a dependency or a database, so it is never sure.
const SymbolMissing FindingKind = "symbol_missing"

var symbolChecker = Checker{Kinds: []FindingKind{SymbolMissing}, Cost: SearchesCode, Check: checkSymbols}

type symbolMention struct {
	claims.Symbol
	document *Document
}

// checkSymbols searches for many names at once: once now, and once for each commit at which some were written.
func checkSymbols(p *Pass) {
	var mentions []symbolMention
	for _, d := range p.Documents {
		if d.isForOtherProjects() {
			continue
		}
		for _, symbol := range d.Symbols() {
			mentions = append(mentions, symbolMention{symbol, d})
		}
	}
	if len(mentions) == 0 {
		return
	}
	now := p.View.InCodeNow(namesOf(mentions))
	byCommit := map[string][]symbolMention{}
	for _, m := range mentions {
		if now[m.Name] || m.document.WordingAround(m.Start, m.Start+len(m.Name)).SaysItIsGone() {
			continue
		}
		// A name may also be that of a file or a package.
		if len(p.View.Manifests(m.Name, "*"+m.Name+".*")) == 0 {
			commit := writtenAt(p, m)
			byCommit[commit] = append(byCommit[commit], m)
		}
	}
	delete(byCommit, "")
	for _, commit := range slices.Sorted(maps.Keys(byCommit)) {
		then := p.View.InCodeAt(commit, namesOf(byCommit[commit]))
		for _, m := range byCommit[commit] {
			p.Judge(m.document, func() []Finding {
				if !then[m.Name] {
					return nil
				}
				return []Finding{{
					Kind: SymbolMissing, Confidence: Possible, Ref: m.Name, Start: m.Start,
					Message: m.Name + " was in the code when this was written" + inCommit(commit) + ", and is nowhere now.",
				}}
			})
		}
	}
}

func namesOf(mentions []symbolMention) []string {
	names := make([]string, len(mentions))
	for i, m := range mentions {
		names[i] = m.Name
	}
	return names
}

// writtenAt returns the commit at which a mention was written, or "" if that is not known.
func writtenAt(p *Pass, m symbolMention) string {
	subject := m.document.Subject
	if subject.IsFile() {
		commits := p.View.WrittenIn(subject.File, subject.Text)
		if line := markdown.LineNumber(subject.Text, m.Start); line <= len(commits) {
			return commits[line-1]
		}
		return ""
	}
	commit, err := p.FirstWritten(*subject.Entry, m.Name)
	if err != nil {
		p.View.AddGap(fmt.Sprintf("The symbols of %s were not checked. %v", subject.Name(), err))
	}
	if !p.View.HasCommit(commit) {
		return ""
	}
	return commit
}
