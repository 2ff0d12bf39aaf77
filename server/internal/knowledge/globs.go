package knowledge

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// MaxGlobChoices limits the product of the sizes of a glob's {a,b} groups, since doublestar tries every combination.
const MaxGlobChoices = 1000

// CleanGlob returns a glob as stored: from the root, with no leading slash.
func CleanGlob(raw string) (string, error) {
	glob, err := cleanStoredGlob(raw)
	if err != nil {
		return "", err
	}
	return glob, CheckGlobChoices(glob)
}

// cleanStoredGlob takes a glob with any number of choices, as an entry or an export from before that limit may have.
func cleanStoredGlob(raw string) (string, error) {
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

// CheckGlobChoices refuses globs that would take too long to match.
func CheckGlobChoices(globs ...string) error {
	if at := slices.IndexFunc(globs, hasTooManyChoices); at >= 0 {
		return Errorf(TooLarge, "The {a,b} groups of %s make over %d combinations, which is the limit. Split it into several globs.",
			Quote(globs[at]), MaxGlobChoices)
	}
	return nil
}

func hasTooManyChoices(glob string) bool {
	product := 1
	var openSizes []int
	for i := 0; i < len(glob) && product <= MaxGlobChoices; i++ {
		last := len(openSizes) - 1
		switch {
		case glob[i] == '\\':
			i++
		case glob[i] == '{':
			openSizes = append(openSizes, 1)
		case glob[i] == '}' && last >= 0:
			openSizes = openSizes[:last]
		case glob[i] == ',' && last >= 0:
			product += product / openSizes[last]
			openSizes[last]++
		}
	}
	return product > MaxGlobChoices
}

var literalBrackets = strings.NewReplacer(`\[`, `\[`, `\]`, `\]`, "[", `\[`, "]", `\]`)

// MatchesGlob reports whether a file matches a glob from the root.
func MatchesGlob(glob string, file Path) bool { return CompileGlob(glob)(file) }

// CompileGlob returns the test of a glob, for a caller with many files to try. Brackets are
// tried both as a character class and literally, because route folders such as app/[id] are common.
// A glob with too many choices matches nothing.
func CompileGlob(glob string) func(Path) bool {
	if hasTooManyChoices(glob) {
		return func(Path) bool { return false }
	}
	// Git may hold an accent apart from its letter, and a text show them as one.
	glob = norm.NFC.String(glob)
	readings := []string{glob}
	if strings.Contains(glob, "[") {
		readings = append(readings, literalBrackets.Replace(glob))
	}
	return func(file Path) bool {
		name := norm.NFC.String(file.Rel())
		return slices.ContainsFunc(readings, func(reading string) bool { return doublestar.MatchUnvalidated(reading, name) })
	}
}

// GlobsCover reports whether one of some globs matches a file, or a folder above it.
func GlobsCover(globs []string, file Path) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return MatchesGlob(glob, file) || MatchesGlob(glob+"/**", file) })
}
