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
	KiroRule    Format = "kiro-rule"
	Serena      Format = "serena"

	ClaudeCommand Format = "claude-command"
	ClaudeAgent   Format = "claude-agent"
	CopilotAgent  Format = "copilot-agent"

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
	// except are subfolders of those that hold something else.
	except []string
	// pattern replaces the one that those would give. What precedes its match is the folder that the file governs.
	pattern string
	// globsKey is the front-matter key that has its globs.
	globsKey string
	globs    dialect
	// header writes the front matter of a new file. It is nil for a format in which Freshet makes no rule or skill of its own accord.
	header func(knowledge.Fields) []key
	// importHops is how deep its assistant follows @ imports.
	importHops int
	// describe reads the front matter of a format whose file is one entry. It is nil for those with an entry a section.
	describe func(frontMatter) knowledge.Fields
	// cutsPlainFiles is set if a file with no front matter has an entry for each section all the same.
	cutsPlainFiles bool
	// isCommand is set for a procedure that people call by its file's name.
	isCommand bool
}

var markdownFiles = []string{".md"}

// commands is the row of a folder of commands, prompts, agents or workflows. Each is a skill on request.
func commands(format Format, folder, ending string) row {
	return row{format: format, folders: []string{folder}, endings: []string{ending}, describe: describeSkill, isCommand: true}
}

const claudeHops, geminiHops = 4, 5

// The first row that matches a path decides its format.
var table = []row{
	{
		format: Skill, files: []string{"SKILL.md"}, endings: []string{"SKILL.md"},
		globsKey: "paths", describe: describeSkill, header: skillHeader,
		folders: []string{".claude/skills", ".cursor/skills", ".agents/skills", ".codex/skills", ".gemini/skills"},
		pattern: `(/\.[\w-]+)?/skills/.*SKILL\.md$|/[^/]+/SKILL\.md$|/SKILL\.md$`,
	},
	{
		format: ClaudeRule, folders: []string{".claude/rules"}, endings: markdownFiles,
		globsKey: "paths", globs: claudeGlobs, describe: describeClaudeRule, header: claudeHeader,
	},
	{
		format: CursorRule, folders: []string{".cursor/rules"}, endings: []string{".mdc"},
		globsKey: "globs", describe: describeCursorRule, header: cursorHeader,
	},
	{
		format: CopilotRule, folders: []string{".github/instructions"}, endings: []string{".instructions.md"},
		globsKey: "applyTo", globs: vsCodeGlobs, describe: describeCopilotRule, header: copilotHeader,
	},
	{
		format: "windsurf-rule", folders: []string{".windsurf/rules", ".devin/rules"}, endings: markdownFiles,
		globsKey: "globs", describe: describeWindsurfRule, header: windsurfHeader,
	},
	commands("cline-workflow", ".clinerules/workflows", ".md"),
	{
		format: "cline-rule", folders: []string{".clinerules"}, endings: []string{".md", ".txt"},
		except:   []string{"workflows", "hooks", "skills"},
		globsKey: "paths", describe: describeClineRule, header: clineHeader,
	},
	{format: Serena, folders: []string{".serena/memories"}, endings: markdownFiles, describe: describeSerenaMemory},
	{format: Agents, files: []string{"AGENTS.md", "AGENTS.override.md", ".junie/AGENTS.md"}, importHops: claudeHops},
	{
		format: Claude, files: []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/CLAUDE.local.md"},
		importHops: claudeHops,
	},
	{format: "gemini", files: []string{"GEMINI.md", ".gemini/GEMINI.md"}, importHops: geminiHops},
	{format: Copilot, files: []string{".github/copilot-instructions.md"}},
	{format: CursorRules, files: []string{".cursorrules"}},
	{format: "windsurf", files: []string{".windsurfrules"}},
	{format: "cline", files: []string{".clinerules"}},
	{format: "junie", files: []string{".junie/guidelines.md"}},
	{
		format: KiroRule, folders: []string{".kiro/steering"}, endings: markdownFiles,
		globsKey: "fileMatchPattern", describe: describeKiroRule, header: kiroHeader, cutsPlainFiles: true,
	},
	{
		format: "roo-rule", folders: []string{".roo/rules"}, endings: []string{".md", ".txt"},
		describe: describeAlwaysOnRule, cutsPlainFiles: true,
	},
	// These hold in one of Roo's modes, and Freshet is not told which is on.
	{format: "roo-mode-rule", folders: []string{".roo/rules-*"}, endings: []string{".md", ".txt"}, describe: describeOnRequestRule},
	{
		format: "amazonq-rule", folders: []string{".amazonq/rules"}, endings: markdownFiles,
		describe: describeAlwaysOnRule, cutsPlainFiles: true,
	},
	{
		format: "continue-rule", folders: []string{".continue/rules"}, endings: markdownFiles,
		globsKey: "globs", globs: continueGlobs, describe: describeContinueRule, header: continueHeader, cutsPlainFiles: true,
	},
	{
		format: "augment-rule", folders: []string{".augment/rules"}, endings: markdownFiles,
		describe: describeAugmentRule, cutsPlainFiles: true,
	},
	// Antigravity has Windsurf's front matter.
	{
		format: "antigravity-rule", folders: []string{".agents/rules", ".agent/rules"}, endings: markdownFiles,
		globsKey: "globs", describe: describeWindsurfRule, header: windsurfHeader, cutsPlainFiles: true,
	},
	commands(ClaudeCommand, ".claude/commands", ".md"),
	commands(ClaudeAgent, ".claude/agents", ".md"),
	commands("copilot-prompt", ".github/prompts", ".prompt.md"),
	commands(CopilotAgent, ".github/agents", ".md"),
	commands("cursor-command", ".cursor/commands", ".md"),
}

