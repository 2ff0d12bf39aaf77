package drift

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/ecosystem"
)

// CommandMissing is a command that the project once had: a target, a workspace's package, a package manager or a slash command.
const CommandMissing FindingKind = "command_missing"

var commandChecker = Checker{Kinds: []FindingKind{CommandMissing}, Cost: ReadsHistory, Check: checkCommands}

func checkCommands(p *Pass) {
	for _, d := range p.Documents {
		for _, command := range d.Commands {
			p.JudgeAt(d, command.Start, func() (findings []Finding) {
				for _, word := range command.Targets {
					findings = append(findings, target{Command: command, word: word, d: d, view: p.View}.check()...)
				}
				if len(findings) > 0 {
					return findings
				}
				return checkManager(p.View, d, command)
			})
		}
	}
}

// target is one thing that a command runs, with all that is needed to weigh it.
type target struct {
	mentions.Command
	word ecosystem.Word
	d    *Document
	view *evidence.View
}

func (t target) name() string { return t.Runner.Key + t.word.Value }

func (t target) isIn(d declarer) bool { return d.has(t.view, t.name()) }

// lostFrom returns the commit that took the target out of a manifest.
// One that is broken for the moment has lost nothing, and nor has one that each person now keeps for themselves.
func (t target) lostFrom(d declarer) (commit string, had bool) {
	name, mayHave := d.ownName(t.name())
	known, wasTracked := t.view.Lookup(d.Path)
	if !mayHave || !wasTracked || (t.view.Manifest(d.ManifestFile) == nil && !t.view.IsGone(known)) {
		return "", false
	}
	clue := strings.TrimPrefix(name, t.Runner.Key)
	if t.Runner.HasWildcards {
		clue = clue[:strings.IndexAny(clue+"-", "-:")]
	}
	return t.view.LostIn(d.ManifestFile, clue, "target "+name, func(m *ecosystem.Manifest) bool { return m.HasTarget(name) })
}

func (t target) check() []Finding {
	picked := t.pickedPackages()
	if slices.ContainsFunc(picked, t.isIn) {
		return nil
	}
	nearby := t.checkNearby()
	for _, d := range picked[:min(len(picked), maxManifestsTraced)] {
		if commit, had := t.lostFrom(d); had {
			f := t.finding(d, commit)
			f.Doubt = cmp.Or(doubtIf(t.mayRunAsProgram(d), MayStillRun), meantDoubts.about(lapseOf(t.view, t.d, f)))
			// Where the nearest manifest lost it too, the finding has always had that one in its id.
			if len(nearby) > 0 {
				f.evidence = nearby[0].evidence
			}
			return []Finding{f}
		}
	}
	return nearby
}

func (t target) pickedPackages() (picked []declarer) {
	for _, selector := range t.Packages {
		for _, file := range packagesPickedBy(t.view, t.Runner, selector.Value) {
			picked = append(picked, declarer{ManifestFile: file, root: file.Path})
		}
	}
	slices.SortStableFunc(picked, func(a, b declarer) int { return cmp.Compare(a.Path, b.Path) })
	return picked
}

// mayRunAsProgram reports whether the command may run a dependency's program by that name, as pnpm and uv do.
func (t target) mayRunAsProgram(d declarer) bool {
	return t.Runner.RunsPackages && t.view.Manifest(d.ManifestFile).HasPackage(t.word.Value)
}

func (t target) finding(d declarer, commit string) Finding {
	f := Finding{Kind: CommandMissing, Ref: t.d.Through(t.Command, t.word), Start: t.Start, evidence: string(d.Path)}
	f.causedBy(commit)
	subject := "The " + t.Runner.Noun + " " + t.word.Value
	f.Message = subject + " was removed from " + d.Path.Rel() + inCommit(commit) + "."
	old, _ := d.ownName(t.name())
	renamed := t.view.RenamedTarget(d.ManifestFile, old, commit)
	before, isPlain := strings.CutSuffix(f.Ref, strings.TrimPrefix(old, t.Runner.Key))
	if renamed != "" && isPlain && t.view.Manifest(d.ManifestFile).HasTarget(renamed) {
		renamed = strings.TrimPrefix(renamed, t.Runner.Key)
		f.Message = subject + " of " + d.Path.Rel() + " was renamed " + renamed + inCommit(commit) + "."
		if mentions.Runs(before+renamed, d.prefix+renamed) {
			f.Replacement = before + renamed
		}
	}
	return f
}

