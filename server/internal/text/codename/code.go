package codename

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
)

// MaxFileBytes is the size past which a file is data, or generated.
const MaxFileBytes = 512 << 10

// notCode is prose, pictures and records of the past, in which a name's presence says nothing.
var notCode = strings.Fields(`.md .mdc .mdx .markdown .txt .rst .adoc .lock .sum .snap .svg .jsonl .csv .log .map .patch .diff .po .ipynb
	.png .jpg .jpeg .gif .webp .ico .pdf .woff .woff2 .ttf .mp3 .mp4 .wasm .zip .gz .db`)

// IsCode reports whether a file may be a program, or its settings.
func IsCode(file knowledge.Path) bool {
	name := strings.ToLower(file.Base())
	isRecord := strings.Contains(name, "-lock.") || strings.Contains(name, "changelog") || strings.Contains(name, ".min.")
	return !isRecord && !strings.HasSuffix(name, "rules") && !slices.Contains(notCode, path.Ext(name)) && !file.Contains("/.freshet/")
}

var languages = map[string]string{
	".ts": "js", ".tsx": "js", ".js": "js", ".jsx": "js", ".java": "jvm", ".kt": "jvm", ".c": "c", ".cpp": "c", ".h": "c",
	".py": "py", ".go": "go", ".rs": "rs", ".cs": "cs", ".rb": "rb", ".php": "php", ".swift": "swift",
}

// LanguageOf returns a word that is the same for files which can use each other's names, or "" for settings and rarer languages.
func LanguageOf(file knowledge.Path) string { return languages[path.Ext(file.Base())] }

var (
	asideFolders = strings.Fields(`__mocks__ fixtures __fixtures__ e2e examples example samples
		demo demos references playground templates docs vendor node_modules migrations codemods`)
	testFolder = lazy.Regexp(`(?:^|[._-])test(?:s|ing|data|utils?|kit)?(?:$|[._-])|Test(?:s|ing)?(?:$|\.)`)
	testFile   = lazy.Regexp(`^test_|[._-](?:test|spec|test-d)\.\w+$`)
)

// IsAside reports whether a file stands beside the program, as a test or a sample does. A name can outlive its use there.
func IsAside(file knowledge.Path) bool {
	isAsideFolder := func(name string) bool {
		// The pattern is slow, and both "test" and "Test" have these letters.
		return slices.Contains(asideFolders, name) || (strings.Contains(name, "est") && testFolder().MatchString(name))
	}
	return slices.ContainsFunc(strings.Split(string(file.Dir()), "/"), isAsideFolder) || testFile().MatchString(file.Base())
}

// IsComment reports whether a line of code starts as a comment does in most languages.
func IsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "/*")
}

var (
	afterKeyword = lazy.Regexp(`(?:^|\W)(?:func|function\*?|def|defp|fn|fun|class|interface|type|struct|enum|trait|record|object|` +
		`const|static|mod|module|defmodule|protocol|#\s*define)\s+(?:\([^()]*\)\s*)?$`)
	startsMember  = lazy.Regexp(`^\s*(?:(?:pub|public|private|protected|readonly|static|async|export)\s+)*$`)
	hasHumps      = lazy.Regexp(`[a-z][A-Z]`)
	passedValue   = lazy.Regexp(`^: [^(]*,\s*$`)
	followsMember = lazy.Regexp(`^(?:\??:\s*\S|\s*=[^=]|(?:<.*>)?\(.*[{(]\s*$|\(\s*$)`)
)

// IsDeclared reports whether a line of code defines a name, and does not only use one that a library may define.
// A name in quotes counts: it is a flag, a variable or a key that the program reads.
func IsDeclared(file knowledge.Path, line, name string) bool {
	// The settings of an editor or an assistant name other programs' things.
	if file.Contains("/.") && strings.HasPrefix(path.Ext(file.Base()), ".json") {
		return false
	}
	before, after, _ := strings.Cut(line, name)
	if slices.Contains(typeFirst, path.Ext(file.Base())) && isAfterItsType(before, after) {
		return true
	}
	opening := strings.TrimRight(before, "-")
	// An attribute's value, and the key of a value in a list, are most often handed to a library.
	isPassed := before == opening && strings.HasSuffix(before, `="`)
	if isPassed || (passesByName(file) && strings.TrimSpace(before) == "" && passedValue().MatchString(after)) {
		return false
	}
	isQuoted := (strings.HasSuffix(opening, `"`) || strings.HasSuffix(opening, "'")) && strings.IndexAny(after, `"', `) == 0
	// In quotes, a name with humps is most often one to look up in a library or a service.
	if isQuoted && hasHumps().MatchString(name) && LanguageOf(file) != "" && !strings.HasPrefix(strings.TrimLeft(after, `"'`), ":") {
		isQuoted = false
	}
	// With no space, lower_case=1 passes an argument.
	if strings.HasPrefix(after, "=") && name != strings.ToUpper(name) {
		return afterKeyword().MatchString(before)
	}
	return isQuoted || afterKeyword().MatchString(before) || strings.HasSuffix(before, "env.") ||
		(startsMember().MatchString(before) && followsMember().MatchString(strings.TrimRight(after, "\r\n")))
}

