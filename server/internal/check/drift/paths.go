package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/codename"
)

// A path that the text names was in the repository, and has moved or is gone.
const (
	PathMoved   FindingKind = "path_moved"
	PathDeleted FindingKind = "path_deleted"
)

var pathChecker = Checker{Kinds: []FindingKind{PathMoved, PathDeleted}, Cost: ReadsHistory, Check: checkPaths}

// Past this many, the namesakes of a name such as index.ts say nothing about which was meant.
const maxCandidates = 6

// pathMention is one mention of a path, with all that is needed to weigh it.
type pathMention struct {
	mentions.Mention
	d    *Document
	view *evidence.View
}

// suspect is a gone path that a mention may have meant.
type suspect struct {
	evidence.Known
	// base is the folder from which the mention gives the path. isExact is set if a reader would start there.
	base    knowledge.Path
	isExact bool
	// rivals are the folders from which the mention still names something.
	rivals []knowledge.Path
	// isFindable is set for a bare name that a search still finds, so that the text is at most less helpful than it was.
	isFindable bool
}

func checkPaths(p *Pass) {
	p.View.ExpectGone(func() []evidence.Known { return missingPaths(p) })
	for _, d := range p.Documents {
		for _, m := range d.Paths {
			p.Judge(d, pathMention{Mention: m, d: d, view: p.View}.check)
		}
	}
}

// missingPaths lists the paths that the documents plainly name, that history knows and the checkout lacks.
func missingPaths(p *Pass) (missing []evidence.Known) {
	for _, d := range p.Documents {
		for _, m := range d.Paths {
			for _, r := range d.readings(m) {
				if known, ok := p.View.Lookup(r.path); ok && !p.View.Exists(known.Path) {
					missing = append(missing, known)
				}
			}
		}
	}
	return missing
}

func (c pathMention) check() []Finding {
	if c.IsGlob() {
		return c.checkGlob()
	}
	s, ok := c.suspect()
	if !ok {
		return c.checkLinkOfMovedFile()
	}
	if c.isEndOfLongerName() || c.isStartOfLongerName() || c.isLabelOfForeignLink() || c.isChoiceInGoneFolder(s) {
		return nil
	}
	f, movedTo := goneFinding(c.view, s.Known)
	f.Ref, f.Start = c.Written, c.Start
	f.Confidence = sureIf(c.isSure(s))
	if movedTo != "" {
		f.Replacement = c.respell(s, movedTo)
	}
	return []Finding{f}
}

func (c pathMention) suspect() (suspect, bool) {
	if c.d.target(c.Mention, c.view.Exists) != "" || (c.Form == mentions.InURL && !c.view.IsCalled(c.Repository)) {
		return suspect{}, false
	}
	isAnchored := c.IsRooted || c.IsFromOwnFolder || c.Form == mentions.InLink || strings.HasPrefix(c.Path, "../")
	var gone []evidence.Known
	var rivals []knowledge.Path
	if !isAnchored {
		gone, rivals = c.namesakes()
	}
	for _, r := range c.d.readings(c.Mention) {
		if known, ok := c.view.Lookup(r.path); ok && c.fits(known) {
			if len(rivals) > 0 && c.IsBare() {
				return suspect{Known: known, base: r.base, isExact: true, isFindable: true}, c.leftAfterWritten(known)
			}
			isGone := c.view.IsGone(known) && (isAnchored || !c.IsBare() || !c.hasNewNamesake())
			return suspect{Known: known, base: r.base, isExact: true, rivals: rivals}, isGone
		}
	}
	if len(rivals) > 0 || !c.LooksLikeAPath() {
		return suspect{}, false
	}
	gone = slices.DeleteFunc(gone[:min(len(gone), maxCandidates)], func(k evidence.Known) bool { return !c.view.IsGone(k) })
	if len(gone) == 0 || c.hasNewNamesake() {
		return suspect{}, false
	}
	// The one that went last is the likeliest, but not if the text was written only afterwards.
	best := gone[max(0, slices.IndexFunc(gone, func(k evidence.Known) bool { return c.wasThereWhenWritten(c.Written, k) }))]
	return suspect{Known: best, base: c.baseOf(best.Path)}, true
}

