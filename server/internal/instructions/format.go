// Package instructions finds the files that assistants read, such as AGENTS.md, and cuts them into sections.
package instructions

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"freshet/server/internal/knowledge"
)

// Format names a family of instruction files.
type Format string

// The formats that other code has reason to name.
const (
	Agents      Format = "agents"
	Claude      Format = "claude"
	ClaudeRule  Format = "claude-rule"
	CursorRules Format = "cursorrules"
	CursorRule  Format = "cursor-rule"
	Copilot     Format = "copilot"
	CopilotRule Format = "copilot-rule"
	Skill       Format = "skill"
	Serena      Format = "serena"
	// Markdown is any other file, named by the user or by an @ import.
	Markdown Format = "markdown"
)

// row is all that is known of one format. Recognition, discovery and the editor's file patterns follow from it.
type row struct {
	format Format
	// files are its names, each from the folder that it governs.
	files []string
	// folders hold it at any depth, under a name with one of the endings. They too are in the folder that it governs.
	folders, endings []string
	// pattern replaces the one that those would give. What precedes its match is the folder that the file governs.
	pattern string
	// globsKey is the front-matter key that has its globs.
	globsKey string
	// importHops is how deep its assistant follows @ imports.
	importHops int
	// describe reads the front matter of a format whose file is one entry. It is nil for those with an entry a section.
	describe func(frontMatter) knowledge.Fields
}

const claudeHops, geminiHops = 4, 5

// The first row that matches a path decides its format.
var table = []row{
	{
		format: Skill, files: []string{"SKILL.md"}, endings: []string{"SKILL.md"}, globsKey: "paths", describe: describeSkill,
		folders: []string{".claude/skills", ".cursor/skills", ".agents/skills", ".codex/skills", ".gemini/skills"},
		pattern: `(/\.[\w-]+)?/skills/.*SKILL\.md$|/[^/]+/SKILL\.md$|/SKILL\.md$`,
	},
	{format: ClaudeRule, folders: []string{".claude/rules"}, endings: []string{".md"}, globsKey: "paths", describe: describeClaudeRule},
	{format: CursorRule, folders: []string{".cursor/rules"}, endings: []string{".mdc"}, globsKey: "globs", describe: describeCursorRule},
	{
		format: CopilotRule, folders: []string{".github/instructions"}, endings: []string{".instructions.md"},
		globsKey: "applyTo", describe: describeCopilotRule,
	},
	{
		format: "windsurf-rule", folders: []string{".windsurf/rules", ".devin/rules"}, endings: []string{".md"},
		globsKey: "globs", describe: describeWindsurfRule,
	},
	{
		format: "cline-rule", folders: []string{".clinerules"}, endings: []string{".md", ".txt"},
		globsKey: "paths", describe: describeClineRule,
	},
	{format: Serena, folders: []string{".serena/memories"}, endings: []string{".md"}, describe: describeSerenaMemory},
	{format: Agents, files: []string{"AGENTS.md", "AGENTS.override.md"}, importHops: claudeHops},
	{format: Claude, files: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/CLAUDE.local.md"}, importHops: claudeHops},
	{format: "gemini", files: []string{"GEMINI.md", ".gemini/GEMINI.md"}, importHops: geminiHops},
	{format: Copilot, files: []string{".github/copilot-instructions.md"}},
	{format: CursorRules, files: []string{".cursorrules"}},
	{format: "windsurf", files: []string{".windsurfrules"}},
	{format: "cline", files: []string{".clinerules"}},
}

func (f Format) row() row {
	if i := slices.IndexFunc(table, func(r row) bool { return r.format == f }); i >= 0 {
		return table[i]
	}
	return row{format: Markdown, importHops: claudeHops}
}

// GlobsKey names the front-matter key in which the format keeps its globs, or is "" if it has none.
func (f Format) GlobsKey() string { return f.row().globsKey }

// patterns has each row's pattern, which matches the end of a path.
var patterns = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	for _, r := range table {
		pattern := "/" + anyOf(r.files) + "$"
		if len(r.folders) > 0 {
			pattern = "/" + anyOf(r.folders) + "/.+" + anyOf(r.endings) + "$"
		}
		compiled = append(compiled, regexp.MustCompile(cmp.Or(r.pattern, pattern)))
	}
	return compiled
})

func anyOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

// mayMatch turns away, without a pattern, most of the files of a repository.
func (r row) mayMatch(file knowledge.Path) bool {
	endsIt := func(ending string) bool { return strings.HasSuffix(string(file), ending) }
	return slices.ContainsFunc(r.files, endsIt) || (slices.ContainsFunc(r.endings, endsIt) && file.Contains("/."))
}

// Source is an instruction file, and how to read it.
type Source struct {
	// Path has its links resolved.
	Path   knowledge.Path
	Format Format
	// Scope is the folder that the file governs.
	Scope knowledge.Path
}

// Recognize reports whether a path is that of an instruction file. Any other file is read as Markdown that governs its own folder.
func Recognize(file knowledge.Path) (Source, bool) {
	for i, r := range table {
		if !r.mayMatch(file) {
			continue
		}
		if match := patterns()[i].FindStringIndex(string(file)); match != nil {
			return Source{Path: file, Format: r.format, Scope: knowledge.Root.Join(string(file[:match[0]]))}, true
		}
	}
	return Source{Path: file, Format: Markdown, Scope: file.Dir()}, false
}

// SourceOf is Recognize for a file that is to be read whatever it is called.
func SourceOf(file knowledge.Path) Source {
	source, _ := Recognize(file)
	return source
}

// Globs returns patterns for an editor, which between them match every instruction file.
func Globs() (globs []string) {
	for _, r := range table {
		for _, file := range r.files {
			globs = append(globs, "**/"+path.Base(file))
		}
		for _, folder := range r.folders {
			for _, ending := range r.endings {
				globs = append(globs, "**/"+folder+"/**/*"+ending)
			}
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}
