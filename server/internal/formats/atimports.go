package formats

import (
	"path"
	"strings"

	"freshet/server/internal/lazy"
)

// Claude Code follows @ imports four hops deep, and Gemini CLI five.
const maxImportDepth = 5

var (
	atImport  = lazy.Regexp(`(?i)(?:^|\s)@((?:[^\s@` + "`" + `\\]|\\ )+?\.(?:md|mdc|markdown|txt))\b`)
	codeSpan  = lazy.Regexp("`[^`\n]*`")
	blankOrAt = lazy.Regexp(`^\s*(@\S+\.md\s*)+$`)
)

func (s Source) followsImports() bool {
	return s.Format == Claude || s.Format == Gemini || s.Format == Markdown
}

// onlyImports reports whether content says nothing of its own, as when a CLAUDE.md is just "@AGENTS.md".
func onlyImports(content string) bool { return blankOrAt().MatchString(content) }

// imports returns the documents that a file pulls in with @, as written. Imported source code stays a reference.
func (s Source) imports(text string) []string {
	if !s.followsImports() || !strings.Contains(text, "@") {
		return nil
	}
	var targets []string
	for _, match := range atImport().FindAllStringSubmatch(codeSpan().ReplaceAllString(fencedBlock().ReplaceAllString(text, ""), ""), -1) {
		targets = append(targets, strings.ReplaceAll(match[1], `\ `, " "))
	}
	return targets
}

// importTarget resolves an @ import, and reports false for one that leaves the repository.
func (s Source) importTarget(written string) (string, bool) {
	relative := path.Join(strings.TrimPrefix(path.Dir(s.Path), "/"), written)
	if strings.HasPrefix(written, "~") || path.IsAbs(written) || strings.HasPrefix(relative, "../") {
		return "", false
	}
	return "/" + relative, true
}
