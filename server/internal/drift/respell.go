package drift

import (
	"net/url"
	"path/filepath"
	"strings"

	"freshet/server/internal/drift/claims"
	"freshet/server/internal/knowledge"
)

// respell writes a new path in the style of the mention that it replaces. It returns "" where that cannot be done in place.
func respell(m claims.Mention, s suspect, movedTo knowledge.Path) string {
	moved := string(movedTo)
	var spelt string
	switch {
	case strings.ContainsAny(moved, "`\"'<>|\\") || (strings.Contains(moved, " ") && m.Form != claims.InSpan && m.Form < claims.InLink):
		return ""
	case m.Form == claims.InTree:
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
	case m.Form == claims.InLink || strings.HasPrefix(m.Written, "../") || s.base.Covers(movedTo):
		relative, err := filepath.Rel(string(s.base), moved)
		if err != nil {
			return ""
		}
		spelt = filepath.ToSlash(relative)
	default:
		spelt = movedTo.Rel()
	}
	if m.Form >= claims.InLink && strings.ContainsAny(spelt, " #?%") {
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
