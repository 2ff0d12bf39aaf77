package drift

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/codename"
	"freshet/server/internal/text/ecosystem"
)

// DependencyGone is a package or tool that the manifests named when the text did, and that none names now.
const DependencyGone FindingKind = "dependency_gone"

var dependencyChecker = Checker{Kinds: []FindingKind{DependencyGone}, Cost: ReadsHistory, Check: checkDependencies}

// A word that more files than this went on using had some other meaning than the package: a service, a format or a plain word.
const maxLeftovers = 5

func checkDependencies(p *Pass) {
	// Words that a change writes about a package that went before it are not about the dependency.
	p.View.Within(p.Change, func() {
		// Without the whole past of the manifests, nothing is known to be gone. The view has noted the gap.
		if !p.View.Try(func() { p.View.WasAPackage("") }) {
			return
		}
		for _, d := range p.Documents {
			for _, word := range d.Packages(p.View.WasAPackage) {
				if use := d.UseOf(word); use != mentions.AsWord && !ecosystem.IsPlatform(word.Name) {
					p.Judge(d, func() []Finding { return checkDependency(p.View, d, word, use) })
				}
			}
		}
	})
}

func checkDependency(view *evidence.View, d *Document, word mentions.Package, use mentions.PackageUse) []Finding {
	gone, isGone := view.DroppedPackage(word.Name)
	if !isGone {
		return nil
	}
	// A scoped name, or one that is run or imported, can be nothing but a package.
	isPackage := use > mentions.AsName || strings.HasPrefix(word.Name, "@")
	if !isPackage && (d.isForOtherProjects() || view.HasKin(word.Name) || hasNamesake(view, word.Name)) {
		return nil
	}
	// Words that were written after it went were not about the dependency.
	if (d.hasFile() && !view.HadTextBefore(d.source.Path, gone.Commit, word.Written)) || view.IsBack(gone) {
		return nil
	}
	leftovers := view.FilesStillNaming(gone)
	if !isPackage && leftovers > maxLeftovers {
		return nil
	}
	f := Finding{
		Kind: DependencyGone, Ref: word.Written, Start: word.Start,
		Message: word.Name + " was removed from " + gone.File.Rel() + inCommit(gone.Commit) + ", and is in no manifest now.",
	}
	f.causedBy(gone.Commit)
	l := lapseOf(view, d, f)
	f.Doubt = cmp.Or(dependencyDoubts.about(goneDependency{l, word.Name, gone.File, isPackage, leftovers}), meantDoubts.about(l))
	return []Finding{f}
}

type goneDependency struct {
	lapse
	name      string
	manifest  knowledge.Path
	isPackage bool
	leftovers int
}

var dependencyDoubts = doubts[goneDependency]{
	{IsBanned, func(g goneDependency) bool { return g.words.TurnsItDown() }},
	{IsExample, func(g goneDependency) bool { return g.words.IsAnExample() }},
	{OfOtherProject, func(g goneDependency) bool {
		return codename.IsAside(g.manifest) && !g.manifest.Dir().Covers(g.d.folder())
	}},
	// A tool can leave the manifests and still be run, as from a workflow or a git hook.
	{IsStillNamed, func(g goneDependency) bool {
		return g.leftovers > maxLeftovers || (g.leftovers > 0 && g.name[0] != '@')
	}},
	{WrittenLater, func(g goneDependency) bool {
		return g.d.hasFile() && !g.view.HadTextBefore(g.d.source.Path, g.commit, g.d.LineAt(g.Start))
	}},
	{IsLoose, func(g goneDependency) bool { return !g.d.hasFile() && !g.isPackage && g.commit != "" }},
}

// hasNamesake reports whether a file or folder is called by a word, which the text may then mean.
func hasNamesake(view *evidence.View, word string) bool {
	return slices.ContainsFunc(view.EndingIn(word), func(known evidence.Known) bool { return known.InHead && view.Exists(known.Path) })
}
