package textfile

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Clash is a run of lines that two edits changed in different ways.
type Clash struct {
	// Start and End are its offsets in the base.
	Start, End   int
	Theirs, Mine string
}

// IsAddition reports whether both edits only added lines, at one place.
func (c Clash) IsAddition() bool { return c.Start == c.End }

// Merge joins two edits of base, line by line. It reports false if both changed the same lines.
func Merge(base, theirs, mine string) (string, bool) {
	merged, clashes := MergeAround(base, theirs, mine)
	if len(clashes) > 0 {
		return "", false
	}
	return merged, true
}

// MergeAround joins two edits of base, and keeps every change that does not clash.
// Where both changed a line the result has mine. Where both added lines it has theirs and then mine,
// which is a clash too, since they may be two wordings of one thing.
func MergeAround(base, theirs, mine string) (string, []Clash) {
	// Otherwise a line added at the end would count as a change of the line before it.
	base += "\n"
	theirEdits := lineEdits(base, theirs+"\n")
	myEdits := lineEdits(base, mine+"\n")
	var clashes []Clash
	for i := range myEdits {
		at, isShared := slices.BinarySearchFunc(theirEdits, myEdits[i], compareSpans)
		if !isShared {
			continue
		}
		clash := Clash{Start: myEdits[i].Start, End: myEdits[i].End, Theirs: theirEdits[at].New, Mine: myEdits[i].New}
		kept, isSettled := clash.kept()
		theirEdits[at].New, myEdits[i].New = kept, kept
		if !isSettled {
			clashes = appendClash(clashes, clash)
		}
	}
	// Each edit is of one line or of none, and those at one place are now equal, so neither of these can fail.
	edits, _ := udiff.Merge(theirEdits, myEdits)
	merged, _ := udiff.Apply(base, edits)
	return strings.TrimSuffix(merged, "\n"), clashes
}

// kept returns what the merged text has at the clash, and whether that leaves nothing to decide.
func (c Clash) kept() (_ string, isSettled bool) {
	hasLines := func(text, lines string) bool { return strings.Contains("\n"+text, "\n"+lines) }
	switch {
	case !c.IsAddition():
		return c.Mine, c.Mine == c.Theirs
	case hasLines(c.Mine, c.Theirs):
		return c.Mine, true
	case hasLines(c.Theirs, c.Mine):
		return c.Theirs, true
	}
	return c.Theirs + c.Mine, false
}

// appendClash makes one clash of those on neighbouring lines.
func appendClash(clashes []Clash, next Clash) []Clash {
	if len(clashes) == 0 {
		return []Clash{next}
	}
	last := &clashes[len(clashes)-1]
	if last.End != next.Start || last.IsAddition() || next.IsAddition() {
		return append(clashes, next)
	}
	last.End = next.End
	last.Theirs += next.Theirs
	last.Mine += next.Mine
	return clashes
}

func compareSpans(a, b udiff.Edit) int {
	return slices.Compare([]int{a.Start, a.End}, []int{b.Start, b.End})
}
