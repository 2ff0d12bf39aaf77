package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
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
	// hasTwin is set if another path that ends the same way went at the same time, so that either may be meant.
	hasTwin bool
}

func checkPaths(p *Pass) {
	p.View.ExpectGone(func() []evidence.Known { return missingPaths(p) })
	for _, d := range p.Documents {
		for _, m := range d.Paths {
			// The start of a path in another script is also read as a folder.
			if !m.IsFolder || m.IsChoice || !p.isSpokenOf(d, m.Start, m.End()) {
				p.JudgeAt(d, m.Start, pathMention{Mention: m, d: d, view: p.View}.check)
			}
		}
		if entry := d.Subject.Entry; entry != nil && entry.Description != "" {
			p.Judge(d, func() []Finding { return checkDescription(p.View, d.ofWords(entry.Description)) })
		}
	}
}

// checkDescription makes one finding of the paths in an entry's description, which is what an assistant picks a skill by.
func checkDescription(view *evidence.View, description *Document) []Finding {
	var found []Finding
	for _, m := range description.Paths {
		found = append(found, pathMention{Mention: m, d: description, view: view}.check()...)
	}
	return asOne(descriptionField, description.Subject.Text, slices.DeleteFunc(found, func(f Finding) bool { return f.Doubt != "" }))
}

// asOne makes one finding of those in a whole title or description.
func asOne(field, words string, found []Finding) []Finding {
	if len(found) == 0 {
		return nil
	}
	f := found[0]
	f.Field, f.Ref, f.Start = field, words, 0
	if fixable := slices.DeleteFunc(found, func(f Finding) bool { return !f.CanFix() }); len(fixable) > 0 {
		f.Replacement = Fix(words, fixable)
	}
	return []Finding{f}
}

// missingPaths lists the paths that the documents plainly name, that history knows and the checkout lacks.
func missingPaths(p *Pass) (missing []evidence.Known) {
	for _, d := range p.Documents {
		for _, m := range d.Paths {
			for _, r := range d.readings(m) {
				if known, ok := p.View.Lookup(r.path); ok && !p.View.Checkout().Has(known.Path) {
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
	f.Doubt = c.doubt(s, f)
	switch {
	case movedTo == "":
	case c.view.IsFaintMove(s.Known):
		f.Message += " Much of it changed, so see whether that is the file that is meant."
	default:
		f.Replacement = c.respell(s, movedTo)
		c.keepAligned(&f)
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
			if !c.view.MayHaveGoneWithin(known) {
				return suspect{}, false
			}
			if len(rivals) > 0 && c.IsBare() {
				return suspect{Known: known, base: r.base, isExact: true, isFindable: true}, c.leftAfterWritten(known)
			}
			isGone := c.view.IsGone(known) && (isAnchored || !c.IsBare() || !c.hasNewNamesake())
			return suspect{Known: known, base: r.base, isExact: true, rivals: rivals}, isGone
		}
	}
	if len(rivals) > 0 || !c.LooksLikeAPath() || !slices.ContainsFunc(gone, c.view.MayHaveGoneWithin) {
		return suspect{}, false
	}
	gone = slices.DeleteFunc(gone[:min(len(gone), maxCandidates)], func(k evidence.Known) bool { return !c.view.IsGone(k) })
	if len(gone) == 0 || c.hasNewNamesake() {
		return suspect{}, false
	}
	// The one that went last is the likeliest, but not if the text was written only afterwards.
	best := gone[max(0, slices.IndexFunc(gone, func(k evidence.Known) bool { return c.wasThereWhenWritten(c.Written, k) }))]
	isTwin := func(k evidence.Known) bool { return k != best && c.view.RemovedIn(k) == c.view.RemovedIn(best) }
	return suspect{Known: best, base: c.baseOf(best.Path), hasTwin: slices.ContainsFunc(gone, isTwin)}, true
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

// fateOf follows a gone path as far as git can. That it is gone does not rest on that.
func fateOf(view *evidence.View, known evidence.Known) (fate evidence.Fate, isWhole bool) {
	removedIn := view.RemovedIn(known)
	if view.Tolerate(func() { fate = view.FateOf(known) }) {
		return fate, true
	}
	return evidence.Fate{RemovedIn: removedIn}, false
}

// goneFinding says what became of a path, and returns where it is now, if anywhere.
func goneFinding(view *evidence.View, known evidence.Known) (Finding, knowledge.Path) {
	fate, isWhole := fateOf(view, known)
	f := Finding{Kind: PathDeleted, OldPath: known.Path, MovedTo: fate.MovedTo.Rel(), evidence: string(known.Path + fate.MovedTo)}
	f.causedBy(fate.RemovedIn)
	old := known.Path.Rel()
	switch {
	case !isWhole:
		f.Message = old + " was moved or deleted" + inCommit(fate.RemovedIn) + ". Git could not show which."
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