// passesByName reports whether "name: value," is an argument in a file's language, where in others it is a field and its type.
func passesByName(file knowledge.Path) bool {
	return slices.Contains([]string{"js", "cs", "rb"}, LanguageOf(file)) || path.Ext(file.Base()) == ".dart"
}

// Declares reports whether some code defines a word, which may be too plain to be a name. Being in quotes is then not enough.
func Declares(file knowledge.Path, code, word string) bool {
	if !strings.Contains(code, word) {
		return false
	}
	for line := range strings.Lines(code) {
		at := indexOfWord(line, word)
		if at < 0 || IsComment(line) || strings.ContainsAny(line[max(0, at-1):at], `"'`) {
			continue
		}
		// The word may also be a part of an earlier one on its line.
		if IsDeclared(file, line[:at]+"\x00"+line[at+len(word):], "\x00") {
			return true
		}
	}
	return false
}

// HasWord reports whether a text has a word whole.
func HasWord(text, word string) bool { return indexOfWord(text, word) >= 0 }

func indexOfWord(text, word string) int {
	isInWord := func(at int) bool { return at >= 0 && at < len(text) && IsInName(text[at]) && text[at] != '-' }
	for done := 0; ; done++ {
		at := strings.Index(text[done:], word)
		if at < 0 {
			return -1
		}
		if done += at; !isInWord(done-1) && !isInWord(done+len(word)) {
			return done
		}
	}
}

// typeFirst are the languages in which a declaration has no keyword, and starts with a type.
var typeFirst = strings.Fields(".c .h .cc .cpp .cxx .hpp .cs .java .dart .groovy .m")

var (
	typeBefore = lazy.Regexp(`^\s*(?:[A-Za-z_@][\w.:]*(?:<.*>)?(?:\[,*\])*\??[\s*&]+)+(?:\w+::)?$`)
	// These stand before a name that is only used.
	usingWord = lazy.Regexp(`\b(?:return|new|throw|throws|await|yield|else|case|goto|assert|extern|using|import|extends|implements|` +
		`is|as|in|do|delete|var|sizeof)\b`)
	memberAfter = lazy.Regexp(`^(?:<[^()]*>)?\s*\(|^\s*(?:\{\s*(?:get|set|init)\b|=>)`)
	fieldBefore = lazy.Regexp(`\b(?:public|protected|private|internal|static|const)\b`)
	fieldAfter  = lazy.Regexp(`^\s*(?:[;=\[]|$)`)
)

func isAfterItsType(before, after string) bool {
	if !typeBefore().MatchString(before) || usingWord().MatchString(before) {
		return false
	}
	return memberAfter().MatchString(after) || (fieldBefore().MatchString(before) && fieldAfter().MatchString(after))
}

// A longer line is data, or generated.
const longestLine = 500

// RenamedTo returns what a change plainly renamed a name to, or "". Plainly means that most of the lines which had it
// are there still but for one other name, which is the same in all of them, and new to those files.
func RenamedTo(name, before, after string) string {
	newNames := newNamesByLine(before, after)
	var renames []string
	lines := 0
	for line := range strings.Lines(before) {
		if !Has(line, name) {
			continue
		}
		lines++
		// A line that has little but the name, as in a list, could have become any other.
		if rest := without(line, name); len(newNames[rest]) == 1 && len(rest) >= 2*Shortest {
			renames = append(renames, newNames[rest][0])
		}
	}
	if 2*len(renames) <= lines || len(slices.Compact(renames)) > 1 {
		return ""
	}
	return renames[0]
}

// newNamesByLine lists the names that only the later text has, by what is left of their lines without them.
func newNamesByLine(before, after string) map[string][]string {
	oldNames := map[string]bool{}
	for _, old := range In(before) {
		oldNames[old] = true
	}
	newNames := map[string][]string{}
	for line := range strings.Lines(after) {
		if len(line) > longestLine {
			continue
		}
		for _, name := range In(line) {
			if oldNames[name] {
				continue
			}
			if rest := without(line, name); !slices.Contains(newNames[rest], name) && len(newNames[rest]) < 2 {
				newNames[rest] = append(newNames[rest], name)
			}
		}
	}
	return newNames
}

// without leaves a name where it is only a part of a longer one, or the rows of a table would pass for one another.
func without(line, name string) string {
	var rest strings.Builder
	done := 0
	for at, found := range In(line) {
		if found == name {
			rest.WriteString(line[done:at] + "\x00")
			done = at + len(name)
		}
	}
	return strings.TrimSpace(rest.String() + line[done:])
}
