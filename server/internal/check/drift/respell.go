package drift

import (
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/knowledge"
)

// respell writes a new path in the style of the mention that it replaces. It returns "" where that cannot be done in place.
func (c pathMention) respell(s suspect, movedTo knowledge.Path) string {
	m, moved := c.Mention, string(movedTo)
	var spelt string
	switch {
	case strings.ContainsAny(moved, "`\"'<>|\\") || m.IsChoice:
		return ""
	case m.Form == mentions.InTree:
		// A row can be renamed, but moving it means redrawing the tree.
		row := strings.Trim(m.Written, "/")
		spelt = strings.TrimPrefix(moved, strings.TrimSuffix(string(s.Path), row))
		if spelt == moved || strings.Count(spelt, "/") != strings.Count(row, "/") {
			return ""
		}
	case strings.HasPrefix(m.Written, "/"):
		spelt = moved
	case m.IsRooted:
		spelt = movedTo.Rel()
	case m.Form == mentions.InLink || m.IsFromOwnFolder || strings.HasPrefix(m.Written, "../") || s.base.Covers(movedTo):
		relative, err := filepath.Rel(string(s.base), moved)
		if err != nil {
			return ""
		}
		spelt = filepath.ToSlash(relative)
	default:
		spelt = movedTo.Rel()
	}
	if m.IsEscaped() {
		spelt = escapedLike(m.Written, spelt)
	}
	if !c.hasRoomFor(spelt) {
		return ""
	}
	if m.Form >= mentions.InLink && strings.ContainsAny(spelt, " #?%()") {
		spelt = (&url.URL{Path: spelt}).EscapedPath()
	}
	if strings.HasPrefix(m.Written, "./") && !strings.HasPrefix(spelt, "../") {
		spelt = "./" + spelt
	}
	if m.IsFolder {
		spelt += "/"
	}
	if strings.Contains(m.Written, `\`) && !m.IsEscaped() {
		spelt = strings.ReplaceAll(spelt, "/", `\`)
	}
	return spelt
}

// hasRoomFor reports whether a path would still be read whole in the mention's place. A link can escape anything,
// and a code span of its own holds anything. Elsewhere a space or a bracket may end the name, or mean something to a shell.
func (c pathMention) hasRoomFor(spelt string) bool {
	code, inCode := c.d.CodeAt(c.Start)
	if c.Form >= mentions.InLink || (inCode && !code.IsBlock && c.d.Slice(code.Span) == c.Written) {
		return true
	}
	isNewMark := func(r rune) bool {
		return strings.ContainsRune(" \t()[]{}$&;#!?*,=:", r) && !strings.ContainsRune(c.Written, r)
	}
	return !strings.ContainsFunc(spelt, isNewMark)
}

// escapedLike puts a backslash before each character that has one in the words that a path replaces.
func escapedLike(written, path string) string {
	for _, mark := range strings.Split(mentions.Escapable, "") {
		if strings.Contains(written, `\`+mark) {
			path = strings.ReplaceAll(path, mark, `\`+mark)
		}
	}
	return path
}

// keepAligned has the fix for a row of a drawn tree leave the remark after it in its column, as far as there is room.
func (c pathMention) keepAligned(f *Finding) {
	const leastGap = 2
	after := c.d.Subject.Text[c.End():]
	remark := strings.TrimLeft(after, " ")
	gap := len(after) - len(remark)
	if c.Form != mentions.InTree || f.Replacement == "" || gap < leastGap || remark == "" || remark[0] < ' ' {
		return
	}
	grown := utf8.RuneCountInString(f.Replacement) - utf8.RuneCountInString(c.Written)
	f.also = append(f.also, Replacement{Start: len(f.Ref), End: len(f.Ref) + gap, Text: strings.Repeat(" ", max(leastGap, gap-grown))})
}
