package drift

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// childChecker reports a gone path whose name is listed after its folder, as in "`tools/` (lint-rules, presets)".
var childChecker = Checker{Cost: ReadsHistory, Check: checkChildren}

func checkChildren(p *Pass) {
	for _, d := range p.Documents {
		for _, m := range d.Paths {
			listed := d.ListedAfter(m)
			// A list has two names at least.
			if !m.IsFolder || len(listed) < 2 {
				continue
			}
			for _, child := range listed {
				if !p.isSpokenOf(d, child.Start, child.End()) {
					p.JudgeAt(d, child.Start, func() []Finding { return checkChild(p.View, d, d.target(m, p.View.Exists), child, listed) })
				}
			}
		}
	}
}

func checkChild(view *evidence.View, d *Document, folder knowledge.Path, child mentions.Mention, listed []mentions.Mention) []Finding {
	known, isKnown := view.Lookup(folder.Join(child.Path))
	isThere := func(other mentions.Mention) bool { return view.Exists(folder.Join(other.Path)) }
	// That another of them is there shows that they are the folder's.
	if folder == "" || !isKnown || !view.MayHaveGoneWithin(known) || !slices.ContainsFunc(listed, isThere) || !view.IsGone(known) {
		return nil
	}
	f, movedTo := goneFinding(view, known)
	f.Ref, f.Start = child.Written, child.Start
	if movedTo != "" && movedTo.Dir() == folder && mentions.IsPlainWord(movedTo.Base()) {
		f.Replacement = movedTo.Base()
	}
	l := lapseOf(view, d, f)
	// A word such as "utils" may stay true of a file that took the folder's place.
	isAWord := !strings.ContainsAny(child.Path, "-_") || view.HasFile(func(file knowledge.Path) bool {
		return folder.Covers(file) && (file.Contains("/"+child.Path+".") || file.Contains("/"+child.Path+"/"))
	})
	f.Doubt = cmp.Or(doubtIf(isAWord, IsLoose), doubtIf(l.isLater(), WrittenLater), meantDoubts.about(l))
	return []Finding{f}
}
