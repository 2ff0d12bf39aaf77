package mentions

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/text/codename"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

var (
	// A span that is one name, perhaps qualified or called: `Cart.addItem()`.
	symbolSpan = lazy.Regexp(`^(?:\w+(?:\.|::|#))*(\w{7,80})(?:\([^()]*\))?$`)
	// A name of several words cannot be mistaken for prose.
	severalWords = lazy.Regexp(`^_*[A-Za-z][A-Za-z0-9]*(?:[a-z0-9][A-Z]|_[A-Za-z])\w+$`)
)

// Name is a mention of something in the code: a symbol, a flag, a variable, a setting or a package.
type Name struct {
	Start int
	Name  string
	Form  Form
	// IsFlag is set if it is written with two dashes, and IsSymbol if it is an identifier with a code span to itself.
	IsFlag, IsSymbol bool
}

// End is the offset just past the name.
func (n Name) End() int { return n.Start + len(n.Name) }

// readCodeNames reads the names that could not be ordinary words, but for those that are part of a path or an address.
func (t *Text) readCodeNames() (found []Name) {
	body := t.Text[t.BodyStart:]
	for at, written := range codename.In(body) {
		n := Name{Start: t.BodyStart + at, Name: written, Form: InProse}
		n.IsFlag = strings.HasPrefix(written, "--") || strings.HasSuffix(body[:at], "--")
		if code, isCode := t.CodeAt(n.Start); isCode && code.IsBlock {
			n.Form = InBlock
		} else if isCode {
			n.Form, n.IsSymbol = InSpan, isSymbol(t.Slice(code.Span), n.Start-code.Start)
		}
		isHyphenated := n.Form == InProse && !n.IsFlag && written[0] != '@' && strings.Contains(written, "-")
		isWithin := len(found) > 0 && n.Start < found[len(found)-1].End()
		if !isHyphenated && !isWithin && !t.isVariableOfSample(n) && (n.IsSymbol || !isInPath(body[:at], written, body[at+len(written):])) {
			found = append(found, n)
		}
	}
	own := t.samplesOwn(found)
	return slices.DeleteFunc(found, func(n Name) bool { return own[n.Name] || namesAStyle(n.Name) })
}

// namesAStyle reports whether a name is that of a way to write names, such as camelCase.
func namesAStyle(name string) bool {
	words := codename.Words(name)
	return len(words) > 1 && words[len(words)-1] == "case" &&
		slices.Contains([]string{"camel", "pascal", "snake", "kebab", "upper", "lower", "title"}, words[len(words)-2])
}

// madeInSample ends the words before a name that a sample of code makes up: a variable, a function, or the id of something.
var madeInSample = lazy.Regexp(`(?:\b(?:const|let|var|function|def|func|fn|class)\s+|\b(?:id|name|key):\s*["'])$`)

// samplesOwn returns the names that the text's code blocks define for themselves.
func (t *Text) samplesOwn(names []Name) map[string]bool {
	own, isNamedOutside := map[string]bool{}, map[string]bool{}
	for _, n := range names {
		if n.Form != InBlock {
			isNamedOutside[n.Name] = true
		} else if !own[n.Name] && madeInSample().MatchString(t.Text[max(0, n.Start-12):n.Start]) {
			own[n.Name] = true
		}
	}
	// A block may also quote a definition that the text is about.
	maps.DeleteFunc(own, func(name string, _ bool) bool { return isNamedOutside[name] })
	return own
}

// isVariableOfSample reports whether a name in a code block is written as a local variable is, and is not called or imported.
func (t *Text) isVariableOfSample(n Name) bool {
	isLowerCamel := n.Name[0] >= 'a' && !strings.ContainsAny(n.Name, "-_")
	return n.Form == InBlock && isLowerCamel && !strings.ContainsAny(t.Text[n.End():min(len(t.Text), n.End()+1)], "(<:") && !t.IsImported(n)
}

// lead is what comes before a name in its code span, or on its line.
func (t *Text) lead(n Name) string {
	start := max(0, n.Start-200)
	if code, ok := t.CodeAt(n.Start); ok && !code.IsBlock {
		start = max(start, code.Start)
	}
	lead := t.Text[start:n.Start]
	return strings.TrimLeft(lead[strings.LastIndexByte(lead, '\n')+1:], " \t$")
}

// IsImported reports whether a name is in a statement that imports it.
func (t *Text) IsImported(n Name) bool {
	return strings.HasPrefix(t.lead(n), "import ") || strings.HasPrefix(t.lead(n), "from ")
}

// IsCalled reports whether a name is written as a function's is. No library makes that from another spelling.
func (t *Text) IsCalled(n Name) bool { return strings.HasPrefix(t.Text[n.End():], "()") }

// IsSetInEnvironment reports whether a name is a variable that a line of a shell exports.
func (t *Text) IsSetInEnvironment(n Name) bool {
	return t.lead(n) == "export " && strings.HasPrefix(t.Text[n.End():], "=")
}

