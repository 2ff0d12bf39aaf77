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

// checkManager weighs a command of a package manager that the nearest project may have left for another.
func checkManager(view *evidence.View, d *Document, command mentions.Command) []Finding {
	own, rivals := ecosystem.ManagerOf(command.Program)
	if own.Program == "" || command.Manages.Value == "" {
		return nil
	}
	for _, folder := range d.foldersOf(command) {
		p := project{view, folder}
		if p.uses(own) {
			return nil
		}
		at := slices.IndexFunc(rivals, p.uses)
		if at < 0 {
			continue
		}
		commit, hasLeft := p.leftFor(own, rivals[at])
		if !hasLeft {
			return nil
		}
		f := Finding{Kind: CommandMissing, Ref: d.Through(command, command.Manages), Start: command.Start, evidence: rivals[at].Program}
		f.causedBy(commit)
		subject := cmp.Or(folder.Rel(), "The project")
		f.Message = subject + " switched from " + own.Program + " to " + rivals[at].Program + inCommit(commit) + "."
		l := lapseOf(view, d, f)
		f.Doubt = cmp.Or(managerDoubts.about(leftManager{l, own, rivals[at]}), meantDoubts.about(l))
		return []Finding{f}
	}
	return nil
}

// project is a folder that may have a package manager.
type project struct {
	view   *evidence.View
	folder knowledge.Path
}

func (p project) manifest(m ecosystem.Manager) evidence.ManifestFile {
	return evidence.ManifestAt(p.folder.Join(m.Manifest))
}

// named returns the manager that the project's manifest names, which outweighs any lock file.
func (p project) named(m ecosystem.Manager) string {
	if m.Manifest == "" {
		return ""
	}
	if manifest := p.view.ManifestIfValid(p.manifest(m)); manifest != nil {
		return manifest.Manager
	}
	return ""
}

func (p project) locks(m ecosystem.Manager) []knowledge.Path {
	return filesIn([]knowledge.Path{p.folder}, m.Locks)
}

func (p project) uses(m ecosystem.Manager) bool {
	if named := p.named(m); named != "" {
		return named == m.Program
	}
	return slices.ContainsFunc(p.locks(m), p.view.Exists)
}

// leftFor returns the commit at which the project gave up one manager for another. A lock file that came after the other's was a stray.
func (p project) leftFor(old, rival ecosystem.Manager) (commit string, hasLeft bool) {
	for _, lock := range p.locks(old) {
		known, wasThere := p.view.Lookup(lock)
		if !wasThere || !p.view.MayHaveGoneWithin(known) || !p.view.IsGone(known) {
			continue
		}
		if !slices.ContainsFunc(p.locks(rival), func(other knowledge.Path) bool { return p.view.WasThereFirst(other, lock) }) {
			return p.view.RemovedIn(known), true
		}
	}
	if old.Manifest == "" {
		return "", false
	}
	namesIt := func(m *ecosystem.Manifest) bool { return m.Manager == old.Program }
	return p.view.LostIn(p.manifest(old), `"`+old.Program+"@", "manager "+old.Program, namesIt)
}

type leftManager struct {
	lapse
	old, rival ecosystem.Manager
}

var managerDoubts = doubts[leftManager]{
	// A text that came later means the command as it is: for the project's users, or as one way among others.
	{WrittenLater, leftManager.isLater},
	{SaidWithNewName, func(m leftManager) bool { return strings.Contains(m.d.LineAt(m.Start), m.rival.Program+" ") }},
	{IsElsewhere, func(m leftManager) bool {
		isOwn := func(lock evidence.ManifestFile) bool { return !isInSample(lock.Path.Dir()) }
		return m.d.NamesAFolder(m.Start) && slices.ContainsFunc(m.view.Manifests(m.old.Locks...), isOwn)
	}},
}
