package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/repo/evidence"
)

// DependencyGone is a package or tool that the manifests named when the text did, and that none names now.
const DependencyGone FindingKind = "dependency_gone"

var dependencyChecker = Checker{Kinds: []FindingKind{DependencyGone}, Cost: ReadsHistory, Check: checkDependencies}

// A word that more files than this went on using had some other meaning than the package: a service, a format or a plain word.
const maxLeftovers = 5

// platforms are named in manifests only to pin them, so one that leaves may be used as much as ever.
var platforms = []string{"node", "npm", "pnpm", "yarn", "bun", "deno", "python", "pip", "rust", "ruby", "php", "vscode"}

func checkDependencies(p *Pass) {
	// Without the whole past of the manifests, nothing is known to be gone. The view has noted the gap.
	if !p.View.Try(func() { p.View.WasAPackage("") }) {
		return
	}
	for _, d := range p.Documents {
		for _, word := range d.Packages(p.View.WasAPackage) {
			if use := d.UseOf(word); use != mentions.AsWord && !slices.Contains(platforms, word.Name) {
				p.Judge(d, func() []Finding { return checkDependency(p.View, d, word, use) })
			}
		}
	}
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
	hadText := func(text string) bool { return view.HadTextBefore(d.source.Path, gone.Commit, text) }
	if (d.hasFile() && !hadText(word.Written)) || view.IsBack(gone) {
		return nil
	}
	leftovers := view.FilesStillNaming(gone)
	if !isPackage && leftovers > maxLeftovers {
		return nil
	}
	words := d.WordingAround(word.Start, word.End())
	isMeant := !words.SaysItIsGone() && !words.TurnsItDown() && !words.IsAnExample() && !words.IsAboutTheReadersProject() &&
		!d.isForOtherProjects() && !d.InComment(word.Start)
	// A tool can leave the manifests and still be run, as from a workflow or a git hook.
	isUnused := leftovers == 0 || (strings.HasPrefix(word.Name, "@") && leftovers <= maxLeftovers)
	isOfItsTime := (d.hasFile() && hadText(d.LineAt(word.Start))) || (!d.hasFile() && (isPackage || gone.Commit == ""))
	f := Finding{
		Kind: DependencyGone, Confidence: sureIf(isMeant && isUnused && isOfItsTime), Ref: word.Written, Start: word.Start,
		Message: word.Name + " was removed from " + gone.File.Rel() + inCommit(gone.Commit) + ", and is in no manifest now.",
	}
	f.causedBy(gone.Commit)
	return []Finding{f}
}

// hasNamesake reports whether a file or folder is called by a word, which the text may then mean.
func hasNamesake(view *evidence.View, word string) bool {
	return slices.ContainsFunc(view.EndingIn(word), func(known evidence.Known) bool { return known.InHead && view.Exists(known.Path) })
}