func (f Format) row() row {
	if i := slices.IndexFunc(table, func(r row) bool { return r.format == f }); i >= 0 {
		return table[i]
	}
	return row{format: Markdown, importHops: claudeHops}
}

// GlobsKey names the front-matter key in which the format keeps its globs, or is "" if it has none.
func (f Format) GlobsKey() string { return f.row().globsKey }

// IsProcedure reports whether the format is that of a skill, a command or an agent, which people often copy between projects.
func (f Format) IsProcedure() bool { return f == Skill || f.row().isCommand }

// patterns has each row's pattern, which matches the end of a path. Few repositories need more than a few.
var patterns = func() (compilers []func() *regexp.Regexp) {
	for _, r := range table {
		compilers = append(compilers, sync.OnceValue(r.compile))
	}
	return compilers
}()

func (r row) compile() *regexp.Regexp {
	pattern := "/" + anyOf(r.files) + "$"
	if len(r.folders) > 0 {
		pattern = "/" + anyOf(r.folders) + "/.+" + anyOf(r.endings) + "$"
	}
	return regexp.MustCompile(cmp.Or(r.pattern, pattern))
}

func anyOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, "[^/]*")
	}
	return "(?:" + strings.Join(quoted, "|") + ")"
}

// mayMatch turns away, without a pattern, most of the files of a repository.
func (r row) mayMatch(file knowledge.Path) bool {
	endsIt := func(ending string) bool { return strings.HasSuffix(string(file), ending) }
	holdsIt := func(folder string) bool {
		isExcepted := func(subfolder string) bool { return file.Contains(folder + "/" + subfolder + "/") }
		return file.Contains(strings.TrimSuffix(folder, "*")) && !slices.ContainsFunc(r.except, isExcepted)
	}
	return slices.ContainsFunc(r.files, endsIt) || (slices.ContainsFunc(r.endings, endsIt) && slices.ContainsFunc(r.folders, holdsIt))
}

// Source is an instruction file, and how to read it.
type Source struct {
	// Path has its links resolved.
	Path   knowledge.Path
	Format Format
	// Scope is the folder that the file governs.
	Scope knowledge.Path
	// IsLinked is set for a document that is read only because an instruction file points to it.
	IsLinked bool
}

// Recognize reports whether a path is that of an instruction file. Any other file is read as Markdown that governs its own folder.
func Recognize(file knowledge.Path) (Source, bool) {
	for i, r := range table {
		if !r.mayMatch(file) {
			continue
		}
		if match := patterns[i]().FindStringIndex(string(file)); match != nil {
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

// IsDocument reports whether a file that is named can be checked, and so flagged.
func IsDocument(file knowledge.Path) bool {
	_, known := Recognize(file)
	return known || slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".txt"}, strings.ToLower(path.Ext(file.Base())))
}

// Globs returns patterns for an editor, which between them match every instruction file.
func Globs() (globs []string) {
	for _, r := range table {
		for _, file := range r.files {
			if name := path.Base(file); slices.Contains(r.files, name) {
				file = name
			}
			globs = append(globs, "**/"+file)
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
