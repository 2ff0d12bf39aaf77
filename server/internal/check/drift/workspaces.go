package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/ecosystem"
)

// workspaceChecker reports a command that picks a package by a name which none has now. It is one more CommandMissing.
var workspaceChecker = Checker{Cost: ReadsHistory, Check: checkWorkspaces}

func checkWorkspaces(p *Pass) {
	for _, d := range p.Documents {
		for _, command := range d.Commands {
			for _, selector := range command.Packages {
				if !p.isSpokenOf(d, selector.Start, selector.End) {
					p.JudgeAt(d, selector.Start, func() []Finding { return checkSelector(p.View, d, command, selector) })
				}
			}
		}
	}
}

// nameIn drops the marks with which a selector asks for a package's dependencies or dependants too.
func nameIn(selector string) string { return strings.ToLower(strings.Trim(selector, ".^")) }

func isPickedBy(selector string, m *ecosystem.Manifest) bool {
	return m != nil && (m.Name == nameIn(selector) || strings.HasSuffix(m.Name, "/"+nameIn(selector)))
}

// packagesPickedBy returns the manifests of the packages that a selector picks: by name, name without scope, or folder.
func packagesPickedBy(view *evidence.View, runner *ecosystem.Runner, selector string) []evidence.ManifestFile {
	return slices.DeleteFunc(view.Manifests(runner.PackageFiles...), func(file evidence.ManifestFile) bool {
		manifest := view.ManifestIfValid(file)
		return manifest == nil || (!isPickedBy(selector, manifest) && knowledge.Root.Join(selector) != file.Path.Dir())
	})
}

func checkSelector(view *evidence.View, d *Document, command mentions.Command, selector ecosystem.Word) []Finding {
	name := nameIn(selector.Value)
	isCalledSo := func(m *ecosystem.Manifest) bool { return isPickedBy(name, m) }
	if name == "" || len(packagesPickedBy(view, command.Runner, selector.Value)) > 0 {
		return nil
	}
	for _, full := range append([]string{name}, view.PackagesEndingIn("/"+name)...) {
		gone, isGone := view.DroppedPackage(full)
		if !isGone {
			continue
		}
		// The package's own manifest may not be the last that named it, when one commit changed them all.
		for _, file := range view.ManifestsChangedBy(gone.Commit, command.Runner.PackageFiles) {
			before, after := view.Around(file, gone.Commit)
			if !isCalledSo(before) || isCalledSo(after) {
				continue
			}
			f := Finding{Kind: CommandMissing, Ref: d.Text.Text[selector.Start:selector.End], Start: selector.Start, evidence: full}
			f.causedBy(gone.Commit)
			f.Message = "The package " + full + " was removed" + inCommit(gone.Commit) + "."
			if now := view.ManifestIfValid(file); now != nil && after != nil && now.Name == after.Name && now.Name != "" {
				f.Message = "The package " + full + " was renamed " + now.Name + inCommit(gone.Commit) + "."
				f.Replacement = strings.Replace(f.Ref, name, now.Name, 1)
			}
			if f.Replacement == f.Ref || !mentions.IsPlainWord(f.Replacement) {
				f.Replacement = ""
			}
			f.Doubt = meantDoubts.about(lapseOf(view, d, f))
			return []Finding{f}
		}
	}
	return nil
}
