package knowledge

import (
	"regexp"
	"slices"
	"strings"

	"freshet/server/internal/text/markdown"
)

// A fence opens a line (possibly in a quote or list item), or is a pair of triple backticks anywhere.
var codeFence = regexp.MustCompile("(?m)^[ \t>*+\\-0-9.)]*(```|~~~)|(?s)```.*```")

// CodeLeftOut stands where code was taken out of a reason or a note.
const CodeLeftOut = "(code left out)"

// CleanRemark checks a new reason or note for a task, which must be short and hold no source code.
func CleanRemark(field, text string) (string, error) {
	trimmed := strings.TrimSpace(text)
	if err := checkStoredRemark(field, trimmed); err != nil {
		return "", err
	}
	if _, blocks := codeBlocks(text); len(blocks) > 0 {
		return "", Errorf(InvalidArgs,
			"The %s holds an indented code block, and tasks store no source code. Say it in plain words and name the files.", field)
	}
	return trimmed, nil
}

// checkStoredRemark lets indented code pass, since earlier releases stored it and their exports must come in whole.
func checkStoredRemark(field, text string) error {
	text = strings.TrimSpace(text)
	if err := checkChars(field, text, MaxRemarkChars); err != nil {
		return err
	}
	if codeFence.MatchString(text) {
		return Errorf(InvalidArgs,
			"The %s holds a fenced code block, and tasks store no source code. Say it in plain words and name the files.", field)
	}
	return nil
}

// codeBlocks parses a remark as it was written, and then as it is stored, since trimming its first line changes what is indented.
// It returns the form that has blocks. Spaces before a single line are only padding.
func codeBlocks(remark string) (parsed string, blocks []markdown.Code) {
	forms := []string{strings.TrimSpace(remark)}
	if strings.Contains(forms[0], "\n") {
		forms = []string{remark, forms[0]}
	}
	for _, parsed = range forms {
		blocks = slices.DeleteFunc(markdown.Parse(parsed).Code, func(code markdown.Code) bool { return !code.IsBlock })
		if len(blocks) > 0 {
			break
		}
	}
	return parsed, blocks
}

// WithoutCodeBlocks makes a remark acceptable whose writer can no longer be asked for another.
func WithoutCodeBlocks(remark string) string {
	text, blocks := codeBlocks(remark)
	for _, block := range slices.Backward(blocks) {
		text = text[:block.Start] + CodeLeftOut + " " + text[block.End:]
	}
	if len(blocks) > 0 {
		// On one line, nothing that is left can be taken for a block.
		text = strings.Join(strings.Fields(text), " ")
	}
	return Shorten(text, MaxRemarkChars)
}
