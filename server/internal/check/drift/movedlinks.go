package drift

import (
	"cmp"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
)

// checkLinkOfMovedFile weighs a relative link that may have been left behind when its own file moved.
func (c pathMention) checkLinkOfMovedFile() []Finding {
	d := c.d
	isRelative := !c.IsRooted && (c.Form == mentions.InLink || strings.HasPrefix(c.Path, "../"))
	if !isRelative || !d.Subject.IsFile() || c.IsChoice {
		return nil
	}
	if target, inside := d.folder().Reach(c.Path); inside && c.view.Exists(target) {
		return nil
	}
	for _, former := range c.view.EndingIn(d.source.Path.Base()) {
		meant, inside := former.Path.Dir().Reach(c.Path)
		// Many texts give their links from the root, wherever they are.
		isFromRoot := meant == knowledge.Root.Join(c.Path) && !strings.HasPrefix(c.Path, "../")
		if !inside || isFromRoot || meant == knowledge.Root || !c.view.MayHaveGoneWithin(former) {
			continue
		}
		if !c.view.Exists(meant) || !c.view.IsGone(former) {
			continue
		}
		fate := c.view.FateOf(former)
		if fate.MovedTo != d.source.Path || !c.view.HadTextBefore(former.Path, fate.RemovedIn, c.Written) {
			continue
		}
		f := Finding{
			Kind: PathMoved, Ref: c.Written, Start: c.Start,
			Doubt: cmp.Or(doubtIf(d.InComment(c.Start), InComment), doubtIf(c.Form != mentions.InLink, IsLoose)),
			Message: "This file moved from " + former.Path.Rel() + inCommit(fate.RemovedIn) + ", so its link no longer leads to " +
				meant.Rel() + ".",
			MovedTo: meant.Rel(), Replacement: c.respell(suspect{base: d.folder()}, meant), evidence: string(meant),
		}
		f.causedBy(fate.RemovedIn)
		return []Finding{f}
	}
	return nil
}
