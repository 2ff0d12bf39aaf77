package drift

import (
	"encoding/json"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// doubtIfInstalled doubts what a skill from elsewhere says of anything but its own files. It was written for any repository.
func doubtIfInstalled(view *evidence.View, d *Document, findings []Finding) {
	if d.source.Format != instructions.Skill || len(findings) == 0 {
		return
	}
	folders := d.source.Path.Dir().Lineage()
	at := slices.IndexFunc(folders, func(folder knowledge.Path) bool { return view.Exists(folder.Join("SKILL.md")) })
	if at < 0 || !isInstalled(view, folders[at], d.scope) {
		return
	}
	for i, f := range findings {
		isOwn := f.Kind == AnchorMissing || f.Kind == FrontMatterIgnored || f.Kind == ScopeEmpty || folders[at].Covers(f.OldPath)
		if f.Doubt == "" && !isOwn {
			findings[i].Doubt, findings[i].Confidence = IsInstalled, Possible
		}
	}
}

// isInstalled reports whether a skill is in the lock file of an installer, or has the licence that a published one has.
func isInstalled(view *evidence.View, skill, project knowledge.Path) bool {
	if skill == project {
		return false // the repository is the skill
	}
	var lock struct {
		Skills map[string]struct{ SourceType string }
	}
	_ = json.Unmarshal([]byte(view.CurrentText(project.Join("skills-lock.json"))), &lock) // no lock, no skills in it
	if locked, isLocked := lock.Skills[skill.Base()]; isLocked {
		return locked.SourceType != "local"
	}
	keys, _ := markdown.ParseKeys(view.CurrentText(skill.Join("SKILL.md")))
	return keys.Get("license").Name != "" || view.Exists(skill.Join("LICENSE.txt")) || view.Exists(skill.Join("LICENSE"))
}
