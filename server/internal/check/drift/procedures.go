package drift

import (
	"encoding/json"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// doubtProcedure says why a skill or a command may have been written for no project in particular, and which folder is its own.
func doubtProcedure(view *evidence.View, d *Document, findings []Finding) (knowledge.Path, Doubt) {
	if skill := installedSkillOf(view, d); skill != "" {
		return skill, IsInstalled
	}
	isOfAPath := func(f Finding) bool { return f.OldPath != "" && strings.Contains(strings.Trim(f.Ref, "/"), "/") }
	return d.folder(), doubtIf(!slices.ContainsFunc(findings, isOfAPath) && d.isAGeneralProcedure(view), IsGeneral)
}

// isAGeneralProcedure reports whether a long skill or command never names a path that the repository has had, outside its own folder.
func (d *Document) isAGeneralProcedure(view *evidence.View) bool {
	const leastLines = 40
	if !d.source.Format.IsProcedure() || !d.Subject.IsFile() || strings.Count(d.Subject.Text, "\n") < leastLines {
		return false
	}
	isOwn := func(m mentions.Mention) bool { return view.Exists(d.folder().Join(m.Path)) }
	known, _ := d.countKnown(view, slices.DeleteFunc(slices.Clone(d.Paths), isOwn))
	return known == 0
}

// installedSkillOf returns the folder of the skill that a document is part of, if that came from elsewhere.
func installedSkillOf(view *evidence.View, d *Document) knowledge.Path {
	if d.source.Format != instructions.Skill {
		return ""
	}
	folders := d.source.Path.Dir().Lineage()
	at := slices.IndexFunc(folders, func(folder knowledge.Path) bool { return view.Exists(folder.Join("SKILL.md")) })
	if at < 0 || !isInstalled(view, folders[at], d.scope) {
		return ""
	}
	return folders[at]
}

// isInstalled reports whether a skill is in the lock file of an installer, or has the licence that a published one has.
func isInstalled(view *evidence.View, skill, project knowledge.Path) bool {
	if skill == project {
		return false // the repository is the skill
	}
	if strings.Contains(view.CurrentText(project.Join("prpm.lock")), `"`+skill.Rel()+"/") {
		return true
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
