package audit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// code is the checkout's files as a view sees them. It reads each once.
type code struct {
	view *evidence.View
	// list returns the files that git tracks or would track. Those alone can be cited, since teammates have no others.
	list    func() []knowledge.Path
	sources map[knowledge.Path]*source
}

func newCode(ctx context.Context, view *evidence.View) *code {
	list := func() []knowledge.Path {
		listed := view.Listed
		if listed == nil {
			listed, _ = view.Checkout().Files(ctx) // it fails only when the request is over
		}
		return slices.Sorted(slices.Values(listed))
	}
	return &code{view: view, list: sync.OnceValue(list), sources: map[knowledge.Path]*source{}}
}

func (c *code) source(file knowledge.Path) *source {
	if c.sources[file] == nil {
		c.sources[file] = newSource(c.view.CurrentText(file))
	}
	return c.sources[file]
}

func (c *code) isThere(path knowledge.Path) bool { return c.view.Exists(path) }

// filesBelow returns those that are listed, some of which may have just been deleted.
func (c *code) filesBelow(folder knowledge.Path) []knowledge.Path {
	listed, prefix := c.list(), strings.TrimSuffix(string(folder), "/")
	// A zero is the character after the slash.
	start, _ := slices.BinarySearch(listed, knowledge.Path(prefix+"/"))
	end, _ := slices.BinarySearch(listed, knowledge.Path(prefix+"0"))
	return listed[start:end]
}

// namesIn lists a folder's direct children, given the files below it and a test of which are there.
func namesIn(folder knowledge.Path, files []knowledge.Path, isThere func(knowledge.Path) bool) []string {
	names := map[string]bool{}
	for _, file := range files {
		name, _, _ := strings.Cut(file.Below(folder), "/")
		// The first verdict may make Freshet's own folder.
		if !names[name] && folder.Join(name) != ownFolder && isThere(file) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func (c *code) citeFolder(folder knowledge.Path) (_ Citation, hasNames bool) {
	names := namesIn(folder, c.filesBelow(folder), c.isThere)
	return citeFolder(folder, names), len(names) > 0
}

// placeOf returns where a path is now, through any renames that git knows of, or "" if it is gone.
func (c *code) placeOf(path knowledge.Path) knowledge.Path {
	names, isThere := c.view.NamesOf(path)
	if !isThere {
		return ""
	}
	return names[len(names)-1]
}

// check returns a citation where it is now, and reports whether it holds.
func (c *code) check(cited Citation) (_ Citation, holds bool) {
	place := c.placeOf(cited.path())
	if place == "" {
		return cited, false
	}
	cited = cited.at(place)
	if cited.isFolder() {
		now, _ := c.citeFolder(place)
		return cited, now.Digest == cited.Digest
	}
	return cited.findIn(c.source(place))
}

// mostRevisions is how far back the text of a citation is looked for.
const mostRevisions = 300

// past returns the latest committed version of a cited file in which the citation held, and the citation there.
func (c *code) past(cited Citation) (text string, _ Citation, found bool) {
	if !c.view.Checkout().HasGit() {
		return "", cited, false
	}
	names, _ := c.view.NamesOf(cited.path())
	for _, name := range slices.Backward(names) {
		revisions := c.view.Revisions(name)
		for _, text := range c.view.Texts(revisions[:min(len(revisions), mostRevisions)]) {
			if then, holds := cited.findIn(newSource(text)); holds {
				return text, then, true
			}
		}
	}
	return "", cited, false
}

// renew cites what a citation's lines or folder have become.
func (c *code) renew(cited Citation) (Citation, error) {
	now, holds := c.check(cited)
	switch {
	case holds:
		return now, nil
	case c.placeOf(cited.path()) == "":
		return cited, errors.New("it is gone")
	case cited.isFolder():
		return c.cite(now.path(), nil)
	}
	text, then, found := c.past(cited)
	if !found {
		return cited, errors.New("git's history cannot say where those lines went")
	}
	became, isClear := newSource(text).follow(lines{then.From, then.To}, c.source(now.path()))
	switch {
	case became.from > became.to:
		return cited, errors.New("those lines were removed")
	case !isClear:
		return cited, errors.New("that part of the file was rewritten, or moved")
	}
	return c.cite(now.path(), &became)
}

// cite makes a citation of some lines, or with none of a folder.
func (c *code) cite(path knowledge.Path, r *lines) (Citation, error) {
	folder, isFolder := c.citeFolder(path)
	_, isFile := slices.BinarySearch(c.list(), path)
	switch {
	case isFolder && r == nil:
		return folder, nil
	case isFolder:
		return folder, errors.New("that is a folder, which is cited as FOLDER/ for the names in it")
	case !c.isThere(path):
		return folder, errors.New("there is no such file or folder. Give its path from the repository's root")
	case !isFile:
		return folder, errors.New("git ignores it, or it is empty or in another repository, so teammates would not have it")
	case r == nil:
		return folder, errors.New("that is a file, so it needs the lines that decide the statement, as in PATH:10-14")
	}
	return citeLines(path, c.source(path), *r)
}
