package evidence

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
)

// blobs returns the content of each "commit:path", or "" where there is none.
func (v *View) blobs(names []string) []string {
	contents := make([]string, len(names))
	out, _ := v.git(strings.Join(names, "\n")+"\n", "cat-file", "--batch")
	for i := range contents {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:]); err == nil && size < len(out) {
			contents[i], out = out[:size], out[size+1:]
		}
	}
	return contents
}

// Said reports whether a document had some text just before a commit, or with no commit at HEAD.
func (v *View) Said(document, commit, text string) bool {
	if commit == "" {
		return v.SaidAt(document, v.head().Commit, text)
	}
	return v.SaidAt(document, commit+"^", text)
}

// SaidAt reports whether a document had some text at a revision. It also looks where the
// document may have lived then: under its name elsewhere, and as the AGENTS.md or CLAUDE.md of its folder.
func (v *View) SaidAt(document, revision, text string) bool {
	return v.rememberIf(func() bool {
		name := path.Base(document)
		if name == "SKILL.md" {
			name = path.Join(path.Base(path.Dir(document)), name)
		}
		places := []string{document, path.Join(path.Dir(document), "AGENTS.md"), path.Join(path.Dir(document), "CLAUDE.md")}
		for _, namesake := range v.EndingIn(name) {
			if !namesake.InHead {
				places = append(places, namesake.Path)
			}
		}
		for i, place := range places {
			places[i] = revision + ":" + place[1:]
		}
		return strings.Contains(strings.Join(v.blobs(places), "\x00"), text)
	}, "said", document, revision, text)
}

var blameHeader = lazy.Regexp(`(?m)^([0-9a-f]{40,}) \d+ \d+`)

// WrittenIn returns the commit that last changed each line of a file, from the first.
// A line that is not committed yet was written against HEAD.
func (v *View) WrittenIn(file, text string) []string {
	head := v.head().Commit
	if known, _ := v.Lookup(file); !known.InHead {
		return slices.Repeat([]string{head}, strings.Count(text, "\n")+1)
	}
	return strings.Fields(v.remember(func() string {
		blame, _ := v.git(cmp.Or(text, "\n"), "-c", "blame.ignoreRevsFile=", "blame", "--porcelain", "-w", "--contents", "-", "--", file[1:])
		var commits []string
		for _, header := range blameHeader().FindAllStringSubmatch(blame, -1) {
			if strings.Trim(header[1], "0") == "" {
				header[1] = head
			}
			commits = append(commits, header[1])
		}
		return strings.Join(commits, " ")
	}, "blame", file, text, head))
}

// HasCommit reports whether this clone has a commit, which another machine may have recorded.
func (v *View) HasCommit(commit string) bool {
	return knowledge.IsID(commit) && v.gitMay("rev-parse", "--verify", "--quiet", commit+"^{commit}") != ""
}