// foldersOf lists those that a reader would run a command from, nearest first.
func (d *Document) foldersOf(command mentions.Command) (folders []knowledge.Path) {
	for _, base := range d.bases() {
		for _, folder := range base.Join(command.Folder).Lineage() {
			if !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// nearby lists the manifests that the command may read.
func (t target) nearby() (found []declarer) {
	if len(t.Runner.Manifests) == 0 {
		return nil
	}
	names, usual := t.Runner.Manifests, ecosystem.FormatOf("/"+t.Runner.Manifests[0])
	if len(t.Files) > 0 {
		names = t.Files
	}
	for _, file := range filesIn(t.d.foldersOf(t.Command), names) {
		manifest := evidence.ManifestAt(file)
		if len(t.Files) > 0 {
			manifest.Format = usual
		}
		found = append(found, withIncludes(t.view, manifest)...)
	}
	return found
}

// checkNearby looks for the target in the folders that a reader would run the command from.
func (t target) checkNearby() []Finding {
	nearby := t.nearby()
	files := t.ownFiles()
	if slices.ContainsFunc(nearby, t.isIn) || slices.ContainsFunc(files, t.view.Exists) {
		return nil
	}
	for _, d := range nearby {
		commit, had := t.lostFrom(d)
		if !had {
			continue
		}
		others := t.otherFolders()
		if len(others) > 0 && t.IsElsewhere {
			return nil
		}
		f := t.finding(d, commit)
		gone := goneTarget{target: t, from: d, nearby: nearby, commit: commit, others: others}
		f.Doubt = cmp.Or(targetDoubts.about(gone), meantDoubts.about(lapseOf(t.view, t.d, f)))
		return []Finding{f}
	}
	f := Finding{Ref: t.d.Through(t.Command, t.word), Start: t.Start}
	return checkOwnFiles(t.view, t.d, f, "The "+t.Runner.Noun+" "+t.word.Value, files)
}

// ownFiles lists the files that declare the target just by being there, or once did.
func (t target) ownFiles() (files []knowledge.Path) {
	if t.Runner.FilesOf == nil || t.IsElsewhere {
		return nil
	}
	for _, folder := range t.d.foldersOf(t.Command) {
		var manifest *ecosystem.Manifest
		for _, name := range t.Runner.Manifests {
			manifest = cmp.Or(manifest, t.view.Manifest(evidence.ManifestAt(folder.Join(name))))
		}
		for _, glob := range t.Runner.FilesOf(t.word.Value, manifest) {
			files = append(files, t.view.EverMatching(folder.Join(glob).Rel())...)
		}
	}
	return files
}

// checkOwnFiles completes the finding for a command, none of whose files is there now, with the one that went last.
func checkOwnFiles(view *evidence.View, d *Document, f Finding, subject string, files []knowledge.Path) []Finding {
	var gone []evidence.Known
	for _, file := range files {
		if known, ok := view.Lookup(file); ok && view.MayHaveGoneWithin(known) && view.IsGone(known) {
			gone = append(gone, known)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	last := slices.MinFunc(gone, evidence.LastToGoFirst)
	f.Kind, f.evidence = CommandMissing, string(last.Path)
	f.causedBy(view.RemovedIn(last))
	f.Message = subject + " went with " + last.Path.Rel() + inCommit(f.RemovedIn) + "."
	f.Doubt = meantDoubts.about(lapseOf(view, d, f))
	return []Finding{f}
}

// otherFolders lists those in which one of the runner's manifests has the target.
func (t target) otherFolders() (folders []knowledge.Path) {
	for _, file := range t.view.Manifests(slices.Concat(t.Runner.Manifests, t.Runner.Kin)...) {
		if !isInSample(file.Path.Dir()) && t.view.ManifestIfValid(file).HasTarget(t.name()) {
			folders = append(folders, file.Path.Dir())
		}
	}
	return folders
}

type goneTarget struct {
	target
	from   declarer
	nearby []declarer
	commit string
	others []knowledge.Path
}

var targetDoubts = doubts[goneTarget]{
	{IsElsewhere, func(g goneTarget) bool { return g.IsElsewhere }},
	{MayStillRun, func(g goneTarget) bool { return g.mayRunAsProgram(g.from) || g.mayComeFromAnInclude() }},
	{IsElsewhere, goneTarget.mayBeAnotherPackages},
}

// mayComeFromAnInclude reports whether the manifest takes targets from a place that cannot be read, which may have this one.
func (g goneTarget) mayComeFromAnInclude() bool {
	return slices.ContainsFunc(g.nearby, func(d declarer) bool {
		manifest := g.view.Manifest(d.ManifestFile)
		if manifest == nil || d.root != g.from.root {
			return false
		}
		namespace, _, isInOne := strings.Cut(g.name(), ":")
		isUnread := func(include ecosystem.Include) bool {
			return !slices.ContainsFunc(d.placesOf(g.view, include), g.view.Exists)
		}
		isOpen := manifest.Open || slices.ContainsFunc(manifest.Includes, isUnread)
		mayHaveIt := len(g.others) > 0 || (isInOne && manifest.HasTarget(namespace))
		return manifest.ComputesIncludes || (isOpen && (mayHaveIt || g.isLater()))
	})
}

// mayBeAnotherPackages reports whether the text may mean a package that has the target. It does not if it said so while this one had it.
func (g goneTarget) mayBeAnotherPackages() bool {
	if len(g.others) == 0 {
		return false
	}
	isNamed := func(folder knowledge.Path) bool {
		return folder != knowledge.Root && (g.d.comesAfter(g.Start, folder.Rel()+"/") || g.d.hasTakenUp(g.view, folder, g.commit))
	}
	return !g.d.hasFile() || g.isLater() || g.d.NamesAFolder(g.Start) || slices.ContainsFunc(g.others, isNamed)
}

// isLater reports whether the text did not yet have the command while the manifest had its target.
func (g goneTarget) isLater() bool {
	return g.d.hasFile() && !g.view.HadTextBefore(g.d.source.Path, g.commit, g.d.Through(g.Command, g.word))
}