// leftAfterWritten reports whether a document that the text named in the right place has since moved, under the same name.
func (c pathMention) leftAfterWritten(known evidence.Known) bool {
	return evidence.IsMarkdown(c.Path) && c.view.IsGone(known) && c.view.FateOf(known).MovedTo.Base() == c.Path &&
		c.wasThereWhenWritten(c.d.LineAt(c.Start), known)
}

func (c pathMention) fits(known evidence.Known) bool { return known.IsDir || !c.IsFolder }

// baseOf returns the folder from which the mention gives a path that ends as it does.
func (c pathMention) baseOf(path knowledge.Path) knowledge.Path {
	return knowledge.Root.Join(strings.TrimSuffix(string(path), c.Path))
}

// namesakes finds the paths that end as the mention does: the missing ones, most recently removed first, and the bases of the others.
// Those under the text's own folder hide all others, so reply.rs can be stale for one crate though another has one.
func (c pathMention) namesakes() (missing []evidence.Known, rivals []knowledge.Path) {
	all := slices.DeleteFunc(c.view.EndingIn(c.Path), func(k evidence.Known) bool { return !c.fits(k) })
	if slices.ContainsFunc(all, func(k evidence.Known) bool { return c.d.scope.Covers(k.Path) }) {
		all = slices.DeleteFunc(all, func(k evidence.Known) bool { return !c.d.scope.Covers(k.Path) })
	}
	for _, known := range all {
		if len(rivals) < maxCandidates && known.InHead && c.view.Exists(known.Path) {
			rivals = append(rivals, c.baseOf(known.Path))
		} else if base := c.baseOf(known.Path); !isInSample(base) || c.comesAfter(base) {
			missing = append(missing, known)
		}
	}
	slices.SortStableFunc(missing, evidence.LastToGoFirst)
	return missing, rivals
}

// hasNewNamesake looks among the files that history does not know yet.
func (c pathMention) hasNewNamesake() bool {
	name := "/" + c.Path
	return c.view.HasFile(func(file knowledge.Path) bool {
		isNamesake := (!c.IsFolder && strings.HasSuffix(string(file), name)) || file.Contains(name+"/")
		return isNamesake && c.d.scope.Covers(file)
	})
}

// wasThereWhenWritten reports whether the text already had some words while the path still existed.
func (c pathMention) wasThereWhenWritten(words string, known evidence.Known) bool {
	if !c.d.hasFile() {
		return known.InHead || c.d.Subject.Entry.UpdatedAt.Unix() <= known.RemovedAt
	}
	return c.view.HadTextBefore(c.d.source.Path, c.view.RemovedIn(known), words)
}

// isSure weighs a suspect. History shows that a path is gone; the form of the mention and the words around it show that it was meant.
func (c pathMention) isSure(s suspect) bool {
	d := c.d
	words := d.WordingAround(c.Start, c.End())
	isLink := c.Form >= mentions.InLink
	// Words that were there while the path still was cannot be about its going, or about a file yet to be made.
	if (words.SaysItIsGone() || (!isLink && words.SpeaksOfMaking())) && !c.wasThereWhenWritten(d.LineAt(c.Start), s.Known) {
		return false
	}
	if s.isFindable || d.InComment(c.Start) || c.isSaidWithNewPath(s) {
		return false
	}
	if isLink {
		return true
	}
	isIllustration := words.IsAnExample() || c.isShownAsSample(words)
	isForeign := words.IsSomebodyElses() || c.isPlacedInAnotherRepository(words)
	if isIllustration || isForeign || c.pointsAtRival(s) || hasSegment(s.Path, outputFolders) {
		return false
	}
	isUnrivalled := c.LooksLikeAPath() && len(s.rivals) == 0
	isPlain := s.isExact && isUnrivalled && !c.IsBare() && (!c.IsRooted || c.IsFolder || mentions.HasExtension(c.Path))
	switch {
	case d.isForOtherProjects():
		return s.isExact && (isPlain || s.base == d.folder()) && c.wasThereWhenWritten(c.Written, s.Known)
	case isPlain && (d.source.Format != instructions.Skill || mentions.HasExtension(s.Path.Base()) || s.Path.Depth() > 2):
		// A skill may have been installed from elsewhere, and then apps/web is any repository's.
		return true
	case c.IsBare() && (c.IsRooted || (!s.isExact && !d.scope.Covers(s.Path))):
		return false
	case c.IsBare() && !s.isExact && strings.HasPrefix(c.Path, ".") && codename.IsAside(s.Path):
		return false // a test's copy of some tool's settings
	case !d.hasFile() && c.Form == mentions.InSpan && isUnrivalled && (s.isExact || !c.IsBare()):
		return true // somebody wrote this entry about this repository, and on purpose
	}
	return c.wasThereWhenWritten(c.Written, s.Known)
}

