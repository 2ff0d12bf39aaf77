package drift

import (
	"net/url"
	"path/filepath"
	"strings"

	"freshet/server/internal/knowledge"
)

// respell writes a new path in the style of the mention that it replaces. It returns "" where that cannot be done in place.
func (d *Document) respell(m mention, s suspect, moved string) string {
	var spelt string
	switch {
	case strings.ContainsAny(moved, "`\"'<>|\\") || (strings.Contains(moved, " ") && m.form != inSpan && m.form < inLink):
		return ""
	case m.form == inTree:
		// A row can be renamed, but moving it means redrawing the tree.
		parent := strings.TrimSuffix(s.Path, strings.Trim(m.written, "/"))
		if spelt = strings.TrimPrefix(moved, parent); spelt == moved || strings.Count(spelt, "/") != strings.Count(strings.Trim(m.written, "/"), "/") {
			return ""
		}
	case strings.HasPrefix(m.written, "/"):
		spelt = moved
	case m.isRooted:
		spelt = moved[1:]
	case m.form == inLink || strings.HasPrefix(m.written, "../") || knowledge.Path(s.base).Covers(knowledge.Path(moved)):
		relative, err := filepath.Rel(s.base, moved)
		if err != nil {
			return ""
		}
		spelt = filepath.ToSlash(relative)
	default:
		spelt = moved[1:]
	}
	if m.form >= inLink && strings.ContainsAny(spelt, " #?%") {
		spelt = (&url.URL{Path: spelt}).EscapedPath()
	}
	if strings.HasPrefix(m.written, "./") && !strings.HasPrefix(spelt, "../") {
		spelt = "./" + spelt
	}
	if m.isFolder {
		spelt += "/"
	}
	if strings.Contains(m.written, `\`) {
		spelt = strings.ReplaceAll(spelt, "/", `\`)
	}
	return spelt
}
