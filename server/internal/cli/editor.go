package cli

import (
	"cmp"
	"strings"

	"freshet/server/internal/text/lazy"
)

var windowsWord = lazy.Regexp(`(?:"[^"]*"|\S)+`)

// editorCommand returns the program and arguments that open a file in $EDITOR, which may carry arguments of its own.
func editorCommand(system, editor, file string) []string {
	editor = strings.TrimSpace(editor)
	if system != "windows" {
		// The file goes as an argument, never as part of the script.
		return []string{"sh", "-c", cmp.Or(editor, "vi") + ` "$1"`, "sh", file}
	}
	// There is no sh to read it, and a program under C:\Program Files comes in quotes.
	words := windowsWord().FindAllString(cmp.Or(editor, "notepad"), -1)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, `"`, "")
	}
	return append(words, file)
}
