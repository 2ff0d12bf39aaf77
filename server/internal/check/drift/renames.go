package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// renameChecker reports the paths that came and went between two commits, which only an editor saw.
var renameChecker = Checker{Cost: ReadsHistory, Check: checkRenames}

func checkRenames(p *Pass) {
	if len(p.Moves) == 0 {
		return
	}
	m := newMover(p.View, Moves{List: p.Moves})
	for _, d := range p.Documents {
		isLeftToHistory := func(f Finding) bool {
			_, isKnown := p.View.Lookup(f.OldPath)
			return isKnown || (f.Field == "" && p.isSpokenOf(d, f.Start, f.Start+1))
		}
		p.Judge(d, func() []Finding { return slices.DeleteFunc(m.follow(d), isLeftToHistory) })
	}
}

// FollowMoves finds all that some documents must change to keep up with some moves. It goes by the names, and needs no history.
// A finding with no Replacement is in words that cannot be rewritten in place.
func FollowMoves(view *evidence.View, documents []*Document, moves Moves) (findings []Finding) {
	m := newMover(view, moves)
	for _, d := range documents {
		for _, f := range m.follow(d) {
			findings = append(findings, f.place(d))
		}
	}
	spareGenerated(findings)
	return findings
}

func (m mover) follow(d *Document) []Finding {
	if d.Subject.IsFile() {
		return append(m.inFileGlobs(d), m.inText(d)...)
	}
	entry := d.Subject.Entry
	return slices.Concat(
		m.inWords(d, titleField, entry.Title),
		m.inWords(d, descriptionField, entry.Description),
		m.inScope(ScopeEmpty, nodePathField, string(entry.NodePath)),
		m.inScope(ScopeEmpty, globsField, entry.Globs...),
		m.inScope(PathMoved, relatedPathsField, knowledge.Names(entry.RelatedPaths...)...),
		m.inText(d),
	)
}

// movedFinding has the id that history will give the same move.
func movedFinding(old, moved knowledge.Path) Finding {
	return Finding{
		Kind: PathMoved, Message: old.Rel() + " moved to " + moved.Rel() + ".",
		OldPath: knowledge.Path(fixedFolder(string(old))), MovedTo: moved.Rel(), evidence: string(old + moved),
	}
}

// inScope takes paths and globs that start at the root.
func (m mover) inScope(kind FindingKind, field string, values ...string) (findings []Finding) {
	for _, value := range values {
		old := knowledge.Root.Join(value)
		moved, ok := m.destination(old)
		if !ok {
			continue
		}
		f := movedFinding(old, moved)
		f.Kind, f.Field, f.Ref = kind, field, value
		f.Replacement = strings.Replace(value, old.Rel(), moved.Rel(), 1)
		findings = append(findings, f)
	}
	return findings
}

// inWords makes one finding of a whole title or description.
func (m mover) inWords(d *Document, field, words string) []Finding {
	return asOne(field, words, slices.DeleteFunc(m.inText(d.ofWords(words)), func(f Finding) bool { return !f.CanFix() }))
}

func (m mover) inFileGlobs(d *Document) (findings []Finding) {
	text := d.Subject.Text
	keys, _ := markdown.ParseKeys(text)
	key := keys.Get(d.source.Format.GlobsKey())
	done := key.Start
	for _, written := range key.List() {
		at := strings.Index(text[done:key.End], written)
		glob, err := d.source.AnchorGlob(written)
		if at < 0 || err != nil {
			continue
		}
		start := done + at
		done = start + len(written)
		// A glob may start in the folder of its rules, which may move with it.
		base := knowledge.Root.Join(strings.TrimSuffix(glob, strings.TrimPrefix(written, "./")))
		for _, f := range m.inScope(ScopeEmpty, "", glob) {
			f.Ref, f.Start, f.Replacement = written, start, globFrom(m.place(base), knowledge.FromRoot(f.MovedTo))
			if f.Replacement != strings.TrimPrefix(written, "./") {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// globFrom returns "" for a glob that cannot be written from a folder.
func globFrom(base, glob knowledge.Path) string {
	if base == glob || !base.Covers(glob) {
		return ""
	}
	return glob.Below(base)
}

func (m mover) inText(d *Document) (findings []Finding) {
	for _, mention := range d.Paths {
		if f, ok := m.inMention(pathMention{Mention: mention, d: d, view: m.view}); ok {
			findings = append(findings, f)
		}
	}
	return findings
}

func (m mover) inMention(c pathMention) (Finding, bool) {
	meant, ok := m.meaningOf(c)
	if !ok {
		return Finding{}, false
	}
	moved, base := m.place(meant.path), m.place(meant.base)
	if c.isFromOwnFile(meant.base) {
		c.IsFromOwnFolder = true
		base = m.place(c.d.source.Path).Dir()
	}
	reached, _ := base.Reach(c.Path)
	// The rows under a folder of a drawn tree, and the choices of a/{b,c}, follow the words for that folder.
	isCarried := (c.Form == mentions.InTree || c.IsChoice) && m.place(meant.path.Dir()).Join(meant.path.Base()) == moved
	if reached == moved || isCarried {
		return Finding{}, false
	}
	if (c.Form == mentions.InURL && !m.view.IsCalled(c.Repository)) || c.isLabelOfForeignLink() {
		return Finding{}, false
	}
	f := movedFinding(meant.path, moved)
	f.Ref, f.Start = c.Written, c.Start
	f.Replacement = c.respell(suspect{Known: evidence.Known{Path: meant.path}, base: base}, moved)
	c.keepAligned(&f)
	return f, f.Replacement != f.Ref
}

// meaningOf returns what a mention named before the moves.
func (m mover) meaningOf(c pathMention) (reading, bool) {
	for _, r := range c.d.readings(c.Mention) {
		if _, isMoved := m.destination(r.path); isMoved || m.view.Exists(r.path) {
			return r, true
		}
	}
	isAnchored := c.IsRooted || c.IsFromOwnFolder || c.Form >= mentions.InTree || strings.HasPrefix(c.Path, "../")
	if isAnchored || !c.LooksLikeAPath() {
		return reading{}, false
	}
	return m.onlyEndingIn(c.Path)
}

// isFromOwnFile reports whether a mention is read from wherever its file is, as a link and an @ import are.
func (c pathMention) isFromOwnFile(base knowledge.Path) bool {
	isImport := strings.HasSuffix(c.d.Subject.Text[:c.Start], "@")
	isRelative := c.Form == mentions.InLink || c.IsFromOwnFolder || isImport || strings.HasPrefix(c.Written, "../")
	return isRelative && !c.IsRooted && c.d.Subject.IsFile() && base == c.d.folder()
}
