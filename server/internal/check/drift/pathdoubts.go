package drift

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/codename"
	"freshet/server/internal/text/lazy"
)

// History shows that a path is gone. The form of the mention and the words around it have to show that it was meant.

type gonePath struct {
	pathMention
	s        suspect
	words    mentions.Wording
	hasMoved bool
}

func (c pathMention) doubt(s suspect, f Finding) Doubt {
	l := lapseOf(c.view, c.d, f)
	gone := gonePath{c, s, l.words, l.hasSuccessor}
	// A link that leads nowhere is broken, whatever is said of it.
	if doubt := pathDoubts.about(gone); doubt != "" || c.Form >= mentions.InLink {
		return doubt
	}
	return cmp.Or(unlinkedPathDoubts.about(gone), lapseDoubts.about(l))
}

var pathDoubts = doubts[gonePath]{
	{InComment, func(g gonePath) bool { return g.d.InComment(g.Start) }},
	{SaidToBeGone, func(g gonePath) bool { return g.words.SaysItIsGone() && g.isOnLaterLine() }},
	{IsElsewhere, func(g gonePath) bool { return g.s.isFindable }},
	{IsLoose, gonePath.mayBeARoute},
	{SaidWithNewName, func(g gonePath) bool { return g.isSaidWithNewPath(g.s) }},
}

var unlinkedPathDoubts = doubts[gonePath]{
	{IsToBeMade, func(g gonePath) bool {
		return g.words.TellsToMakeIt() || (g.words.SpeaksOfMaking() && g.isOnLaterLine())
	}},
	{IsToBeMade, func(g gonePath) bool { return g.d.IsDownloaded(g.Mention) }},
	{IsExample, func(g gonePath) bool {
		return (g.words.IsAnExample() || g.isShownAsSample()) && !g.wasARealExample()
	}},
	{IsAmongMadeUp, gonePath.isAmongMadeUpPaths},
	{OfOtherProject, func(g gonePath) bool {
		return g.words.IsAboutTheReadersProject() || g.isPlacedInAnotherRepository(g.words)
	}},
	{IsElsewhere, func(g gonePath) bool { return g.pointsAtRival(g.s) }},
	{IsOutput, func(g gonePath) bool {
		return hasSegment(g.s.Path, outputFolders) || (!g.hasMoved && slices.Contains(outputEndings, path.Ext(g.Path)))
	}},
	{OfOtherProject, gonePath.mayBeTheReaders},
	{OfOtherProject, gonePath.isAToolsFolder},
	{OfOtherProject, gonePath.isInStockText},
	{IsOutsideGit, gonePath.mayLiveOutsideGit},
	{ComesAndGoes, func(g gonePath) bool { return g.view.ComesAndGoes(g.s.Known) }},
	{IsLoose, func(g gonePath) bool { return !g.d.isForOtherProjects() && g.isLoose() }},
}

// mayBeARoute reports whether a link or a glob, such as /pricing or /admin/*, may be an address on a site and not a path.
func (g gonePath) mayBeARoute() bool {
	isAddress := g.IsRooted && !g.IsFolder && !mentions.HasExtension(g.Path)
	return isAddress && (g.IsGlob() || (g.Form == mentions.InLink && !g.wasThereWhenWritten(g.Written, g.s.Known)))
}

// isOnLaterLine reports whether the line came after the path went. One that did not cannot be about its going, or about making it.
func (g gonePath) isOnLaterLine() bool { return !g.wasThereWhenWritten(g.d.LineAt(g.Start), g.s.Known) }

func (g gonePath) isUnrivalled() bool { return g.LooksLikeAPath() && len(g.s.rivals) == 0 }

// isPlain reports whether the words give the whole path from where a reader would start, and could be nothing else.
func (g gonePath) isPlain() bool {
	return g.s.isExact && g.isUnrivalled() && !g.IsBare() && (!g.IsRooted || g.IsFolder || mentions.HasExtension(g.Path))
}

// mayBeTheReaders reports whether a text that is written for other projects may not mean this one's path.
func (g gonePath) mayBeTheReaders() bool {
	isOwn := g.s.isExact && (g.isPlain() || g.s.base == g.d.folder())
	return g.d.isForOtherProjects() && (!isOwn || !g.wasThereWhenWritten(g.Written, g.s.Known))
}

// personalSettings are where a tool looks in any project, whether or not the project shares them.
var personalSettings = lazy.Regexp(`/\.(?:vscode|idea|mcp\.json|\w+/(?:settings|mcp)\.json)$`)

// mayLiveOutsideGit reports whether the path is one that each person has for themselves, and that was committed by mistake.
// The text then spoke of it before git had it, and git did not have it for long.
func (g gonePath) mayLiveOutsideGit() bool {
	if g.hasMoved || !g.d.hasFile() {
		return false
	}
	if strings.Contains(g.s.Path.Base()+".", ".local.") || personalSettings().MatchString(string(g.s.Path)) {
		return true
	}
	added := g.view.AddedBriefly(g.s.Known)
	return added != "" && strings.Contains(g.view.TextIfThere(g.d.source.Path, added+"^"), g.Written)
}

