package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/codename"
)

// A name such as README.md may have had very many places, and a document was in few of them.
const maxFormerPlaces = 100

// HadTextBefore reports whether a document had some text just before a commit, or with no commit at HEAD.
func (v *View) HadTextBefore(document knowledge.Path, commit, text string) bool {
	if commit == "" {
		return v.HadTextAt(document, v.head().Commit, text)
	}
	return v.HadTextAt(document, commit+"^", text)
}

// HadTextAt reports whether a document had some text at a revision. It also looks where the
// document may have lived then: under its name elsewhere, and as the AGENTS.md or CLAUDE.md of its folder.
func (v *View) HadTextAt(document knowledge.Path, revision, text string) bool {
	return v.rememberIf(func() bool {
		var unread []knowledge.Path
		for _, place := range v.formerPlaces(document) {
			then, isThere := v.object(revision + ":" + place.Rel())
			if isThere && strings.Contains(then, text) {
				return true
			}
			if !isThere {
				unread = append(unread, place)
			}
		}
		if len(unread) > 0 {
			v.expectAbsent(revision, unread...)
		}
		return false
	}, "had text", string(document), revision, text)
}

// formerPlaces lists only paths that some commit had, so that git is not asked about the others.
func (v *View) formerPlaces(document knowledge.Path) (places []knowledge.Path) {
	for _, place := range []knowledge.Path{document, document.Dir().Join("AGENTS.md"), document.Dir().Join("CLAUDE.md")} {
		if _, ok := v.Lookup(place); ok {
			places = append(places, place)
		}
	}
	name := document.Base()
	if name == "SKILL.md" {
		name = path.Join(document.Dir().Base(), name)
	}
	for _, namesake := range v.EndingIn(name) {
		if !namesake.InHead && len(places) < maxFormerPlaces {
			places = append(places, namesake.Path)
		}
	}
	return places
}

// WrittenIn returns the commit that wrote a line of a document, whatever its white space, and through the document's moves.
// A line that is not committed yet was written against HEAD.
func (v *View) WrittenIn(document knowledge.Path, line string) string {
	head := v.head().Commit
	if known, _ := v.Lookup(document); !known.InHead {
		return head
	}
	return v.remember(func() string {
		if line = withoutSpace(line); !strings.Contains(v.compact(document, head+":"+document.Rel()), line) {
			return head
		}
		return cmp.Or(v.firstWith(line, v.edits().of(document)), head)
	}, "written in", string(document), line, head)
}

// firstWith returns the newest of some edits that added a line. It goes on into a document that the line was moved from.
func (v *View) firstWith(line string, edits []edit) string {
	has := func(file knowledge.Path, id string) bool {
		return id != "" && strings.Contains(v.compact(file, id), line)
	}
	for _, e := range edits {
		if has(e.file, e.before) || !has(e.file, e.after) {
			continue
		}
		for _, source := range v.sourcesOf(e) {
			if has(source.file, source.before) {
				earlier := v.edits().of(source.file)
				return cmp.Or(v.firstWith(line, earlier[slices.Index(earlier, source)+1:]), e.commit)
			}
		}
		return e.commit
	}
	return ""
}

// sourcesOf lists the edits of the documents that a new one may have been made from: first any with the same text, or the same name.
func (v *View) sourcesOf(added edit) (sources []edit) {
	const mostSources = 20
	if added.before != "" {
		return nil
	}
	for _, e := range v.edits().in(added.commit) {
		switch {
		case e.before == "" || codename.IsCode(e.file):
		case e.before == added.after:
			return []edit{e}
		case e.file.Base() == added.file.Base():
			sources = slices.Insert(sources, 0, e)
		default:
			sources = append(sources, e)
		}
	}
	return sources[:min(len(sources), mostSources)]
}

// compact returns a version of a document with no white space. Some are kept, for its other lines.
func (v *View) compact(file knowledge.Path, id string) string {
	const mostKept = 500
	text, isKept := v.compacted[id]
	if isKept {
		return text
	}
	if v.compacted == nil || len(v.compacted) >= mostKept {
		v.compacted = map[string]string{}
	}
	if v.Try(func() { text = withoutSpace(v.blob(file, id)) }) {
		v.compacted[id] = text
	}
	return text
}

func withoutSpace(text string) string {
	kept := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		if c > ' ' {
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// HasCommit reports whether this clone has a commit, which another machine may have recorded.
func (v *View) HasCommit(commit string) bool {
	return knowledge.IsID(commit) && v.gitMay("rev-parse", "--verify", "--quiet", commit+"^{commit}") != ""
}
