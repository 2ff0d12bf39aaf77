package drift

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
)

// form is the kind of place in which a path is mentioned.
type form int

const (
	inProse form = iota
	inSpan
	inBlock
	inTree
	inLink
	// inURL is a link into the repository's own default branch on a code host.
	inURL
)

// mention is words that may name a path.
type mention struct {
	start int
	// written is the words, and path what they say: cleaned, with no leading or trailing slash.
	written, path string
	form          form
	isRooted      bool
	isFolder      bool
	// repository is the name in an inURL mention.
	repository string
}

func (m mention) end() int { return m.start + len(m.written) }

func (m mention) isGlob() bool { return strings.Contains(m.path, "*") }

// isBare reports whether the mention is a name with no folder.
func (m mention) isBare() bool { return !strings.Contains(m.path, "/") }

// looksLikeAPath tells src/a.ts and docs/ from read/write and fix/login, which may be anything.
func (m mention) looksLikeAPath() bool {
	return m.isFolder || hasExtension(m.path) || strings.HasPrefix(m.written, ".") || strings.Count(m.path, "/") >= 2 || m.form >= inTree
}

func hasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && len(extension) <= 12 && unicode.IsLetter(rune(extension[1]))
}

var (
	linkTarget = lazy.Regexp(`(?m)(?:\]\(|^[ \t]*\[[^\]^\n]+\]:[ \t]+|\b(?:href|src)=")(?:<([^>\n]+)>|((?:[^\s()"]|\([^\s()]*\))+))`)
	anyURL     = lazy.Regexp("[a-zA-Z][a-zA-Z0-9+.-]*://[^\\s<>\"'`)\\]]+")
	ownBranch  = lazy.Regexp(`^https?://[^/]+/[^/]+/([^/]+)/(?:(?:-/)?(?:blob|tree|raw)/|refs/heads/)?(?:main|master|HEAD)/([^#?]*[^#?.,;:])`)
	// A segment may be a route folder, as in app/(shop)/[id]/page.tsx.
	routeSegment = lazy.Regexp(`^(?:\[{1,2}[\w.-]+\]{1,2}|\([\w.-]+\))`)
)

// readMentions lists, in order, all that could be a path. Most are not, and the evidence settles it.
func (d *Document) readMentions() []mention {
	// Each reader blanks what it has understood, so that the next does not read it again.
	rest := []byte(d.Text)
	blank(rest, 0, d.bodyStart)
	found := slices.Concat(d.urlMentions(rest), d.linkMentions(rest), d.treeMentions(rest), d.spanMentions(rest), d.wordMentions(rest))
	found = slices.DeleteFunc(found, func(m mention) bool {
		return m.path == "." || len(m.path) > knowledge.MaxPathBytes || strings.Trim(m.path, "./*") == ""
	})
	slices.SortStableFunc(found, func(a, b mention) int { return a.start - b.start })
	return found
}

func blank(text []byte, start, end int) {
	for i := start; i < end; i++ {
		text[i] = ' '
	}
}

