package mentions

import (
	"strings"

	"freshet/server/internal/text/lazy"
)

var (
	// The first group is a variable for the text's own folder. The others are for the repository's.
	folderVariable = lazy.Regexp(`(?:(\$\{?(?:CLAUDE_)?SKILL_DIR\}?|\{baseDir\})|\$\{?(?:CLAUDE_PROJECT_DIR|workspaceFolder)\}?)"?(/)`)
	choices        = lazy.Regexp(`([\w./@*-]*)\{([\w./-]+(?:, ?[\w./-]+){1,20})\}([\w./*{-]*[\w/*{])?`)
)

// variableMentions reads the paths that start from a variable whose folder is known.
func (t *Text) variableMentions(rest []byte) (found []Mention) {
	for match := range t.matchesInLines(folderVariable(), containsAny("_DIR", "{baseDir}", "{workspaceFolder}")) {
		start, end := match[4], wordEnd(rest, match[4])
		isFromOwnFolder := match[2] >= 0
		if isFromOwnFolder {
			start++
		}
		if start >= end || (end < len(rest) && strings.ContainsRune("<{[", rune(rest[end]))) {
			continue
		}
		written := strings.TrimRight(t.Text[start:end], ".")
		m := NewMention(start, written, written, t.formAt(start))
		m.IsFromOwnFolder = isFromOwnFolder
		found = append(found, m)
		blank(rest, match[0], end)
	}
	return found
}

// choiceMentions reads src/{cart,till}.ts as a mention of each file.
func (t *Text) choiceMentions(rest []byte) (found []Mention) {
	for match := range t.matchesInLines(choices(), containsAny("{")) {
		written := t.Text[match[0]:match[1]]
		before, list, after := t.Text[match[2]:match[3]], t.Text[match[4]:match[5]], t.Text[match[5]+1:match[1]]
		if rest[match[0]] == ' ' || !strings.Contains(before, "/") || before[0] == '/' || strings.ContainsAny(before+after, "*{@") {
			continue
		}
		for choice := range strings.SplitSeq(list, ",") {
			m := NewMention(match[0], written, before+strings.TrimSpace(choice)+after, t.formAt(match[0]))
			m.IsChoice = true
			found = append(found, m)
		}
	}
	return found
}
