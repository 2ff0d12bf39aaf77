package markdown

import (
	"path"
	"strings"

	"freshet/server/internal/lazy"
)

var (
	atWord       = lazy.Regexp(`(?:^|\s)@((?:[^\s@` + "`" + `\\]|\\ )+)`)
	documentName = lazy.Regexp(`(?i)^.+?\.(?:md|mdc|markdown|txt)\b`)
)

// Imports returns the documents that the text pulls in with @, as written. One in code or in a comment is no import.
// One with no extension, such as @README, may be a person or a package: only the disk can say.
func (d *Document) Imports() (targets []string) {
	if !strings.Contains(d.Text, "@") {
		return nil
	}
	for _, match := range atWord().FindAllStringSubmatchIndex(d.Text, -1) {
		if _, inCode := d.CodeAt(match[2]); inCode || d.InComment(match[2]) {
			continue
		}
		word := strings.ReplaceAll(d.Text[match[2]:match[3]], `\ `, " ")
		bare, _, _ := strings.Cut(word, "#")
		bare = strings.TrimRight(bare, ".,;:!?)*")
		if name := documentName().FindString(word); name != "" {
			targets = append(targets, name)
		} else if bare != "" && path.Ext(bare) == "" {
			targets = append(targets, bare)
		}
	}
	return targets
}
