package drift

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// doubtWhole adds the doubts that come from what sort of text a document is, to those of its findings that are sure so far.
func doubtWhole(view *evidence.View, d *Document, findings []Finding) {
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Doubt == "" }) || d.source.Format == "" {
		return
	}
	isAbandoned := d.source.IsLinked && d.isForPeople() && view.IsAbandoned(d.source.Path)
	ofAll := cmp.Or(doubtIf(d.isARecord(), InRecord), doubtIf(isAbandoned, IsAbandoned))
	skill := installedSkillOf(view, d)
	for i, f := range findings {
		// A skill from elsewhere was written for any repository, but for what it says of its own files.
		isOwn := f.Kind == AnchorMissing || f.Kind == FrontMatterIgnored || f.Kind == ScopeEmpty || skill.Covers(f.OldPath)
		if doubt := cmp.Or(f.Doubt, ofAll, doubtIf(skill != "" && !isOwn, IsInstalled)); doubt != "" {
			findings[i].Doubt, findings[i].Confidence = doubt, Possible
		}
	}
}

// isARecord reports whether a whole file tells how things were, or were meant to become.
func (d *Document) isARecord() bool {
	// An assistant keeps the notes of each piece of work among its memories.
	isWorkNote := d.source.Format == instructions.Serena && recordName().MatchString(d.source.Path.Base())
	return d.Subject.IsFile() && (isWorkNote || archiveName().MatchString(d.source.Path.Dir().Rel()) || (d.isForPeople() && d.IsALog()))
}

// archiveName is a folder of instructions that have been put away. Outside the folders of documents and tools, most such names may be
// those of a part of the program.
var archiveName = lazy.Regexp(`(?i)(?:^|/)[._]?archived(?:$|[/_-])|(?:^|/)(?:docs|\.\w+)/(?:.*/)?` +
	`(?:[._]|(?:skills|rules|commands|agents|prompts)[._-])?(?:archives?|deprecated|retired|obsolete|disabled|old|backups?)(?:$|/)`)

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
