package knowledge

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// Root is the path of the whole workspace.
const Root = "/"

var driveOrURL = regexp.MustCompile(`^([A-Za-z]:/|[A-Za-z][A-Za-z0-9+.-]*://)`)

// CleanPath reads a root-relative path in any accepted spelling and returns
// the stored one: a leading slash, forward slashes and no trailing slash.
func CleanPath(raw string) (string, error) {
	if err := CheckPathText("path", raw); err != nil {
		return "", err
	}
	slashed := strings.ReplaceAll(strings.TrimSpace(raw), `\`, "/")
	relative := path.Clean(strings.TrimLeft(slashed, "/"))
	if driveOrURL.MatchString(slashed) || relative == ".." || strings.HasPrefix(relative, "../") {
		return "", OutsideWorkspace(raw)
	}
	cleaned := path.Join(Root, relative)
	if cleaned != strings.TrimSpace(cleaned) {
		return CleanPath(cleaned) // a slash had hidden the space at its end
	}
	return cleaned, CheckPathText("path", cleaned)
}

// OutsideWorkspace refuses a path that leaves the workspace.
func OutsideWorkspace(raw string) error {
	return Errorf(InvalidArgs, "The path %s is outside the workspace. Give a path from the repository's root, such as /apps/web.", Quote(raw))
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

// CleanGlob returns a glob as stored: from the root, with no leading slash.
func CleanGlob(raw string) (string, error) {
	if err := CheckPathText("glob", raw); err != nil {
		return "", err
	}
	glob := strings.TrimSpace(raw)
	for strings.HasPrefix(glob, "/") || strings.HasPrefix(glob, "./") {
		_, glob, _ = strings.Cut(glob, "/")
		glob = strings.TrimSpace(glob)
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	if strings.Contains("/"+glob+"/", "/../") {
		return "", OutsideWorkspace(raw)
	}
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return "", Errorf(InvalidArgs, "%s is not a valid glob. Write it from the repository's root, such as src/**/*.ts, and close every [ and {.", Quote(raw))
	}
	return glob, CheckPathText("glob", glob)
}

// Covers reports whether target is scope or lies below it.
func Covers(scope, target string) bool {
	return scope == Root || target == scope || (strings.HasPrefix(target, scope) && target[len(scope)] == '/')
}

// Lineage returns a cleaned path and its ancestors, nearest first.
func Lineage(cleaned string) []string {
	lineage := []string{cleaned}
	for strings.LastIndexByte(cleaned, '/') >= 0 && cleaned != Root {
		cleaned = path.Dir(cleaned)
		lineage = append(lineage, cleaned)
	}
	return lineage
}

// Depth counts the segments of a cleaned path.
func Depth(cleaned string) int {
	if cleaned == Root {
		return 0
	}
	return strings.Count(cleaned, "/")
}

var literalBrackets = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

// MatchesGlob reports whether a file matches a glob. Brackets are tried both as
// a character class and literally, because route folders such as app/[id] are common.
func MatchesGlob(glob, file string) bool {
	file = strings.TrimPrefix(file, "/")
	return doublestar.MatchUnvalidated(glob, file) ||
		(strings.Contains(glob, "[") && doublestar.MatchUnvalidated(literalBrackets.Replace(glob), file))
}
