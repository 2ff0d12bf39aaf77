package drift

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/codename"
)

// memberChecker reports a name such as Ledger.load, which may be too plain to look for in all the code. It is judged by the one file
// that is called after its owner, and is one more SymbolMissing.
var memberChecker = Checker{Cost: ReadsHistory, Check: checkMembers}

var sourceEndings = strings.Fields(".ts .tsx .js .py .rb .go .rs .java .kt .cs .php .swift .scala .dart .ex")

func checkMembers(p *Pass) {
	for _, d := range p.Documents {
		for _, name := range d.QualifiedNames() {
			end := name.Start + len(name.Through(len(name.Parts)))
			if name.IsWhole && name.Separator != "/" && !d.isInSample() && !p.isSpokenOf(d, name.Start, end) {
				p.JudgeAt(d, name.Start, func() []Finding { return checkMember(p.View, d, name) })
			}
		}
	}
}

// fileOf returns the one file of the program that is called after a type, or "".
func fileOf(view *evidence.View, owner string) knowledge.Path {
	var files []knowledge.Path
	words := codename.Words(owner)
	for _, stem := range []string{owner, strings.Join(words, "_"), strings.Join(words, "-")} {
		for _, ending := range sourceEndings {
			for _, known := range view.EndingIn(stem + ending) {
				if known.InHead && !codename.IsAside(known.Path) && !slices.Contains(files, known.Path) {
					files = append(files, known.Path)
				}
			}
		}
	}
	if len(files) != 1 {
		return ""
	}
	return files[0]
}

func checkMember(view *evidence.View, d *Document, name mentions.Qualified) []Finding {
	owner, member := name.Parts[len(name.Parts)-2], name.Parts[len(name.Parts)-1]
	isType := owner[0] >= 'A' && owner[0] <= 'Z'
	if !isType || slices.Contains(sourceEndings, "."+member) {
		return nil
	}
	file := fileOf(view, owner)
	if file == "" {
		return nil
	}
	if now := view.CurrentText(file); !codename.Declares(file, now, owner) || codename.HasWord(now, member) {
		return nil
	}
	commit, had := view.LostFrom(file, "member "+member, func(text string) bool { return codename.Declares(file, text, member) })
	if !had {
		return nil
	}
	f := Finding{Kind: SymbolMissing, Ref: name.Through(len(name.Parts)), Start: name.Start, evidence: string(file)}
	f.Message = member + " was removed from " + file.Rel() + inCommit(commit) + "."
	f.causedBy(commit)
	l := lapseOf(view, d, f)
	f.Doubt = cmp.Or(memberDoubts.about(goneMember{l, member}), meantDoubts.about(l))
	return []Finding{f}
}

type goneMember struct {
	lapse
	name string
}

var memberDoubts = doubts[goneMember]{
	{IsExample, func(m goneMember) bool { return m.words.IsAnExample() }},
	{InPeoplesDocs, func(m goneMember) bool { return m.d.isForPeople() }},
	{WrittenLater, goneMember.isLater},
	// It may have gone to a base class, a mixin or another part of the same type.
	{IsElsewhere, func(m goneMember) bool { return m.view.IsDeclaredBy(m.commit, m.name) }},
}