func newMention(start int, written, meant string, in form) mention {
	meant = strings.ReplaceAll(meant, `\`, "/")
	return mention{
		start: start, written: written, form: in, path: path.Clean(strings.Trim(meant, "/")),
		isRooted: strings.HasPrefix(meant, "/"), isFolder: strings.HasSuffix(meant, "/"),
	}
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (d *Document) urlMentions(rest []byte) (found []mention) {
	for at := range d.matchesInLines(anyURL(), containsAny("://")) {
		address := d.Text[at[0]:at[1]]
		if match := ownBranch().FindStringSubmatchIndex(address); match != nil {
			written := address[match[4]:match[5]]
			m := newMention(at[0]+match[4], written, "/"+unescaped(written), inURL)
			m.repository = address[match[2]:match[3]]
			found = append(found, m)
		}
		blank(rest, at[0], at[1])
	}
	return found
}

func (d *Document) linkMentions(rest []byte) (found []mention) {
	for match := range d.matchesInLines(linkTarget(), containsAny("](", "]:", `href="`, `src="`)) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		if _, inCode := d.code.At(start); inCode {
			continue
		}
		blank(rest, start, end)
		// Cursor writes links from the root as mdc:path.
		target, isCursorLink := strings.CutPrefix(d.Text[start:end], "mdc:")
		start = end - len(target)
		if target = target[:strings.IndexAny(target+"#", "#?")]; target != "" && !strings.Contains(target, ":") {
			m := newMention(start, target, unescaped(target), inLink)
			m.isRooted = m.isRooted || (isCursorLink && !strings.HasPrefix(target, "../"))
			found = append(found, m)
		}
	}
	return found
}

// spanMentions takes a code span whole when it has letters at which a word in prose would end.
func (d *Document) spanMentions(rest []byte) (found []mention) {
	for _, code := range d.code {
		text := string(rest[code.Start:code.End])
		if code.IsBlock || !strings.ContainsAny(text, `/.\`) || strings.ContainsAny(text, "\n|<>{}=:\"'") {
			continue
		}
		switch {
		case strings.Contains(text, " "):
			// It may be a name with a space, or a command with paths in it, so it is read both ways.
			if hasExtension(text) && strings.Contains(text[:strings.IndexByte(text, ' ')], "/") && text == d.Text[code.Start:code.End] {
				found = append(found, newMention(code.Start, text, text, inSpan))
			}
		case strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }):
			found = append(found, newMention(code.Start, text, text, inSpan))
			blank(rest, code.Start, code.End)
		}
	}
	return found
}

// isPathRune leaves out the scripts that are written without spaces, whose text touches a path.
func isPathRune(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./*@~$+", r)
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek)
}

func (d *Document) wordMentions(rest []byte) (found []mention) {
	for start := 0; start < len(rest); {
		end := wordEnd(rest, start)
		if end == start {
			_, size := utf8.DecodeRune(rest[start:])
			start += size
			continue
		}
		if m, ok := d.wordMention(start, end); ok {
			found = append(found, m)
		}
		start = end
	}
	return found
}

func wordEnd(text []byte, start int) int {
	end := start
	for end < len(text) {
		r, size := utf8.DecodeRune(text[end:])
		if (r == '[' || r == '(') && end > start && text[end-1] == '/' {
			size = len(routeSegment().Find(text[end:]))
		} else if !isPathRune(r) {
			size = 0
		}
		if size == 0 {
			break
		}
		end += size
	}
	return end
}

func (d *Document) wordMention(start, end int) (mention, bool) {
	word := d.Text[start:end]
	isLikeMakefile := strings.HasSuffix(word, "file") && unicode.IsUpper(rune(word[0]))
	if !strings.ContainsAny(word, "/.") && !isLikeMakefile {
		return mention{}, false
	}
	in := inProse
	if code, ok := d.code.At(start); ok {
		in = map[bool]form{false: inSpan, true: inBlock}[code.IsBlock]
	}
	// What touches a placeholder, as in plugins/<name>/main.py or {id}.json, is only part of a name.
	afterPlaceholder := start > 0 && strings.ContainsRune(">}])%", rune(d.Text[start-1])) && strings.ContainsRune("/.-_", rune(word[0]))
	beforePlaceholder := end < len(d.Text) && strings.ContainsRune("<{[(", rune(d.Text[end])) && !strings.HasSuffix(word, "/")
	if afterPlaceholder || (beforePlaceholder && (in != inProse || d.Text[end] == '{')) {
		return mention{}, false
	}
	if in == inProse {
		start, word = withoutEmphasis(start, word)
	}
	word = strings.TrimRight(word, ".-")
	// An @ import names a document. Any other @ starts a package or an alias.
	if imported, ok := strings.CutPrefix(word, "@"); ok && in == inProse && hasExtension(imported) && !strings.HasPrefix(imported, "/") {
		start, word = start+1, imported
	}
	if word == "" || strings.ContainsRune("@~$-", rune(word[0])) || strings.Contains(word, "//") || strings.Contains(word, "/.../") {
		return mention{}, false
	}
	m := newMention(start, word, word, in)
	return m, !m.isBare() || m.looksLikeAPath() || (in == inSpan && strings.HasSuffix(word, "file"))
}

// withoutEmphasis strips the stars of **bold**, which would otherwise be read as a glob.
func withoutEmphasis(start int, word string) (int, string) {
	word = strings.TrimRight(word, ".")
	if inner := strings.TrimLeft(word, "*"); !strings.HasPrefix(inner, "/") && (!strings.HasPrefix(inner, ".") || strings.HasSuffix(word, "*")) {
		start, word = start+len(word)-len(inner), inner
		if inner != strings.TrimRight(inner, "*") && !strings.HasSuffix(inner, "/*") {
			word = strings.TrimRight(inner, "*")
		}
	}
	return start, word
}
