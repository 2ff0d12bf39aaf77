package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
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
		blobs := v.versionsAt(document, revision)
		hasText := func(b blob) bool { return strings.Contains(b.text, text) }
		return slices.ContainsFunc(blobs, hasText) || strings.Contains(v.textOf(blobs...), text)
	}, "had text", string(document), revision, text)
}

// versionsAt reads a document wherever it may have been at a revision. The last answer is kept, since its lines are asked about in turn.
func (v *View) versionsAt(document knowledge.Path, revision string) []blob {
	if key := revision + ":" + string(document); v.lastVersions.key != key {
		var blobs []blob
		for _, place := range v.formerPlaces(document) {
			blobs = append(blobs, blob{revision: revision, path: place})
		}
		v.lastVersions.key, v.lastVersions.blobs = key, v.readBlobs(blobs)
	}
	return v.lastVersions.blobs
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

var blameHeader = lazy.Regexp(`(?m)^([0-9a-f]{40,}) \d+ \d+`)

// WrittenIn returns the commit that last changed each line of a file, from the first.
// A line that is not committed yet was written against HEAD.
func (v *View) WrittenIn(file knowledge.Path, text string) []string {
	head := v.head().Commit
	if known, _ := v.Lookup(file); !known.InHead {
		return slices.Repeat([]string{head}, strings.Count(text, "\n")+1)
	}
	return strings.Fields(v.remember(func() string {
		args := []string{"blame", "--no-ignore-revs-file", "--porcelain", "-w", "--contents", "-", "--", file.Rel()}
		blame, err := v.gitOnBlobs(cmp.Or(text, "\n"), args...)
		if err != nil {
			v.failed(err)
		}
		var commits []string
		for _, header := range blameHeader().FindAllStringSubmatch(blame, -1) {
			if strings.Trim(header[1], "0") == "" {
				header[1] = head
			}
			commits = append(commits, header[1])
		}
		return strings.Join(commits, " ")
	}, "blame", string(file), text, head))
}

// HasCommit reports whether this clone has a commit, which another machine may have recorded.
func (v *View) HasCommit(commit string) bool {
	return knowledge.IsID(commit) && v.gitMay("rev-parse", "--verify", "--quiet", commit+"^{commit}") != ""
}
