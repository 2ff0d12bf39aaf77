package drift

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/evidence"
	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
)

// Past this many, the namesakes of a name such as index.ts say nothing about which was meant.
const maxCandidates = 6

// suspect is a gone path that a mention may have meant.
type suspect struct {
	evidence.Known
	// base is the folder from which the mention gives the path. isExact is set if a reader would start there.
	base    string
	isExact bool
	// rivals are the paths on disk that the mention could be taken to mean now.
	rivals []string
}

func (c *Checker) checkPaths(d *Document) (findings []Finding) {
	for _, m := range d.paths {
		if m.isGlob() {
			findings = append(findings, c.checkGlobMention(d, m)...)
		} else if s, ok := c.suspectOf(d, m); ok && !c.isEndOfLongerName(d, m) {
			findings = append(findings, c.pathFinding(d, m, s))
		}
	}
	return findings
}

// isEndOfLongerName reports whether the words before a mention make it part of a name with spaces, as in "docs/Dev setup.md".
func (c *Checker) isEndOfLongerName(d *Document, m mention) bool {
	const mostWords = 4
	start := m.start
	for range mostWords {
		if start == 0 || d.Text[start-1] != ' ' {
			return false
		}
		start = strings.LastIndexAny(d.Text[:start-1], " \t\n`\"'(<[") + 1
		longer := newMention(start, d.Text[start:m.end()], d.Text[start:m.end()], m.form)
		if c.target(d, longer) != "" || len(c.view.EndingIn(longer.path)) > 0 {
			return true
		}
	}
	return false
}

// exactPlaces lists what a mention means from each folder that a reader would start from.
func (d *Document) exactPlaces(m mention) (bases, places []string) {
	candidates := d.bases()
	if m.isRooted {
		candidates = slices.Compact([]string{string(knowledge.Root), d.scope})
	}
	for _, base := range candidates {
		// Joining from the root would hide a path that climbs out of the checkout.
		if relative := path.Join(base[1:], m.path); relative != "." && relative != ".." && !strings.HasPrefix(relative, "../") {
			bases, places = append(bases, base), append(places, "/"+relative)
		}
	}
	// A tree's first row is often the project's own name.
	if _, below, ok := strings.Cut(m.path, "/"); ok && m.form == inTree {
		bases, places = append(bases, d.scope), append(places, path.Join(d.scope, below))
	}
	return bases, places
}

// target returns the path on disk that a mention plainly names, or "".
func (c *Checker) target(d *Document, m mention) string {
	_, places := d.exactPlaces(m)
	if i := slices.IndexFunc(places, c.view.Exists); i >= 0 {
		return places[i]
	}
	return ""
}

func (c *Checker) suspectOf(d *Document, m mention) (suspect, bool) {
	if c.target(d, m) != "" || (m.form == inURL && !c.view.IsCalled(m.repository)) {
		return suspect{}, false
	}
	isAnchored := m.isRooted || m.form == inLink || strings.HasPrefix(m.path, "../")
	var gone []evidence.Known
	var rivals []string
	if !isAnchored {
		gone, rivals = c.namesakes(d, m)
	}
	bases, places := d.exactPlaces(m)
	for i, place := range places {
		if known, ok := c.view.Lookup(place); ok && m.fits(known) {
			// A bare name that can still be found in the text's own part of the tree is no less true than it was.
			isGone := (len(rivals) == 0 || !m.isBare()) && c.view.IsGone(known) && (isAnchored || !m.isBare() || !c.hasNewNamesake(d, m))
			return suspect{Known: known, base: bases[i], isExact: true, rivals: rivals}, isGone
		}
	}
	if len(rivals) > 0 || !m.looksLikeAPath() {
		return suspect{}, false
	}
	gone = slices.DeleteFunc(gone[:min(len(gone), maxCandidates)], func(k evidence.Known) bool { return !c.view.IsGone(k) })
	if len(gone) == 0 || c.hasNewNamesake(d, m) {
		return suspect{}, false
	}
	// The one that went last is the likeliest, but not if the text was written only afterwards.
	best := gone[max(0, slices.IndexFunc(gone, func(k evidence.Known) bool { return c.wasThereWhenWritten(d, m.written, k) }))]
	return suspect{Known: best, base: path.Clean("/" + strings.TrimSuffix(best.Path, m.path))}, true
}

func (m mention) fits(known evidence.Known) bool { return known.IsDir || !m.isFolder }

// namesakes finds the paths that end as the mention does: the missing ones, most recently removed first, and those on disk.
// Those under the text's own folder hide all others, so reply.rs can be stale for one crate though another has one.
func (c *Checker) namesakes(d *Document, m mention) (missing []evidence.Known, onDisk []string) {
	all := slices.DeleteFunc(c.view.EndingIn(m.path), func(k evidence.Known) bool { return !m.fits(k) })
	if slices.ContainsFunc(all, func(k evidence.Known) bool { return knowledge.Path(d.scope).Covers(knowledge.Path(k.Path)) }) {
		all = slices.DeleteFunc(all, func(k evidence.Known) bool { return !knowledge.Path(d.scope).Covers(knowledge.Path(k.Path)) })
	}
	for _, known := range all {
		if len(onDisk) < maxCandidates && known.InHead && c.view.Exists(known.Path) {
			onDisk = append(onDisk, known.Path)
		} else if !isSample(strings.TrimSuffix(known.Path, m.path) + "x") {
			missing = append(missing, known)
		}
	}
	slices.SortStableFunc(missing, evidence.LastToGoFirst)
	return missing, onDisk
}

