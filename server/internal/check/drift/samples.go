package drift

import (
	"slices"
	"sort"
	"strings"

	"freshet/server/internal/check/mentions"
)

// A sample has made-up paths, and one as common as src/lib/utils.ts may once have been here by chance.

func (g gonePath) isShownAsSample() bool {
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
	const leastMadeUp, mostAsked = 2, 100
	code, _ := g.d.CodeAt(g.Start)
	first := sort.Search(len(g.d.Paths), func(i int) bool { return g.d.Paths[i].Start >= code.Start })
	if !code.IsBlock || first == len(g.d.Paths) || g.d.Paths[first].Start == g.Start {
		return false
	}
	var known, madeUp int
	for _, m := range g.d.Paths[first:min(len(g.d.Paths), first+mostAsked)] {
		switch {
		case m.Start >= code.End || m.IsBare() || m.IsGlob() || m.IsRooted || !m.LooksLikeAPath():
		case g.wasEverHere(m):
			known++
		default:
			madeUp++
		}
	}
	return madeUp >= leastMadeUp && madeUp > known
}

func (g gonePath) wasEverHere(m mentions.Mention) bool {
	isKnown := func(r reading) bool {
		_, ok := g.view.Lookup(r.path)
		return ok
	}
	return slices.ContainsFunc(g.d.readings(m), isKnown) || len(g.view.EndingIn(m.Path)) > 0
}