// isAToolsFolder reports whether a skill names a hidden folder such as .cursor/rules, which is where a tool looks in any project.
func (g gonePath) isAToolsFolder() bool {
	isNearTheTop := g.s.IsDir && g.s.Path.Depth() <= 2 && strings.HasPrefix(g.s.Path.Rel(), ".")
	return isNearTheTop && g.d.source.Format == instructions.Skill
}

// isLoose reports whether a name or a part of a path may be some other thing's.
func (g gonePath) isLoose() bool {
	d, s := g.d, g.s
	switch {
	case strings.Contains(g.Written, `\`) && !strings.ContainsAny(g.Written, "./") && unicode.IsUpper(rune(g.Path[0])):
		return true // a namespace of PHP's
	case g.isPlain() && (d.source.Format != instructions.Skill || mentions.HasExtension(s.Path.Base()) || s.Path.Depth() > 2):
		// A skill may have been installed from elsewhere, and then apps/web is any repository's.
		return false
	case s.hasTwin && g.hasMoved:
		return true // a fix would have to guess which
	case g.IsBare() && (g.IsRooted || (!s.isExact && !d.scope.Covers(s.Path))):
		return true
	case g.IsBare() && !s.isExact && strings.HasPrefix(g.Path, ".") && codename.IsAside(s.Path):
		return true // a test's copy of some tool's settings
	case g.isOnlyAWord() || (g.IsBare() && !g.IsFolder && isAPackage(g.view, g.Path)):
		return true
	case !d.hasFile() && g.Form == mentions.InSpan && g.isUnrivalled() && (s.isExact || !g.IsBare()):
		return false // somebody wrote this entry about this repository, and on purpose
	}
	return !g.wasThereWhenWritten(g.Written, s.Known)
}

// isOnlyAWord reports whether a name such as notes.md or src/server.ts is all that ties the text to a path in some far folder.
func (g gonePath) isOnlyAWord() bool {
	const farLevels = 3
	if g.s.isExact {
		return false
	}
	stem := strings.TrimSuffix(strings.TrimPrefix(g.Path, "src/"), path.Ext(g.Path))
	// Any folder may have an index, so the name is that of a sort of file.
	if slices.Contains([]string{"index", "mod", "__init__"}, stem) && g.IsBare() {
		return true
	}
	isOneWord := len(codename.Words(strings.ReplaceAll(stem, ".", "-"))) == 1
	isFar := g.s.base.Depth()-g.d.scope.Depth() >= farLevels
	// Pages are named for their topics, as quick-start.md is, so any two sets of them share some names.
	isAPage := g.IsBare() && !g.hasMoved && evidence.IsMarkdown(g.Path) && g.Path == strings.ToLower(g.Path)
	folder := path.Base(strings.TrimSuffix(string(g.s.base), "/src"))
	return ((isOneWord && isFar) || isAPage) && !codename.HasWord(g.d.Subject.Text, folder)
}

// isSaidWithNewPath reports whether the text also names where the path went, as "use b, not a" does. Then it means the old one.
func (c pathMention) isSaidWithNewPath(s suspect) bool {
	fate, _ := fateOf(c.view, s.Known)
	trail := fate.Trail
	namesNewPath := func(other mentions.Mention) bool {
		other.Path = fixedFolder(other.Path)
		isNamed := func(path knowledge.Path) bool { return c.mayName(other, path) }
		return slices.ContainsFunc(trail, isNamed) && !isNamed(s.Path)
	}
	return len(trail) > 0 && len(c.d.SaidWith(c.Mention, namesNewPath)) > 0
}

// mayName reports whether a mention gives a path, in full or by its end.
func (c pathMention) mayName(m mentions.Mention, path knowledge.Path) bool {
	isPath := func(read knowledge.Path) bool { return read == path }
	return strings.HasSuffix(string(path), "/"+m.Path) || c.d.target(m, isPath) != ""
}

// These are, by their names, made by a build or a run.
var (
	outputFolders = strings.Fields("generated __generated__ dist coverage node_modules __pycache__ .venv venv tmp logs")
	outputEndings = strings.Fields(".log .jsonl .pid .db .sqlite")
)

// pointsAtRival reports whether the text names a folder from which the mention still holds, as a heading about a package does.
func (c pathMention) pointsAtRival(s suspect) bool {
	return slices.ContainsFunc(s.rivals, func(folder knowledge.Path) bool {
		return c.comesAfter(folder) || c.d.hasTakenUp(c.view, folder, c.view.RemovedIn(s.Known))
	})
}

// comesAfter reports whether a folder is named shortly before the mention, or in its heading.
func (c pathMention) comesAfter(folder knowledge.Path) bool {
	return c.d.comesAfter(c.Start, folder.Rel())
}