// IsValue reports whether a name is given to a variable or a flag, as in TERM=xterm-256color. Such values are often another program's.
func (t *Text) IsValue(n Name) bool { return strings.HasSuffix(t.Text[:n.Start], "=") }

var (
	listItem    = lazy.Regexp(`^\s*(?:[-*+]|\d+[.)]) `)
	styleBefore = lazy.Regexp(`(?i)\b(camel|pascal|snake|kebab)[-_ ]?case\b`)
	etcAfter    = lazy.Regexp(`^[^.;:]{0,80}, etc\b`)
)

// IllustratesAPoint reports whether a name only shows what such names look like, or is in what is announced as an example.
func (t *Text) IllustratesAPoint(n Name) bool {
	words := t.WordingAround(n.Start, n.End())
	isOneOfMany := styleBefore().MatchString(words.before) || etcAfter().MatchString(words.after)
	return isOneOfMany || words.IsAnExample() || t.isInListOfExamples(n.Start) || t.isUnderAnExampleLabel(n.Start)
}

func (t *Text) isInListOfExamples(offset int) bool {
	const mostItems = 12
	for range mostItems {
		start := markdown.LineStart(t.Text, offset)
		if start == 0 || !listItem().MatchString(t.LineAt(offset)) {
			break
		}
		offset = start - 1
		if announcesExamples(t.LineAt(offset)) {
			return true
		}
	}
	return false
}

func (t *Text) isUnderAnExampleLabel(offset int) bool {
	above := strings.TrimSpace(t.Text[:markdown.LineStart(t.Text, offset)])
	return announcesExamples(above[markdown.LineStart(above, len(above)):])
}

func announcesExamples(line string) bool {
	return isLabel(line) && exampleHeading().MatchString(line)
}

var commonTools = strings.Fields(`git gh npm npx pnpm yarn bun node deno tsc uv uvx pip python python3 pytest go cargo rustup docker
	kubectl helm curl make aws gcloud terraform brew apt apt-get dotnet mvn gradle`)

// commonFlags are those of git and the package managers that rules name with no command.
var commonFlags = strings.Fields(`--no-verify --force-with-lease --no-ff --ff-only --no-edit --no-pager --no-gpg-sign --frozen-lockfile
	--legacy-peer-deps --save-dev --no-cache --all-features --all-targets`)

var commonVariable = lazy.Regexp(`^(?:(?:GITHUB|GH|NODE|RUST)_(?:TOKEN|OUTPUT|ENV|ACTIONS|OPTIONS|LOG|BACKTRACE)$|(?:CARGO|XDG|DOTNET)_)`)

// MayBeAnotherTools reports whether a name is given to a program that the repository is unlikely to have written.
func (t *Text) MayBeAnotherTools(n Name) bool {
	program, _, _ := strings.Cut(t.lead(n), " ")
	// PowerShell's parameters have one dash, and the tags of HTML and SVG start in lower case.
	isParameter := strings.HasSuffix(t.Text[:n.Start], " -") && unicode.IsUpper(rune(n.Name[0]))
	isTag := strings.HasSuffix(t.Text[:n.Start], "`<") && unicode.IsLower(rune(n.Name[0])) && !strings.ContainsAny(n.Name, "-_")
	isFlag := n.IsFlag && (slices.Contains(commonTools, program) || slices.Contains(commonFlags, "--"+n.Name))
	return isParameter || isTag || isFlag || commonVariable().MatchString(n.Name)
}

func isSymbol(span string, offset int) bool {
	if len(span) > 200 {
		return false
	}
	match := symbolSpan().FindStringSubmatchIndex(span)
	return match != nil && match[2] == offset && severalWords().MatchString(span[match[2]:match[3]])
}

var fileEnding = lazy.Regexp(`^\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|sql|md[cx]?|json|ya?ml|toml|txt|html|css|test|spec|server|config)\b`)

func isInPath(before, name, after string) bool {
	if name[0] == '@' {
		return strings.HasSuffix(before, "/") || fileEnding().MatchString(after[:min(len(after), 8)])
	}
	isAnchor := strings.HasSuffix(before, "#") && strings.Contains(name, "-")
	// A folder that the program makes, such as .shop-cache/, is a name in its code.
	startsPath := strings.HasPrefix(after, "/") && !strings.HasSuffix(before, ".")
	return strings.HasSuffix(before, "/") || startsPath || isAnchor ||
		(strings.HasPrefix(after, ".") && fileEnding().MatchString(after[:min(len(after), 8)]))
}

// EndsASnippet reports whether a name is the last of several words in its code span, where it often stands for any name.
func (t *Text) EndsASnippet(n Name) bool {
	return strings.HasSuffix(t.lead(n), " ") && strings.HasPrefix(t.Text[n.End():], "`")
}
