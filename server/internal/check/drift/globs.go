package drift

import (
	"cmp"
	"path"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// emptied reports whether a glob once matched and matches nothing now. It returns the
// match that went last, or if the folder that the glob starts in is gone, that folder.
func emptied(view *evidence.View, glob string) (evidence.Known, bool) {
	if ever, now := view.GlobState(glob); !ever || now {
		return evidence.Known{}, false
	}
	extension := path.Ext(glob[strings.LastIndexAny(glob, `*?]}`)+1:])
	isMatch := func(file knowledge.Path) bool {
		return strings.HasSuffix(string(file), extension) && knowledge.MatchesGlob(glob, file)
	}
	if hasNewMatch(view, glob, isMatch) {
		return evidence.Known{}, false
	}
	last := view.LastMatch(glob)
	if folder, ok := view.Lookup(knowledge.FromRoot(fixedFolder(glob))); ok && !view.Exists(folder.Path) {
		last = folder
	}
	return last, view.MayHaveGoneWithin(last) && view.IsGone(last)
}

// hasNewMatch looks among the files that history does not know yet. Listing them is slow, and is spared where the glob's folder is gone.
func hasNewMatch(view *evidence.View, glob string, isMatch func(knowledge.Path) bool) bool {
	folder := fixedFolder(glob)
	isPlain := !strings.ContainsAny(folder, `[\`)
	return (!isPlain || view.Exists(knowledge.Root.Join(folder))) && view.HasFile(isMatch)
}

// fixedFolder is the part of a glob before its first wildcard's segment. For a glob with none, it is all of it.
func fixedFolder(glob string) string {
	if wildcard := strings.IndexAny(glob, "*?{"); wildcard >= 0 {
		return path.Dir(glob[:wildcard] + "x")
	}
	return glob
}

// globFinding says that a glob matches nothing. It offers a new glob if the whole folder moved.
func globFinding(view *evidence.View, glob string, last evidence.Known) Finding {
	f, movedTo := goneFinding(view, last)
	f.Message = glob + " matches nothing now: " + f.Message
	switch {
	case movedTo == "":
	case last.Path.Rel() == fixedFolder(glob):
		f.Replacement = movedTo.Rel() + strings.TrimPrefix(glob, last.Path.Rel())
	default:
		// Where the last match went stands for them all.
		f.MovedTo = path.Dir(f.MovedTo)
	}
	return f
}

// checkGlob weighs a glob that is mentioned in the text.
func (c pathMention) checkGlob() []Finding {
	if c.IsBare() || c.Form > mentions.InTree || fixedFolder(c.Path) == "." {
		return nil
	}
	for _, r := range c.d.readings(c.Mention) {
		glob := r.path.Rel()
		if ever, _ := c.view.GlobState(glob); !ever {
			continue
		}
		last, ok := emptied(c.view, glob)
		if !ok {
			return nil
		}
		s := suspect{Known: last, base: r.base, isExact: true}
		f := globFinding(c.view, glob, last)
		f.Ref, f.Start = c.Written, c.Start
		if f.Replacement != "" {
			f.Replacement = c.respell(s, knowledge.FromRoot(f.Replacement))
		}
		// A pattern of folders, such as envs/preview-*, usually names ones that come and go.
		isDefinite := mentions.HasExtension(c.Path) || last.Path.Rel() == fixedFolder(glob)
		s.rivals = c.foldersWhereItMatches()
		f.Doubt = cmp.Or(doubtIf(!isDefinite, IsLoose), c.doubt(s, f))
		return []Finding{f}
	}
	return c.checkPartialGlob()
}

// checkPartialGlob weighs a glob that gives only the end of its paths. Which folder it starts from is a guess, so it is never sure.
func (c pathMention) checkPartialGlob() []Finding {
	if c.IsRooted || !mentions.HasExtension(c.Path) || strings.HasPrefix(c.Path, ".") {
		return nil
	}
	glob := "**/" + c.Path
	if ever, now := c.view.GlobState(glob); !ever || now {
		return nil
	}
	last := c.view.LastMatch(glob)
	if !c.view.MayHaveGoneWithin(last) || !c.view.IsGone(last) || !c.wasThereWhenWritten(c.Written, last) {
		return nil
	}
	f := globFinding(c.view, c.Path, last)
	f.Ref, f.Start, f.Doubt = c.Written, c.Start, IsLoose
	return []Finding{f}
}

// foldersWhereItMatches returns a folder from which the mentioned glob still matches, if there is one.
func (c pathMention) foldersWhereItMatches() []knowledge.Path {
	for known := range c.view.Matching("**/" + c.Path) {
		folder, _, ok := strings.Cut(string(known.Path), "/"+fixedFolder(c.Path)+"/")
		if ok && known.InHead && c.view.Exists(known.Path) {
			return []knowledge.Path{knowledge.Root.Join(folder)}
		}
	}
	return nil
}
