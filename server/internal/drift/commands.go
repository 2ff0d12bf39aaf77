package drift

import (
	"slices"

	"freshet/server/internal/drift/claims"
	"freshet/server/internal/evidence"
	"freshet/server/internal/knowledge"
)

// CommandMissing is a script, make target or just recipe that its manifest had, and has no more.
const CommandMissing FindingKind = "command_missing"

var commandChecker = Checker{Kinds: []FindingKind{CommandMissing}, Cost: ReadsHistory, Check: checkCommands}

func checkCommands(p *Pass) {
	for _, d := range p.Documents {
		for _, command := range d.Commands {
			p.Judge(d, func() []Finding { return checkCommand(p.View, d, command) })
		}
	}
}

// manifestsOf names the files that declare a program's targets, and the files that those may include.
func manifestsOf(program string) (own, included []string) {
	switch program {
	case "make":
		return evidence.MakeFiles, []string{"*.mk", "*.just"}
	case "just":
		return evidence.JustFiles, []string{"*.mk", "*.just"}
	}
	return evidence.PackageFiles, nil
}

func checkCommand(view *evidence.View, d *Document, command claims.Command) []Finding {
	declares := func(m *evidence.Manifest) bool { return m != nil && m.Targets[command.Target] }
	own, included := manifestsOf(command.Program)
	var folders []knowledge.Path
	for _, base := range d.bases() {
		folders = append(folders, base.Join(command.Folder).Lineage()...)
	}
	nearby := filesIn(folders, own)
	if slices.ContainsFunc(nearby, func(file knowledge.Path) bool { return declares(view.Manifest(file)) }) {
		return nil
	}
	livesOn := slices.ContainsFunc(view.Manifests(slices.Concat(own, included)...), func(file knowledge.Path) bool {
		return !isInSample(file.Dir()) && declares(view.Manifest(file))
	})
	if livesOn && command.IsElsewhere {
		return nil
	}
	for _, file := range nearby {
		now := view.Manifest(file)
		if _, wasTracked := view.Lookup(file); !wasTracked || (now == nil && view.Exists(file)) {
			continue
		}
		commit, had := view.LostIn(file, "target "+command.Target, declares)
		if !had {
			continue
		}
		// pnpm, yarn and bun also run a dependency's program by its name, and a rule may come from an include.
		mayStillRun := now != nil && ((now.Versions[command.Target] != "" && command.Program != "npm") || (now.Open && livesOn))
		// If another package has it, the text may mean that one, unless it said so while this one had it too.
		isProved := !mayStillRun &&
			(!livesOn || (d.hasFile() && view.HadTextBefore(d.source.Path, commit, command.Written) && !d.NamesAFolder(command.Start)))
		f := Finding{
			Kind: CommandMissing, Confidence: sureIf(isProved && d.meansCommand(command)), Ref: command.Written, Start: command.Start,
			Message:  "The target " + command.Target + " was removed from " + file.Rel() + inCommit(commit) + ".",
			evidence: string(file),
		}
		f.causedBy(commit)
		return []Finding{f}
	}
	return nil
}

// meansCommand reports whether the text offers a command as one to run in this repository.
func (d *Document) meansCommand(command claims.Command) bool {
	words := d.WordingAround(command.Start, command.Start+len(command.Written))
	return !words.SaysItIsGone() && !words.IsAboutTheReadersProject() && !d.isForOtherProjects() && !command.IsElsewhere
}
