package formats

import (
	"path"
	"regexp"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
	"freshet/server/internal/markdown"
)

// Format names a family of instruction files.
type Format string

// The formats.
const (
	Agents       Format = "agents"
	Claude       Format = "claude"
	ClaudeRule   Format = "claude-rule"
	Gemini       Format = "gemini"
	CursorRules  Format = "cursorrules"
	CursorRule   Format = "cursor-rule"
	Copilot      Format = "copilot"
	CopilotRule  Format = "copilot-rule"
	Windsurf     Format = "windsurf"
	WindsurfRule Format = "windsurf-rule"
	Cline        Format = "cline"
	ClineRule    Format = "cline-rule"
	Skill        Format = "skill"
	Serena       Format = "serena"
	// Markdown is any other file, named by the user or by an @ import.
	Markdown Format = "markdown"
)

// dialect is how a format is recognised and read.
type dialect struct {
	format Format
	// pattern matches the end of a path. What precedes the match is the folder that the file governs.
	pattern func() *regexp.Regexp
	// describe reads the front matter of a format whose file is one entry. It is nil for those with an entry a section.
	describe func(markdown.Keys) knowledge.Fields
}

var dialects = []dialect{
	{Skill, lazy.Regexp(`(/\.[\w-]+)?/skills/.*SKILL\.md$|/[^/]+/SKILL\.md$|/SKILL\.md$`), describeSkill},
	{ClaudeRule, lazy.Regexp(`/\.claude/rules/.+\.md$`), describeClaudeRule},
	{CursorRule, lazy.Regexp(`/\.cursor/rules/.+\.mdc$`), describeCursorRule},
	{CopilotRule, lazy.Regexp(`/\.github/instructions/.+\.instructions\.md$`), describeCopilotRule},
	{WindsurfRule, lazy.Regexp(`/\.(windsurf|devin)/rules/.+\.md$`), describeWindsurfRule},
	{ClineRule, lazy.Regexp(`/\.clinerules/.+\.(md|txt)$`), describeClineRule},
	{Serena, lazy.Regexp(`/\.serena/memories/.+\.md$`), describeSerenaMemory},
	{Agents, lazy.Regexp(`/AGENTS(\.override)?\.md$`), nil},
	{Claude, lazy.Regexp(`(/\.claude)?/CLAUDE(\.local)?\.md$`), nil},
	{Gemini, lazy.Regexp(`(/\.gemini)?/GEMINI\.md$`), nil},
	{Copilot, lazy.Regexp(`/\.github/copilot-instructions\.md$`), nil},
	{CursorRules, lazy.Regexp(`/\.cursorrules$`), nil},
	{Windsurf, lazy.Regexp(`/\.windsurfrules$`), nil},
	{Cline, lazy.Regexp(`/\.clinerules$`), nil},
}

// Source is an instruction file, and how to read it.
type Source struct {
	// Path is root-relative, with links resolved.
	Path   string
	Format Format
	// Scope is the folder that the file governs.
	Scope string
}

// Recognize reports whether a root-relative path is that of an instruction file.
// Any other file is read as Markdown that governs its own folder.
func Recognize(file string) (Source, bool) {
	// This runs on every file of a repository, so most are turned away without a pattern.
	if name := path.Base(file); strings.Contains(file, "/.") || (strings.HasSuffix(name, ".md") && name[0] < 'a') {
		for _, d := range dialects {
			if match := d.pattern().FindStringIndex(file); match != nil {
				return Source{Path: file, Format: d.format, Scope: path.Clean("/" + file[:match[0]])}, true
			}
		}
	}
	return Source{Path: file, Format: Markdown, Scope: path.Dir(file)}, false
}

func (f Format) describer() func(markdown.Keys) knowledge.Fields {
	for _, d := range dialects {
		if d.format == f {
			return d.describe
		}
	}
	return nil
}

// GlobsKey names the front-matter key in which the format keeps its globs, or is "" if it has none.
func (f Format) GlobsKey() string {
	switch f {
	case CursorRule, WindsurfRule:
		return "globs"
	case CopilotRule:
		return "applyTo"
	case ClaudeRule, ClineRule, Skill:
		return "paths"
	}
	return ""
}

// rule is always on if always is set; otherwise its globs attach it, and with none it waits to be asked for.
func rule(keys markdown.Keys, globs []string, always bool) knowledge.Fields {
	fields := knowledge.Fields{Kind: knowledge.Rule, Title: keys.Get("name").Text(), Description: keys.Get("description").Text()}
	if !always {
		if fields.Globs = globs; len(globs) == 0 {
			fields.Activation = knowledge.OnRequest
		}
	}
	return fields
}

func describeClaudeRule(keys markdown.Keys) knowledge.Fields {
	globs := keys.Get(ClaudeRule.GlobsKey()).List()
	return rule(keys, globs, len(globs) == 0)
}

func describeCursorRule(keys markdown.Keys) knowledge.Fields {
	return rule(keys, keys.Get(CursorRule.GlobsKey()).List(), keys.IsTrue("alwaysApply"))
}

func describeCopilotRule(keys markdown.Keys) knowledge.Fields {
	return rule(keys, keys.Get(CopilotRule.GlobsKey()).List(), false)
}

func describeWindsurfRule(keys markdown.Keys) knowledge.Fields {
	globs, trigger := keys.Get(WindsurfRule.GlobsKey()).List(), keys.Get("trigger").Text()
	if trigger == "manual" || trigger == "model_decision" {
		globs = nil
	}
	return rule(keys, globs, trigger == "always_on" || (trigger == "" && len(globs) == 0))
}

// To Cline, no paths means always, and an empty list of them never.
func describeClineRule(keys markdown.Keys) knowledge.Fields {
	paths := keys.Get(ClineRule.GlobsKey())
	return rule(keys, paths.List(), !paths.IsList && len(paths.Values) == 0)
}

// Assistants see a skill's name and description, and load the rest when they need it.
func describeSkill(keys markdown.Keys) knowledge.Fields {
	return knowledge.Fields{
		Kind: knowledge.Skill, Title: keys.Get("name").Text(), Description: keys.Get("description").Text(),
		Globs: keys.Get(Skill.GlobsKey()).List(), Activation: knowledge.OnRequest,
	}
}

func describeSerenaMemory(markdown.Keys) knowledge.Fields {
	return knowledge.Fields{Kind: knowledge.Memory, Activation: knowledge.OnRequest}
}
