package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// LineMoved is a PATH:LINE that no longer shows what it did when it was written.
const LineMoved FindingKind = "line_moved"

var lineChecker = Checker{Kinds: []FindingKind{LineMoved}, Cost: ReadsHistory, Check: checkLines}

// Lines shift with every edit. A reader who lands this near to the right one still sees it.
const nearLines = 20

func checkLines(p *Pass) {
	for _, d := range p.Documents {
		for _, cited := range d.CitedLines() {
			p.JudgeAt(d, cited.File.Start, func() []Finding { return checkCitedLines(p, d, cited) })
		}
	}
}

// citedFile returns the file that a mention plainly names, or the only one whose path ends so.
func citedFile(view *evidence.View, d *Document, m mentions.Mention) knowledge.Path {
	if file := d.target(m, view.Exists); file != "" {
		return file
	}
	files := slices.DeleteFunc(view.EndingIn(m.Path), func(known evidence.Known) bool { return !known.InHead })
	if len(files) != 1 {
		return ""
	}
	return files[0].Path
}

func checkCitedLines(p *Pass, d *Document, cited mentions.CitedLines) []Finding {
	view := p.View
	file := citedFile(view, d, cited.File)
	if known, _ := view.Lookup(file); file == "" || known.IsDir || !known.InHead {
		return nil
	}
	written := p.writtenAt(d, cited.Written, cited.Written)
	if written == "" || (written == view.Head() && d.Subject.IsFile() && !view.HadTextAt(d.source.Path, written, cited.Written)) {
		return nil // it may have been written against work that no commit has yet
	}
	then := trimmedLines(view.TextIfThere(file, written))
	if cited.First > len(then) {
		return nil
	}
	shown := then[cited.First-1 : min(len(then), cited.First+linesToKnowBy)]
	current := view.CurrentText(file)
	now := placeIn(current, shown, cited.First)
	if current == "" || now.isWithin(0) {
		return nil
	}
	tolerance := nearLines
	if now.isWithin(nearLines) {
		tolerance = 0
	}
	wasNear := func(text string) bool { return placeIn(text, shown, cited.First).isWithin(tolerance) }
	commit, had := view.LostFrom(file, fmt.Sprint("line ", cited.First, " of ", written, " within ", tolerance), wasNear)
	if !had {
		return nil
	}
	f := Finding{Kind: LineMoved, Ref: cited.Written, Start: cited.File.Start}
	f.causedBy(commit)
	if now.shift != 0 {
		f.Message = fmt.Sprintf("Line %d of %s is now line %d.", cited.First, file.Rel(), cited.First+now.shift)
		f.Replacement = cited.MovedBy(now.shift)
	} else {
		f.Message = fmt.Sprintf("%s has had no line %d since it was cut%s.", file.Rel(), cited.First, inCommit(commit))
	}
	l := lapseOf(view, d, f)
	code, _ := d.CodeAt(f.Start)
	isExample := l.words.IsAnExample() || (code.IsBlock && (l.words.IsUnderAnExampleHeading() || d.IsIllustration(code)))
	f.Doubt = cmp.Or(doubtIf(tolerance == 0, IsSmallStep), doubtIf(isExample, IsExample), meantDoubts.about(l))
	return []Finding{f}
}

// A line such as "}" is known only by those after it.
const linesToKnowBy = 2

// place is where some cited lines are in one version of their file. One that was rewritten where it stood has not moved.
type place struct {
	shift        int
	isPastItsEnd bool
}

func (p place) isWithin(lines int) bool { return !p.isPastItsEnd && max(p.shift, -p.shift) <= lines }

// placeIn looks for some lines, whatever their indentation. It needs as few of them as tell one place from all others.
func placeIn(text string, wanted []string, first int) place {
	const tellingBytes = 10
	lines := trimmedLines(text)
	if first <= len(lines) && lines[first-1] == wanted[0] && wanted[0] != "" {
		return place{}
	}
	for count := 1; count <= len(wanted); count++ {
		var found []int
		for i := 0; i+count <= len(lines); i++ {
			if slices.Equal(lines[i:i+count], wanted[:count]) {
				found = append(found, i+1)
			}
		}
		if len(found) == 1 && len(strings.Join(wanted[:count], "")) > tellingBytes {
			return place{shift: found[0] - first}
		}
	}
	return place{isPastItsEnd: first > len(lines)}
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}
