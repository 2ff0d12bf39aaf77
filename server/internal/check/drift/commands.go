package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// CommandMissing is a script, make target, just recipe or task that its manifest had, and has no more.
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
	case "task":
		return evidence.TaskFiles, nil
	case "just":
		return evidence.JustFiles, []string{"*.mk", "*.just"}
	}
	return evidence.PackageFiles, nil
}

func checkCommand(view *evidence.View, d *Document, command mentions.Command) []Finding {
	picked := pickedPackages(view, command)
	if len(picked) == 0 {
		return checkNearby(view, d, command)
	}
	declares := declaring(command)
	if slices.ContainsFunc(picked, func(file knowledge.Path) bool { return declares(view.Manifest(file)) }) {
		return nil
	}
	nearby := checkNearby(view, d, command)
	for _, file := range picked[:min(len(picked), maxManifestsTraced)] {
		commit, had := view.LostIn(file, "target "+command.Target, declares)
		if !had {
			continue
		}
		command.IsElsewhere = false
		f := commandFinding(command, file, commit, !runsAsProgram(command, view.Manifest(file)) && d.meansCommand(command))
		// Where the nearest manifest lost it too, the finding has always had that one in its id.
		if len(nearby) > 0 {
			f.evidence = nearby[0].evidence
		}
		return []Finding{f}
	}
	return nearby
}

func declaring(command mentions.Command) func(*evidence.Manifest) bool {
	return func(m *evidence.Manifest) bool { return m.HasTarget(command.Target) }
}

// pickedPackages returns the manifests of the workspaces that a command picks, by name, name without scope, or folder.
func pickedPackages(view *evidence.View, command mentions.Command) (picked []knowledge.Path) {
	if len(command.Packages) == 0 {
		return nil
	}
	for _, file := range view.Manifests(evidence.PackageFiles...) {
		manifest := view.ManifestIfValid(file)
		isPicked := func(selector string) bool {
			name := strings.ToLower(strings.Trim(selector, ".^"))
			return manifest.Name == name || strings.HasSuffix(manifest.Name, "/"+name) || knowledge.Root.Join(selector) == file.Dir()
		}
		if manifest != nil && slices.ContainsFunc(command.Packages, isPicked) {
			picked = append(picked, file)
		}
	}
	return picked
}

// runsAsProgram reports whether a command may run a dependency's program by its name, as pnpm, yarn and bun do.
func runsAsProgram(command mentions.Command, m *evidence.Manifest) bool {
	return m != nil && m.Versions[command.Target] != "" && command.Program != "npm"
}

func commandFinding(command mentions.Command, file knowledge.Path, commit string, isSure bool) Finding {
	f := Finding{
		Kind: CommandMissing, Confidence: sureIf(isSure), Ref: command.Written, Start: command.Start,
		Message:  "The target " + command.Target + " was removed from " + file.Rel() + inCommit(commit) + ".",
		evidence: string(file),
	}
	f.causedBy(commit)
	return f
}

// checkNearby looks for a command's target in the folders that a reader would run it from.
func checkNearby(view *evidence.View, d *Document, command mentions.Command) []Finding {
	declares := declaring(command)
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
		// A Taskfile that includes others, one of which has the task, has only been divided.
		if command.Program == "task" && now != nil && now.Open && livesOn {
			return nil
		}
		commit, had := view.LostIn(file, "target "+command.Target, declares)
		if !had {
			continue
		}
		// A rule may also come from an include.
		isIncluded := func(namespace string) bool { return strings.HasPrefix(command.Target, namespace) }
		mayStillRun := now != nil && (runsAsProgram(command, now) || (now.Open && livesOn) ||
			slices.ContainsFunc(now.Namespaces, isIncluded))
		// If another package has it, the text may mean that one, unless it said so while this one had it too.
		isProved := !mayStillRun &&
			(!livesOn || (d.hasFile() && view.HadTextBefore(d.source.Path, commit, command.Written) && !d.NamesAFolder(command.Start)))
		return []Finding{commandFinding(command, file, commit, isProved && d.meansCommand(command))}
	}
	return nil
}

// meansCommand reports whether the text offers a command as one to run in this repository.
func (d *Document) meansCommand(command mentions.Command) bool {
	words := d.WordingAround(command.Start, command.Start+len(command.Written))
	return !words.SaysItIsGone() && !words.IsAboutTheReadersProject() && !d.isForOtherProjects() && !command.IsElsewhere
}
