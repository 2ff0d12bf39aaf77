package markdown

import (
	"path"
	"strings"
)

var (
	atWord       = lazyRegexp(`@((?:[^\s@` + "`" + `\\]|\\ )+)`)
	documentName = lazyRegexp(`(?i)^.+?\.(?:md|mdc|markdown|txt)\b`)
)

// Imports returns the documents that the text pulls in with @, as written. One in code or in a comment is no import.
// One with no extension, such as @README, may be a person or a package: only the disk can say.
func (d *Document) Imports() []string {
	return importsIn(d.Text, func(offset int) bool {
		_, inCode := d.CodeAt(offset)
		return inCode || d.InComment(offset)
	})
}

// PossibleImports is Imports with those in code and comments too, for which it needs no parse.
func PossibleImports(text string) []string { return importsIn(text, func(int) bool { return false }) }

func importsIn(text string, isHidden func(offset int) bool) (targets []string) {
	if !strings.Contains(text, "@") {
		return nil
	}
	for _, match := range atWord().FindAllStringSubmatchIndex(text, -1) {
		startsWord := match[0] == 0 || strings.IndexByte(" \t\n\f\r", text[match[0]-1]) >= 0
		if !startsWord || isHidden(match[2]) {
			continue
		}
		word := strings.ReplaceAll(text[match[2]:match[3]], `\ `, " ")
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
