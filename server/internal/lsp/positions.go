package lsp

import (
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"

	"freshet/server/internal/markdown"
)

// positionOf is the one place where a byte offset becomes a line and a count of UTF-16 units.
func positionOf(text string, offset int) protocol.Position {
	lineStart := markdown.LineStart(text, offset)
	return protocol.Position{Line: uint32(strings.Count(text[:lineStart], "\n")), Character: uint32(len(utf16.Encode([]rune(text[lineStart:offset]))))}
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
