package drift

import (
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
)

// What stands around a mention can show that it is not the path that it looks like.

// isEndOfLongerName reports whether the words before a mention make it part of a name with spaces, as in "docs/Dev setup.md".
func (c pathMention) isEndOfLongerName() bool {
	const mostWords = 4
	text, start := c.d.Subject.Text, c.Start
	for range mostWords {
		if start == 0 || text[start-1] != ' ' {
			return false
		}
		start = strings.LastIndexAny(text[:start-1], " \t\n`\"'(<[") + 1
		longer := mentions.NewMention(start, text[start:c.End()], text[start:c.End()], c.Form)
		if c.d.target(longer, c.view.Exists) != "" || len(c.view.EndingIn(longer.Path)) > 0 {
			return true
		}
	}
	return false
}

// isStartOfLongerName reports whether what follows a mention makes it part of a name, as in "docs/dev setup.md" or "docs/dev&ops.md".
func (c pathMention) isStartOfLongerName() bool {
	const mostBytes = 60
	text := c.d.Subject.Text
	after := text[c.End():min(len(text), c.End()+mostBytes)]
	after = after[:strings.IndexAny(after+"`", "`\n")]
	if c.Form >= mentions.InLink || c.IsChoice {
		return false
	}
	isInWord := false
	for i, r := range after + " " {
		wasInWord := isInWord
		isInWord = unicode.IsLetter(r) || unicode.IsDigit(r)
		// A name in a script without spaces may end at any letter.
		if !wasInWord || (isInWord && r <= unicode.MaxASCII) {
			continue
		}
		longer := c.Mention
		longer.Path = c.Path + after[:i]
		if c.IsFolder {
			longer.Path = c.Path + "/" + after[:i]
		}
		// A file in a folder that has gone does not excuse the folder, so only other names are looked for in the past.
		if c.d.target(longer, c.view.Exists) != "" || (!c.IsFolder && len(c.view.EndingIn(longer.Path)) > 0) {
			return true
		}
	}
	return false
}

// isChoiceInGoneFolder reports whether the folder before the braces of a/{b,c} is gone, which is a finding of its own.
func (c pathMention) isChoiceInGoneFolder(s suspect) bool {
	folder, _, hasFolder := strings.Cut(c.Written, "/{")
	return c.IsChoice && hasFolder && !c.view.Exists(knowledge.Root.Join(string(s.base), folder))
}

// isLabelOfForeignLink reports whether a mention is the label of a link into another repository, or is the name of its site.
func (c pathMention) isLabelOfForeignLink() bool {
	repository := c.d.RepositoryLinkedBy(c.Mention)
	isItsHost := strings.HasPrefix(c.d.Subject.Text[c.End():], "](https://"+c.Written)
	return isItsHost || (repository != "" && !c.view.IsCalled(repository))
}

func (c pathMention) isPlacedInAnotherRepository(words mentions.Wording) bool {
	return slices.ContainsFunc(words.Repositories(), func(name string) bool { return !c.view.IsCalled(name) })
}
