package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/lazy"
)

// A sample has made-up paths, and one as common as src/lib/utils.ts may once have been here by chance.

// placeholderName is that of a file which only stands for others, as the ExampleTest.php of a new project does.
var placeholderName = lazy.Regexp(`^(?:Example|Foo)[A-Z]|^(?:example|foo)[._-](?:test|spec)\.`)

// placeholderRoot starts a tree that shows how each of many folders is laid out.
var placeholderRoot = lazy.Regexp(`(?i)^(?:(?:project|module|package|feature|service|plugin|skill)[-_]?name|(?:my|your)[-_]\w+)/`)

func (g gonePath) isShownAsSample() bool {
	if placeholderName().MatchString(g.s.Path.Base()) {
		return true
	}
	if g.Form == mentions.InTree && placeholderRoot().MatchString(g.Path) {
		return true
	}
	code, _ := g.d.CodeAt(g.Start)
	return code.IsBlock && (g.words.IsUnderAnExampleHeading() || (g.Form != mentions.InTree && g.d.IsIllustration(code)))
}

// wasARealExample reports whether the text pointed at something of the repository's, which is still there to point at in another place.
func (g gonePath) wasARealExample() bool {
	code, _ := g.d.CodeAt(g.Start)
	isOwn := strings.Count(g.Path, "/") >= 2 && (!code.IsBlock || !g.d.IsIllustration(code))
	return isOwn && g.hasMoved && g.wasThereWhenWritten(g.Written, g.s.Known)
}

// isAmongMadeUpPaths reports whether the repository has never had most of the paths in the mention's code block.
// The block's first path is often the real folder in which the others are to be made.
func (g gonePath) isAmongMadeUpPaths() bool {
	const leastMadeUp = 2
	code, _ := g.d.CodeAt(g.Start)
	paths := g.d.PathsIn(code.Span)
	if !code.IsBlock || len(paths) == 0 || (paths[0].Start == g.Start && g.Form != mentions.InTree) {
		return false
	}
	known, madeUp := g.d.countKnown(g.view, paths)
	return madeUp >= leastMadeUp && madeUp > known
}

// isInStockText reports whether the repository has never had most of the paths in a skill, which was then written for no project in
// particular. Skills are copied by hand more often than they are installed.
func (g gonePath) isInStockText() bool {
	const leastMadeUp = 3
	if g.d.source.Format != instructions.Skill || g.s.base == g.d.folder() {
		return false
	}
	known, madeUp := g.d.countKnown(g.view, g.d.Paths)
	return madeUp >= leastMadeUp && madeUp > known
}

// countKnown counts the different paths among some that the repository has had, and those that it never has.
func (d *Document) countKnown(view *evidence.View, paths []mentions.Mention) (known, madeUp int) {
	const mostAsked = 200
	isKnown := func(r reading) bool {
		_, ok := view.Lookup(r.path)
		return ok
	}
	isCounted := map[string]bool{}
	for _, m := range paths {
		isPlainlyAPath := !m.IsBare() && !m.IsGlob() && !m.IsRooted && (m.IsFolder || mentions.HasExtension(m.Path))
		if !isPlainlyAPath || isCounted[m.Path] || len(isCounted) == mostAsked {
			continue
		}
		isCounted[m.Path] = true
		if slices.ContainsFunc(d.readings(m), isKnown) || len(view.EndingIn(m.Path)) > 0 {
			known++
		} else {
			madeUp++
		}
	}
	return known, madeUp
}
