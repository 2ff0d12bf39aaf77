package knowledge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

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
		return "", Errorf(InvalidArgs,
			"%s is not a valid glob. Write it from the repository's root, such as src/**/*.ts, and close every [ and {.", Quote(raw))
	}
	return glob, CheckPathText("glob", glob)
}

var literalBrackets = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

// MatchesGlob reports whether a file matches a glob from the root.
func MatchesGlob(glob string, file Path) bool { return CompileGlob(glob)(file) }

// CompileGlob returns the test of a glob, for a caller with many files to try. Brackets are
// tried both as a character class and literally, because route folders such as app/[id] are common.
func CompileGlob(glob string) func(Path) bool {
	matches := matcher(glob)
	if !strings.Contains(glob, "[") {
		return matches
	}
	matchesLiterally := matcher(literalBrackets.Replace(glob))
	return func(file Path) bool { return matches(file) || matchesLiterally(file) }
}

// doublestar backtracks, so its cost multiplies with each {a,b} group. Past these counts a regular expression does the work.
const (
	mostGroups = 3
	mostCommas = 24
)

func matcher(glob string) func(Path) bool {
	if strings.Count(glob, "{") <= mostGroups && strings.Count(glob, ",") <= mostCommas {
		return func(file Path) bool { return doublestar.MatchUnvalidated(glob, file.Rel()) }
	}
	pattern, err := regexp.Compile(globPattern(glob))
	return func(file Path) bool { return err == nil && pattern.MatchString(file.Rel()) }
}

var globToken = regexp.MustCompile(`(?s)\\.|\[(?:\\.|[^\]\\])+\]|/\*\*$|\*\*/?|.`)

// globPattern translates a glob to RE2, whose cost grows only with the lengths of the pattern and the path.
func globPattern(glob string) string {
	var pattern strings.Builder
	depth := 0
	previous := "/"
	for _, token := range globToken.FindAllString(glob, -1) {
		startsSegment := strings.HasSuffix(previous, "/") || previous == "{" || previous == ","
		switch {
		case token == "/**":
			pattern.WriteString("(?:/.*)?")
		case token == "**/" && startsSegment:
			pattern.WriteString("(?:.*/)?")
		case token == "**" && startsSegment:
			pattern.WriteString(".*")
		case token[0] == '*':
			pattern.WriteString("[^/]*" + strings.TrimLeft(token, "*"))
		case token == "?":
			pattern.WriteString("[^/]")
		case token == "{":
			depth++
			pattern.WriteString("(?:")
		case token == "}" && depth > 0:
			depth--
			pattern.WriteString(")")
		case token == "," && depth > 0:
			pattern.WriteString("|")
		case len(token) > 2 && token[0] == '[':
			pattern.WriteString(strings.Replace(token, "[!", "[^", 1))
		default:
			pattern.WriteString(regexp.QuoteMeta(strings.TrimPrefix(token, `\`)))
		}
		previous = token
	}
	return "(?s)^" + pattern.String() + "$"
}

// GlobsCover reports whether one of some globs matches a file, or a folder above it.
func GlobsCover(globs []string, file Path) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return MatchesGlob(glob, file) || MatchesGlob(glob+"/**", file) })
}
