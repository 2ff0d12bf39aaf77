package drift

import (
	"net/url"
	"path/filepath"
	"strings"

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
	if strings.Contains(m.Written, `\`) {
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
