package instructions

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// Misreading is a place in front matter that the file's assistant will not read, or not as it is meant.
type Misreading struct {
	markdown.Span
	Message string
}

// globsKeys are the names that assistants have for one thing, so that a rule which is copied often has another's.
var globsKeys = []string{"paths", "globs", "applyto", "filematchpattern"}

// modes lists the values that an assistant knows for the key that says when a rule applies.
var modes = map[Format]struct {
	key    string
	values []string
}{
	"windsurf-rule": {"trigger", []string{"always_on", "glob", "model_decision", "manual"}},
	"kiro-rule":     {"inclusion", []string{"always", "fileMatch", "manual", "auto"}},
}

// Misreading returns the first fault in a file's front matter of which its assistant would say nothing.
func (s Source) Misreading(document *markdown.Document) (Misreading, bool) {
	text, r := document.Text, s.Format.row()
	keys, _ := markdown.ParseKeys(text)
	dashes := markdown.Span{Start: max(0, strings.Index(text, "---"))}
	dashes.End = min(len(text), dashes.Start+len("---"))
	switch {
	case isMisnamedCursorRule(s.Path) && (keys.Get("globs").Name != "" || keys.Get("alwaysApply").Name != ""):
		return Misreading{dashes, "Cursor reads only the .mdc files of .cursor/rules, so this rule never applies. Rename it."}, true
	case r.globsKey == "":
		return Misreading{}, false
	case document.HasLateFrontMatter():
		return Misreading{dashes, "Assistants look for front matter only on the first line, so this is read as text. Move it there."}, true
	case document.BodyStart == 0 && isUnclosed(text):
		return Misreading{dashes, "This front matter has no closing ---, so it is read as text."}, true
	case s.Format == Skill || document.BodyStart == 0:
		return Misreading{}, false
	}
	if own := keys.Get(r.globsKey); (s.Format == ClaudeRule || s.Format == "cline-rule") && isScope(own) && !isYAML(text) {
		const message = "This front matter is not valid YAML, so its paths are ignored and the rule always applies. " +
			"Put quotes around each glob, and around any value with a colon."
		return Misreading{nameOf(text, own), message}, true
	}
	if key, ok := foreignGlobsKey(keys, r.globsKey); ok {
		message := "Its assistant ignores " + key.Name + ", and takes a rule's globs from " + r.globsKey + "."
		return Misreading{nameOf(text, key), message}, true
	}
	if mode, key := modes[s.Format], keys.Get(modes[s.Format].key); key.Text() != "" && !slices.Contains(mode.values, key.Text()) {
		message := "Its assistant knows only these for " + key.Name + ": " + strings.Join(mode.values, ", ") + "."
		return Misreading{nameOf(text, key), message}, true
	}
	return Misreading{}, false
}

func isMisnamedCursorRule(file knowledge.Path) bool {
	return file.Contains("/.cursor/rules/") && path.Ext(file.Base()) == ".md" && file.Base() != "RULE.md"
}

func isUnclosed(text string) bool {
	keys, _ := markdown.ParseKeys(text[:markdown.LineEnd(text, markdown.LineEnd(text, 0))] + "\n---\n")
	return len(keys) > 0 && slices.Contains(slices.Concat(globsKeys, []string{"name", "description"}), strings.ToLower(keys[0].Name))
}

func isYAML(text string) bool {
	header, _ := markdown.FrontMatter(text)
	var node yaml.Node
	return yaml.Unmarshal([]byte(header), &node) == nil
}

// isScope reports whether a key has globs that leave anything out.
func isScope(key markdown.Key) bool {
	return len(key.List()) > 0 && !slices.ContainsFunc(key.List(), func(glob string) bool { return strings.Trim(glob, "*/") == "" })
}

// foreignGlobsKey returns the key that has a rule's globs, if the one that its assistant reads does not.
func foreignGlobsKey(keys markdown.Keys, own string) (markdown.Key, bool) {
	hasOwn := slices.ContainsFunc(keys, func(key markdown.Key) bool { return key.Name == own && len(key.Values) > 0 })
	at := slices.IndexFunc(keys, func(key markdown.Key) bool {
		return slices.Contains(globsKeys, strings.ToLower(key.Name)) && isScope(key)
	})
	if hasOwn || at < 0 || keys.IsTrue("alwaysApply") {
		return markdown.Key{}, false
	}
	return keys[at], true
}

func nameOf(text string, key markdown.Key) markdown.Span {
	start := key.Start + strings.Index(text[key.Start:key.End], key.Name)
	return markdown.Span{Start: start, End: start + len(key.Name)}
}
