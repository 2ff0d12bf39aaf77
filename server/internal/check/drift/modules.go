package drift

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// moduleChecker reports a gone file that is named as its language names it, as shop.billing.tax is shop/billing/tax.py.
var moduleChecker = Checker{Cost: ReadsHistory, Check: checkModules}

// moduleEndings are those of the languages whose names follow their files. The last is a Python package.
var moduleEndings = []string{".py", ".java", ".kt", "/__init__.py"}

func checkModules(p *Pass) {
	for _, d := range p.Documents {
		for _, name := range d.QualifiedNames() {
			isModule := name.Separator == "." || name.Separator == "/"
			if isModule && !p.isSpokenOf(d, name.Start, name.Start+len(name.Through(len(name.Parts)))) {
				p.JudgeAt(d, name.Start, func() []Finding { return checkModule(p.View, d, name) })
			}
		}
	}
}

// checkModule tries the longest start of the name first, since the rest may name something inside the module.
func checkModule(view *evidence.View, d *Document, name mentions.Qualified) []Finding {
	for parts := len(name.Parts); parts >= 2; parts-- {
		stem := path.Join(name.Parts[:parts]...)
		var files []evidence.Known
		for _, ending := range moduleEndings {
			files = append(files, view.EndingIn(stem+ending)...)
		}
		if len(files) == 0 {
			continue
		}
		last := slices.MinFunc(files, evidence.LastToGoFirst)
		isStill := func(file knowledge.Path) bool { return file.Contains("/"+stem+".") || file.Contains("/"+stem+"/") }
		isThere := func(known evidence.Known) bool { return view.Exists(known.Path) }
		if slices.ContainsFunc(files, isThere) || !view.MayHaveGoneWithin(last) || !view.IsGone(last) || view.HasFile(isStill) {
			return nil
		}
		return []Finding{moduleFinding(view, d, name, parts, last)}
	}
	return nil
}

func moduleFinding(view *evidence.View, d *Document, name mentions.Qualified, parts int, file evidence.Known) Finding {
	stem := path.Join(name.Parts[:parts]...)
	at := strings.LastIndex(string(file.Path), "/"+stem)
	base, ending := knowledge.Root.Join(string(file.Path[:at])), string(file.Path[at+1+len(stem):])
	f, movedTo := goneFinding(view, file)
	f.Ref, f.Start = name.Through(parts), name.Start
	if moved, isAlike := strings.CutSuffix(globFrom(base, movedTo), ending); isAlike && mentions.IsPlainWord(moved) {
		f.Replacement = strings.ReplaceAll(moved, "/", name.Separator)
	}
	l := lapseOf(view, d, f)
	_, isInPackage := view.Lookup(base.Join("__init__.py"))
	f.Doubt = cmp.Or(moduleDoubts.about(goneModule{l, isInPackage || isInSample(base)}), meantDoubts.about(l))
	return f
}

type goneModule struct {
	lapse
	// isPartial is set if no import would start where the name does.
	isPartial bool
}

var moduleDoubts = doubts[goneModule]{
	{IsLoose, func(m goneModule) bool { return m.isPartial }},
	{IsExample, func(m goneModule) bool {
		code, _ := m.d.CodeAt(m.Start)
		isImported := m.d.IsImported(mentions.Name{Start: m.Start})
		return m.words.IsAnExample() || (code.IsBlock && !isImported && m.d.IsIllustration(code))
	}},
	{InPeoplesDocs, func(m goneModule) bool { return !m.hasSuccessor && m.d.isForPeople() }},
	// A package can go on offering a module's name for something else, which a later text may well mean.
	{WrittenLater, goneModule.isLater},
}
