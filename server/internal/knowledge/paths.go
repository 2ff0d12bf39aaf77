package knowledge

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Path is a file or folder, from the root of a workspace: a leading slash, forward slashes and no trailing slash.
// One that arrives in params may be in any spelling, until Clean has been called on it.
type Path string

// Root is the path of the whole workspace.
const Root Path = "/"

var driveOrURL = regexp.MustCompile(`^([A-Za-z]:/|[A-Za-z][A-Za-z0-9+.-]*://)`)

// CleanPath reads a root-relative path in any accepted spelling.
func CleanPath(raw string) (Path, error) {
	if err := CheckPathText("path", raw); err != nil {
		return "", err
	}
	slashed := strings.ReplaceAll(strings.TrimSpace(raw), `\`, "/")
	relative := path.Clean(strings.TrimLeft(slashed, "/"))
	if driveOrURL.MatchString(slashed) || relative == ".." || strings.HasPrefix(relative, "../") {
		return "", OutsideWorkspace(raw)
	}
	cleaned := path.Join("/", relative)
	if cleaned != strings.TrimSpace(cleaned) {
		return CleanPath(cleaned) // a slash had hidden the space at its end
	}
	return Path(cleaned), CheckPathText("path", cleaned)
}

// Clean is CleanPath for a path that came from outside.
func (p Path) Clean() (Path, error) { return CleanPath(string(p)) }

// FromRoot is the inverse of Rel. It is for names that git or the file system gave, and checks nothing.
func FromRoot(relative string) Path { return Path("/" + relative) }

// AsPaths takes some texts for paths that have yet to be cleaned.
func AsPaths(texts []string) []Path {
	if texts == nil {
		return nil
	}
	paths := make([]Path, len(texts))
	for i, text := range texts {
		paths[i] = Path(text)
	}
	return paths
}

// OutsideWorkspace refuses a path that leaves the workspace.
func OutsideWorkspace(raw string) error {
	return Errorf(InvalidArgs, "The path %s is outside the workspace. Give a path from the repository's root, such as /apps/web.",
		Quote(raw))
}

// CheckPathText refuses a path or glob that is too long or is not plain text.
func CheckPathText(field, raw string) error {
	if len(raw) > MaxPathBytes {
		return Errorf(TooLarge, "The %s has %d bytes and the limit is %d. Use a shorter one.", field, len(raw), MaxPathBytes)
	}
	if !utf8.ValidString(raw) || strings.ContainsFunc(raw, unicode.IsControl) {
		return Errorf(InvalidArgs, "The %s %s holds a control character or invalid UTF-8. Remove it.", field, Quote(raw))
	}
	return nil
}

// Rel returns the path as git and people write it, with no leading slash. The root is "".
func (p Path) Rel() string { return strings.TrimPrefix(string(p), "/") }

// Dir returns the folder that holds the path. The root holds itself.
func (p Path) Dir() Path { return Path(path.Dir(string(p))) }

// Base returns the last segment.
func (p Path) Base() string { return path.Base(string(p)) }

// Join returns a path below this one. It never climbs above the root.
func (p Path) Join(segments ...string) Path {
	return Path(path.Join(string(p), path.Join(segments...)))
}

// Reach is Join for a relative path that may climb. It reports false for one that leaves the workspace.
func (p Path) Reach(relative string) (Path, bool) {
	joined := path.Join(p.Rel(), relative)
	if joined == ".." || strings.HasPrefix(joined, "../") {
		return "", false
	}
	return Root.Join(joined), true
}

// Covers reports whether target is this path or lies below it.
func (p Path) Covers(target Path) bool {
	return p == Root || target == p || (strings.HasPrefix(string(target), string(p)) && target[len(p)] == '/')
}

// Below returns the way down to this path from a folder that covers it.
func (p Path) Below(folder Path) string {
	return strings.TrimPrefix(strings.TrimPrefix(string(p), string(folder)), "/")
}

// Contains reports whether some text is part of the path.
func (p Path) Contains(text string) bool { return strings.Contains(string(p), text) }

// Lineage returns the path and its ancestors, nearest first.
func (p Path) Lineage() []Path {
	lineage := []Path{p}
	for p.Contains("/") && p != Root {
		p = p.Dir()
		lineage = append(lineage, p)
	}
	return lineage
}

// Depth counts the path's segments.
func (p Path) Depth() int {
	if p == Root {
		return 0
	}
	return strings.Count(string(p), "/")
}
