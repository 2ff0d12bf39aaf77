package textfile

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns a unified diff for people to read, or "" if the texts are the same.
func Diff(beforeLabel, afterLabel, before, after string) string {
	// Most entries have no final newline, and saying so under every diff would be noise.
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		before, after = endLine(before), endLine(after)
	}
	return udiff.Unified(beforeLabel, afterLabel, before, after)
}

func endLine(text string) string {
	if text == "" {
		return text
	}
	return text + "\n"
}
