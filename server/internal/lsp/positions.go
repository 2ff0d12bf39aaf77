package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"freshet/server/internal/check/drift"
	"freshet/server/internal/text/markdown"
)

// This file is the one place where byte offsets become lines and counts of UTF-16 units, and back.

// offsetOf takes a position past the end of its line, or of the text, for that end.
func offsetOf(text string, at protocol.Position) int {
	start := 0
	for line := uint32(0); line < at.Line && start < len(text); line++ {
		start = markdown.LineEnd(text, start)
	}
	line := strings.TrimRight(text[start:markdown.LineEnd(text, start)], "\r\n")
	units := 0
	for offset, char := range line {
		units += utf16.RuneLen(char)
		if units > int(at.Character) {
			return start + offset
		}
	}
	return start + len(line)
}

func positionOf(text string, offset int) protocol.Position {
	lineStart := markdown.LineStart(text, offset)
	line := strings.Count(text[:lineStart], "\n")
	character := len(utf16.Encode([]rune(text[lineStart:offset])))
	return protocol.Position{Line: uint32(line), Character: uint32(character)}
}

func rangeOf(text string, start, end int) protocol.Range {
	return protocol.Range{Start: positionOf(text, start), End: positionOf(text, end)}
}

// touches reports whether two ranges share a position, their ends included.
func touches(a, b protocol.Range) bool {
	isBefore := func(p, q protocol.Position) bool {
		return p.Line < q.Line || (p.Line == q.Line && p.Character < q.Character)
	}
	return !isBefore(a.End, b.Start) && !isBefore(b.End, a.Start)
}

func editsFor(text string, replacements []drift.Replacement) (edits []protocol.TextEdit) {
	for _, r := range replacements {
		edits = append(edits, protocol.TextEdit{Range: rangeOf(text, r.Start, r.End), NewText: r.Text})
	}
	return edits
}
