package instructions

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

var generatedMark = lazy.Regexp(`(?im)^\W*(?:(?:this|the) (?:file|document) (?:is|was|has been) )?` +
	`(?:(?:auto(?:matically)?[- ]?|@)generated\b|generated (?:by|from|with|file)\b|` +
	`do not (?:edit|modify)(?: this file| directly| by hand|\W*$))`)

// IsGenerated reports whether the file opens by saying that a tool writes it, which would write over any addition.
func (file File) IsGenerated() bool {
	const mostLines = 5
	_, bodyStart := markdown.FrontMatter(file.Text)
	end := bodyStart
	for range mostLines {
		end = markdown.LineEnd(file.Text, end)
	}
	return generatedMark().MatchString(file.Text[:end])
}

// NeedsOwnFile reports whether only a file of its own can say when a text applies.
func NeedsOwnFile(fields knowledge.Fields) bool {
	return fields.Kind == knowledge.Skill || len(fields.Globs) > 0
}

// Governing returns those of some files that could take a new section for a path: the nearest first, then the most widely read.
func Governing(files []File, path knowledge.Path) []File {
	files = slices.DeleteFunc(slices.Clone(files), func(file File) bool { return file.IsOneSection() || !file.Scope.Covers(path) })
	rank := func(file File) int {
		if at := slices.IndexFunc(table, func(r row) bool { return r.format == file.Format }); at >= 0 {
			return at
		}
		return len(table)
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Or(b.Scope.Depth()-a.Scope.Depth(), rank(a)-rank(b)) })
	return files
}

// OwnFile names a new rule file or SKILL.md, in the folder that most of some files of that sort are in. attempt counts from 1.
func OwnFile(files []File, fields knowledge.Fields, attempt int) knowledge.Path {
	name := slug(fields.Title)
	if attempt > 1 {
		name += "-" + strconv.Itoa(attempt)
	}
	format, folder := usualFolder(files, fields.Kind == knowledge.Skill)
	if format.format != Skill {
		return knowledge.Root.Join(folder, name+format.endings[0])
	}
	// A skill has no globs to stand for its path, unless it asks for them.
	place := fields.NodePath
	if path.Ext(strings.TrimPrefix(place.Base(), ".")) != "" {
		place = place.Dir()
	}
	return place.Join(folder, name, "SKILL.md")
}

// usualFolder returns the tool's folder that has most of the skills, or of the rule files. With none, the other files say whose it is.
func usualFolder(files []File, forSkill bool) (usual row, usualFolder string) {
	most := 0
	for _, r := range table {
		for _, folder := range r.folders {
			count := 0
			for _, file := range files {
				if slices.ContainsFunc(file.Names, func(name Source) bool { return name.Path.Contains("/" + folder + "/") }) {
					count++
				}
			}
			if count > most && r.header != nil && (r.format == Skill) == forSkill {
				usual, usualFolder, most = r, folder, count
			}
		}
	}
	has := func(formats ...Format) bool {
		return slices.ContainsFunc(files, func(file File) bool {
			return slices.ContainsFunc(file.Names, func(name Source) bool { return slices.Contains(formats, name.Format) })
		})
	}
	usesClaude := has(Claude, ClaudeRule, ClaudeCommand, ClaudeAgent)
	switch {
	case most > 0:
		return usual, usualFolder
	case forSkill && usesClaude:
		return Skill.row(), ".claude/skills"
	case forSkill:
		return Skill.row(), ".agents/skills"
	case !usesClaude && has(CursorRules):
		usual = CursorRule.row()
	case !usesClaude && has(Copilot):
		usual = CopilotRule.row()
	default:
		usual = ClaudeRule.row()
	}
	return usual, usual.folders[0]
}

// slug makes a title the name of a file or a skill: words in lower case, with hyphens between.
func slug(title string) string {
	const mostChars = 60
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(words, "-"))
	return cmp.Or(strings.TrimRight(string(name[:min(len(name), mostChars)]), "-"), "untitled")
}

// WouldRead reports whether a file, which need not exist, would be found and read as instructions for its name.
func (f *Finder) WouldRead(file knowledge.Path) bool {
	_, isRecognized := Recognize(file)
	return isRecognized && !f.Config.Excludes(file) && !slices.ContainsFunc(strings.Split(strings.ToLower(file.Rel()), "/"), isClutter)
}

// generatorFolders hold the rules from which rulesync and Ruler write each assistant's files.
var generatorFolders = []string{"/.rulesync/", "/.ruler/"}

// IsGeneratorsSource reports whether a tool writes instruction files from a document. No assistant reads it where it is.
func IsGeneratorsSource(file knowledge.Path) bool {
	return strings.HasSuffix(string(file), ".md") && slices.ContainsFunc(generatorFolders, file.Contains)
}

// Unread returns the source of a document that is meant for assistants, and that none of them reads: a generator's, or a misnamed rule.
func Unread(file knowledge.Path) (Source, bool) {
	if !IsGeneratorsSource(file) && !isMisnamedCursorRule(file) {
		return Source{}, false
	}
	folder, _, _ := strings.Cut(string(file), "/.")
	return Source{Path: file, Format: Markdown, Scope: knowledge.Root.Join(folder)}, true
}
