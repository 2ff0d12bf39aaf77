package mentions

import (
	"strings"
	"unicode"

	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// PackageUse is how plainly a word is used as a package's name.
type PackageUse int

// The uses, from the loosest to the plainest.
const (
	// AsWord may be nothing but an ordinary word.
	AsWord PackageUse = iota
	// AsName is a whole code span, a capital inside a sentence, or a spelling that no word has.
	AsName
	// AsFetched is run by a tool such as npx, which fetches what is not installed.
	AsFetched
	// AsInstalled is imported, or run from the project's own environment.
	AsInstalled
)

// Package is a word that may name a package.
type Package struct {
	Start int
	// Name is Written in lower case.
	Written, Name string
}

// End is the offset just past the word.
func (p Package) End() int { return p.Start + len(p.Written) }

// Packages lists the words of the body that isPackage accepts, in lower case. A module, such as a.b or @a/b/c, gives its package.
func (t *Text) Packages(isPackage func(name string) bool) (found []Package) {
	const shortest = 3
	for start := t.BodyStart; start < len(t.Text); start++ {
		end := start
		for end < len(t.Text) && isPackageByte(t.Text[end]) {
			end++
		}
		word := strings.TrimRight(t.Text[start:end], "./-")
		for len(word) >= shortest {
			if name := strings.ToLower(word); isPackage(name) {
				found = append(found, Package{Start: start, Written: word, Name: name})
				break
			}
			word = word[:max(0, strings.LastIndexAny(word[:min(len(word), longestPackage)], "./"))]
		}
		start = end
	}
	return found
}

const longestPackage = 214

func isPackageByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '-' && c <= '9' || c == '@' || c == '_'
}

var (
	runsInstalled = lazy.Regexp(`\b((uv|poetry|pdm|pipenv) run|(pnpm|bundle) exec|python3? -m) +$`)
	runsFetched   = lazy.Regexp(`\b(npx|bunx|uvx|pnpx|dlx)( +-\S+)* +$`)
	imports       = lazy.Regexp(`(\b(from|import) +|\b(require|import)\()["']$|^\s*(from|import) +$`)
	// After these a capital may only be the start of a sentence, and what follows has to show that it is a name.
	opensSentence = lazy.Regexp(`(^|[.!?:|#>]|^\s*[-*+]|\d\))[\s*_"\[]*$`)
	endsLabel     = lazy.Regexp(`^[*_]*\s*($|[,:|(+]|[-–—] |(for|is|v?\d+)\b)`)
)

// UseOf reads how a word is used.
func (t *Text) UseOf(p Package) PackageUse {
	const context = 40
	before := t.Text[max(0, p.Start-context):p.Start]
	before = before[markdown.LineStart(before, len(before)):]
	after, _, _ := strings.Cut(t.Text[p.End():min(len(t.Text), p.End()+context)], "\n")
	code, inCode := t.CodeAt(p.Start)
	isScoped := p.Name[0] == '@'
	isPartOfMore := len(after) > 1 && (after[0] == '/' || (after[0] == '.' && unicode.IsLetter(rune(after[1]))))
	switch {
	case inCode && (imports().MatchString(before) || runsInstalled().MatchString(before)):
		return AsInstalled
	case inCode && runsFetched().MatchString(before):
		return AsFetched
	case isScoped:
		return AsName
	case isPartOfMore:
		return AsWord
	case inCode && !code.IsBlock:
		return nameIf(t.Slice(code.Span) == p.Name)
	case inCode && !strings.Contains(before, "# "):
		return AsWord
	case strings.ContainsAny(p.Name, "-_./"):
		return AsName
	}
	return nameIf(p.Written != p.Name && (!opensSentence().MatchString(before) || endsLabel().MatchString(after)))
}

func nameIf(isName bool) PackageUse {
	if isName {
		return AsName
	}
	return AsWord
}

var rejection = lazy.Regexp(`(?i)\b(not|never|no|avoid|don['’]t|without|unlike|vs|versus|instead|over|like|compatible|if|legacy)\b`)

// TurnsItDown reports whether the words advise against a package, or only compare something with it.
func (w Wording) TurnsItDown() bool {
	before, after := w.near()
	return rejection().MatchString(before + " " + after)
}