// hasNewNamesake looks among the files that history does not know yet.
func (c *Checker) hasNewNamesake(d *Document, m mention) bool {
	name := "/" + m.path
	return c.view.HasFile(func(file string) bool {
		return ((!m.isFolder && strings.HasSuffix(file, name)) || strings.Contains(file, name+"/")) && knowledge.Path(d.scope).Covers(knowledge.Path(file))
	})
}

// wasThereWhenWritten reports whether the text already had some words while the path still existed.
func (c *Checker) wasThereWhenWritten(d *Document, words string, known evidence.Known) bool {
	if d.source.Path == "" {
		return known.InHead || d.Entry.UpdatedAt.Unix() <= known.RemovedAt
	}
	return c.view.Said(d.source.Path, c.view.RemovedIn(known), words)
}

// isSure weighs a suspect. History shows that a path is gone; the form of the mention and the words around it show that it was meant.
func (c *Checker) isSure(d *Document, m mention, s suspect) bool {
	words := d.wordingAround(m.start, m.end())
	// Words that were there while the path still was cannot be about its going, or about a file yet to be made.
	if (words.saysItIsGone() || (m.form < inLink && words.speaksOfMaking())) && !c.wasThereWhenWritten(d, d.lineAt(m.start), s.Known) {
		return false
	}
	if m.form >= inLink {
		return true
	}
	if words.isAnExample() || words.isSomebodyElses() || d.isShownAsSample(m, words) || d.pointsAtRival(m, s) || isOutput(s.Path) {
		return false
	}
	isPlain := s.isExact && !m.isBare() && m.looksLikeAPath() && len(s.rivals) == 0 && (!m.isRooted || m.isFolder || hasExtension(m.path))
	switch {
	case d.isForOtherProjects():
		return s.isExact && (isPlain || s.base == d.folder()) && c.wasThereWhenWritten(d, m.written, s.Known)
	case isPlain && (d.source.Format != formats.Skill || hasExtension(s.Path) || knowledge.Path(s.Path).Depth() > 2):
		// A skill may have been installed from elsewhere, and then apps/web is any repository's.
		return true
	case m.isBare() && (m.isRooted || (!s.isExact && !knowledge.Path(d.scope).Covers(knowledge.Path(s.Path)))):
		return false
	case d.source.Path == "" && m.form == inSpan && m.looksLikeAPath() && len(s.rivals) == 0 && (s.isExact || !m.isBare()):
		return true // somebody wrote this entry about this repository, and on purpose
	}
	return c.wasThereWhenWritten(d, m.written, s.Known)
}

var outputFolders = []string{"generated", "__generated__", "dist", "coverage", "node_modules", "tmp"}

// isOutput reports whether a path is, by its name, made by a build.
func isOutput(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool { return slices.Contains(outputFolders, name) })
}

func (d *Document) isShownAsSample(m mention, words wording) bool {
	code, _ := d.code.At(m.start)
	return code.IsBlock && (exampleHeading().MatchString(words.heading) || (m.form != inTree && d.isIllustration(code)))
}

// pointsAtRival reports whether the text names the folder of a path that the mention still fits, as a heading about a package does.
func (d *Document) pointsAtRival(m mention, s suspect) bool {
	section := d.headingAbove(m.start) + d.Text[max(0, m.start-600):m.start]
	return slices.ContainsFunc(s.rivals, func(rival string) bool {
		return strings.Contains(section, strings.Trim(strings.TrimSuffix(rival, m.path), "/"))
	})
}

func (c *Checker) pathFinding(d *Document, m mention, s suspect) Finding {
	f := c.goneFinding(s.Known)
	f.Ref, f.Start, f.Confidence = m.written, m.start, sureIf(c.isSure(d, m, s))
	if f.MovedTo != "" {
		f.Replacement = d.respell(m, s, "/"+f.MovedTo)
	}
	return f
}

// goneFinding says what became of a path.
func (c *Checker) goneFinding(known evidence.Known) Finding {
	fate := c.view.FateOf(known)
	f := Finding{Kind: PathDeleted, OldPath: known.Path, MovedTo: strings.TrimPrefix(fate.MovedTo, "/"), evidence: known.Path + fate.MovedTo}
	f.causedBy(fate.RemovedIn)
	switch old := known.Path[1:]; {
	case fate.MovedTo != "":
		f.Kind, f.Message = PathMoved, old+" moved to "+f.MovedTo+inCommit(fate.RemovedIn)+"."
	case fate.LastSeenAs != "":
		f.Message = old + " was moved" + inCommit(fate.RemovedIn) + ", and then deleted" + inCommit(fate.DeletedIn) + "."
	default:
		f.Message = old + " was deleted" + inCommit(fate.RemovedIn) + "."
	}
	return f
}