// isSaidWithNewPath reports whether the text also names where the path went, as "use b, not a" does. Then it means the old one.
func (c pathMention) isSaidWithNewPath(s suspect) bool {
	trail := c.view.FateOf(s.Known).Trail
	namesNewPath := func(other mentions.Mention) bool {
		other.Path = fixedFolder(other.Path)
		isNamed := func(path knowledge.Path) bool { return c.mayName(other, path) }
		return slices.ContainsFunc(trail, isNamed) && !isNamed(s.Path)
	}
	return len(trail) > 0 && len(c.d.SaidWith(c.Mention, namesNewPath)) > 0
}

// mayName reports whether a mention gives a path, in full or by its end.
func (c pathMention) mayName(m mentions.Mention, path knowledge.Path) bool {
	isPath := func(read knowledge.Path) bool { return read == path }
	return strings.HasSuffix(string(path), "/"+m.Path) || c.d.target(m, isPath) != ""
}

// outputFolders are, by their names, made by a build.
var outputFolders = []string{"generated", "__generated__", "dist", "coverage", "node_modules", "tmp"}

func (c pathMention) isShownAsSample(words mentions.Wording) bool {
	code, _ := c.d.CodeAt(c.Start)
	return code.IsBlock && (words.IsUnderAnExampleHeading() || (c.Form != mentions.InTree && c.d.IsIllustration(code)))
}

// pointsAtRival reports whether the text names a folder from which the mention still holds, as a heading about a package does.
func (c pathMention) pointsAtRival(s suspect) bool {
	return slices.ContainsFunc(s.rivals, c.comesAfter)
}

// comesAfter reports whether a folder is named shortly before the mention, or in its heading.
func (c pathMention) comesAfter(folder knowledge.Path) bool {
	return strings.Contains(c.d.HeadingText(c.Start)+"\n"+c.d.Subject.Text[max(0, c.Start-600):c.Start], folder.Rel())
}

// goneFinding says what became of a path, and returns where it is now, if anywhere.
func goneFinding(view *evidence.View, known evidence.Known) (Finding, knowledge.Path) {
	fate := view.FateOf(known)
	f := Finding{Kind: PathDeleted, OldPath: known.Path, MovedTo: fate.MovedTo.Rel(), evidence: string(known.Path + fate.MovedTo)}
	f.causedBy(fate.RemovedIn)
	old := known.Path.Rel()
	switch {
	case fate.MovedTo != "":
		f.Kind = PathMoved
		f.Message = old + " moved to " + f.MovedTo + inCommit(fate.RemovedIn) + "."
	case fate.LastSeenAs != "":
		f.Message = old + " was moved" + inCommit(fate.RemovedIn) + ", and then deleted" + inCommit(fate.DeletedIn) + "."
	default:
		f.Message = old + " was deleted" + inCommit(fate.RemovedIn) + "."
	}
	return f, fate.MovedTo
}
