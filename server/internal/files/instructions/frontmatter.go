package instructions

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

const manualKey = "disable-model-invocation"

// frontMatter is that of a file that is one entry, with the key in which its format keeps its globs.
type frontMatter struct {
	markdown.Keys
	globs markdown.Key
}

// notes say where the file does not do what its author is likely to expect.
func (m frontMatter) notes(document *markdown.Document) (notes []string) {
	if document.HasLateFrontMatter() {
		notes = append(notes, "Its front matter was read as text, since assistants look for it only on the first line. Move it there.")
	}
	if m.IsTrue(manualKey) {
		notes = append(notes, "It sets "+manualKey+", which an entry cannot hold: assistants are offered it by title.")
	}
	return notes
}

// rule is always on if always is set; otherwise its globs attach it, and with none it waits to be asked for.
func (m frontMatter) rule(globs []string, always bool) knowledge.Fields {
	fields := knowledge.Fields{Kind: knowledge.Rule, Title: m.Get("name").Text(), Description: m.Get("description").Text()}
	if always {
		return fields
	}
	fields.Globs = globs
	if len(globs) == 0 {
		fields.Activation = knowledge.OnRequest
	}
	return fields
}

func describeClaudeRule(m frontMatter) knowledge.Fields {
	globs := m.globs.List()
	return m.rule(globs, len(globs) == 0)
}

func describeCursorRule(m frontMatter) knowledge.Fields {
	return m.rule(m.globs.List(), m.IsTrue("alwaysApply"))
}

func describeCopilotRule(m frontMatter) knowledge.Fields { return m.rule(m.globs.List(), false) }

func describeWindsurfRule(m frontMatter) knowledge.Fields {
	globs, trigger := m.globs.List(), m.Get("trigger").Text()
	if trigger == "manual" || trigger == "model_decision" {
		globs = nil
	}
	return m.rule(globs, trigger == "always_on" || (trigger == "" && len(globs) == 0))
}

// To Cline, no paths means always, and an empty list of them never.
func describeClineRule(m frontMatter) knowledge.Fields {
	return m.rule(m.globs.List(), !m.globs.IsList && len(m.globs.Values) == 0)
}

func describeKiroRule(m frontMatter) knowledge.Fields {
	switch m.Get("inclusion").Text() {
	case "fileMatch":
		return m.rule(m.globs.List(), false)
	case "manual", "auto":
		return m.rule(nil, false)
	}
	return m.rule(nil, true)
}

// To Continue, a rule that says nothing of when it applies always does. A regex is about a file's text, which no scope can say.
func describeContinueRule(m frontMatter) knowledge.Fields {
	globs := m.globs.List()
	isUnconditional := len(globs) == 0 && m.Get("alwaysApply").Text() == "" && m.Get("regex").Name == "" && !m.IsTrue("invokable")
	return m.rule(globs, isUnconditional || m.IsTrue("alwaysApply"))
}

func describeAugmentRule(m frontMatter) knowledge.Fields {
	kind := m.Get("type").Text()
	return m.rule(nil, kind == "" || kind == "always_apply")
}

func describeAlwaysOnRule(m frontMatter) knowledge.Fields { return m.rule(nil, true) }

func describeOnRequestRule(m frontMatter) knowledge.Fields { return m.rule(nil, false) }

// Assistants see a skill's name and description, and load the rest when they need it.
func describeSkill(m frontMatter) knowledge.Fields {
	return knowledge.Fields{
		Kind: knowledge.Skill, Title: m.Get("name").Text(), Description: m.Get("description").Text(),
		Globs: m.globs.List(), Activation: knowledge.OnRequest,
	}
}

func describeSerenaMemory(frontMatter) knowledge.Fields {
	return knowledge.Fields{Kind: knowledge.Memory, Activation: knowledge.OnRequest}
}
