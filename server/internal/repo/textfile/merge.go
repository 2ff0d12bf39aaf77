package textfile

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Merge joins two edits of base, line by line. It reports false if both changed the same lines.
func Merge(base, theirs, mine string) (string, bool) {
	// Otherwise a line added at the end would count as a change of the line before it.
	base += "\n"
	theirEdits := udiff.Lines(base, theirs+"\n")
	myEdits := udiff.Lines(base, mine+"\n")
	// The library would keep both of two insertions at one place, though they may be two wordings of one line.
	for _, edit := range myEdits {
		isRival := func(other udiff.Edit) bool {
			return other.Start == edit.Start && other.End == edit.End && other.New != edit.New
		}
		if slices.ContainsFunc(theirEdits, isRival) {
			return "", false
		}
	}
	edits, ok := udiff.Merge(theirEdits, myEdits)
	if !ok {
		return "", false
	}
	merged, err := udiff.Apply(base, edits)
	return strings.TrimSuffix(merged, "\n"), err == nil
}
