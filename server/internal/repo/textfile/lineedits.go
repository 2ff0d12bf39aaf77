package textfile

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// maxPairings bounds the work on one changed run. The lines of a longer one are paired in order.
const maxPairings = 1 << 20

// lineEdits is a diff in which each edit changes or removes one line, or adds some. The library gives a run of changed
// lines as one edit, in which a reworded line cannot be told from the paragraph that was added below it.
func lineEdits(before, after string) (edits []udiff.Edit) {
	add := func(edit udiff.Edit) {
		last := len(edits) - 1
		if last >= 0 && compareSpans(edits[last], edit) == 0 {
			edits[last].New += edit.New
		} else if edit.New != before[edit.Start:edit.End] {
			edits = append(edits, edit)
		}
	}
	for _, run := range udiff.Lines(before, after) {
		was := slices.Collect(strings.Lines(before[run.Start:run.End]))
		now := slices.Collect(strings.Lines(run.New))
		offset, done := run.Start, 0
		for i, partner := range pairLines(was, now) {
			line := udiff.Edit{Start: offset, End: offset + len(was[i])}
			if partner >= 0 {
				add(udiff.Edit{Start: offset, End: offset, New: strings.Join(now[done:partner], "")})
				line.New, done = now[partner], partner+1
			}
			add(line)
			offset = line.End
		}
		add(udiff.Edit{Start: offset, End: offset, New: strings.Join(now[done:], "")})
	}
	return edits
}

// pairLines returns the new line that each old one became, or -1. The pairs are in order, and as much alike as can be.
func pairLines(was, now []string) []int {
	partners := slices.Repeat([]int{-1}, len(was))
	if len(was)*len(now) > maxPairings {
		for i := range min(len(was), len(now)) {
			partners[i] = i
		}
		return partners
	}
	// best[i][j] is the most likeness that was[i:] and now[j:] can add up to.
	best := make([][]int, len(was)+1)
	best[len(was)] = make([]int, len(now)+1)
	for i := range slices.Backward(was) {
		best[i] = make([]int, len(now)+1)
		for j := range slices.Backward(now) {
			best[i][j] = max(best[i+1][j+1]+likeness(was[i], now[j]), best[i+1][j], best[i][j+1])
		}
	}
	for i, j := 0, 0; i < len(was) && j < len(now); {
		switch best[i][j] {
		case best[i+1][j+1] + likeness(was[i], now[j]):
			partners[i] = j
			i, j = i+1, j+1
		case best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return partners
}

// likeness counts the bytes that two lines share at their starts and their ends. A blank line is least like one with text.
func likeness(a, b string) int {
	if (a == "\n") != (b == "\n") {
		return 0
	}
	shorter := min(len(a), len(b))
	start, end := 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// LineBefore returns the number that a line of a text had in an earlier one, or 0 if it is new or has changed.
func LineBefore(before, after string, line int) int {
	shift := 0
	for _, edit := range udiff.Lines(after, before) {
		first := 1 + strings.Count(after[:edit.Start], "\n")
		if line < first {
			break
		}
		added := countLines(after[edit.Start:edit.End])
		if line < first+added {
			return 0
		}
		shift += countLines(edit.New) - added
	}
	return line + shift
}

func countLines(text string) int { return len(slices.Collect(strings.Lines(text))) }
