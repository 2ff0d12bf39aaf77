package mentions

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// Form is the kind of place in which a path is mentioned.
type Form int

// The forms, from the loosest to the most deliberate.
const (
	InProse Form = iota
	InSpan
	InBlock
	InTree
	InLink
	// InURL is a link into a repository's default branch on a code host.
	InURL
)

// Mention is words that may name a path.
type Mention struct {
	Start int
	// Written is the words, and Path what they say: cleaned, with no leading or trailing slash.
	Written, Path string
	Form          Form
	IsRooted      bool
	IsFolder      bool
	// Repository is the name in an InURL mention.
	Repository string
	// IsFromOwnFolder is set after a variable such as ${CLAUDE_SKILL_DIR}, and IsChoice for one of the paths of a/{b,c}.ts.
	IsFromOwnFolder, IsChoice bool
}

// End is the offset just past the words.
func (m Mention) End() int { return m.Start + len(m.Written) }

// IsGlob reports whether the mention has a wildcard.
func (m Mention) IsGlob() bool { return strings.Contains(m.Path, "*") }

// IsBare reports whether the mention is a name with no folder.
func (m Mention) IsBare() bool { return !strings.Contains(m.Path, "/") }

// LooksLikeAPath tells src/a.ts and docs/ from read/write and fix/login, which may be anything.
func (m Mention) LooksLikeAPath() bool {
	return m.IsFolder || HasExtension(m.Path) || strings.HasPrefix(m.Written, ".") || strings.Count(m.Path, "/") >= 2 || m.Form >= InTree
}

// HasExtension reports whether a name ends as a file's does.
func HasExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 1 && len(extension) <= 12 && unicode.IsLetter(rune(extension[1]))
}

var (
	anyURL    = lazy.Regexp("[a-zA-Z][a-zA-Z0-9+.-]*://[^\\s<>\"'`)\\]]+")
	ownBranch = lazy.Regexp(`^https?://[^/]+/[^/]+/([^/]+)/(?:(?:-/)?(?:blob|tree|raw)/|refs/heads/)?` +
		`(?:main|master|HEAD)/([^#?]*[^#?.,;:])`)
	// A segment may be a route folder, as in app/(shop)/[id]/page.tsx.
	routeSegment = lazy.Regexp(`^(?:\[{1,2}[\w.=-]+\]{1,2}|\([\w.$-]+\))`)
)

// readMentions lists, in order, all that could be a path. Most are not, and the evidence settles it.
func (t *Text) readMentions() []Mention {
	// Each reader blanks what it has understood, so that the next does not read it again.
	rest := []byte(t.Text)
	// Of the front matter, only a description is prose.
	keys, _ := markdown.ParseKeys(t.Text[:t.BodyStart])
	description := keys.Get("description")
	blank(rest, 0, description.Start)
	blank(rest, description.End, t.BodyStart)
	found := slices.Concat(t.urlMentions(rest), t.linkMentions(rest), t.treeMentions(rest), t.variableMentions(rest),
		t.choiceMentions(rest), t.escapedMentions(rest), t.spanMentions(rest), t.unspacedMentions(rest), t.wordMentions(rest))
	found = slices.DeleteFunc(found, func(m Mention) bool {
		return m.Path == "." || len(m.Path) > knowledge.MaxPathBytes || strings.Trim(m.Path, "./*") == ""
	})
	slices.SortStableFunc(found, func(a, b Mention) int { return a.Start - b.Start })
	return slices.Compact(found)
}

func blank(text []byte, start, end int) {
	for i := start; i < end; i++ {
		text[i] = ' '
	}
}

// NewMention makes a mention of the words that are written, which stand for the path that is meant.
func NewMention(start int, written, meant string, in Form) Mention {
	meant = strings.ReplaceAll(meant, `\`, "/")
	return Mention{
		Start: start, Written: written, Form: in, Path: path.Clean(strings.Trim(meant, "/")),
		IsRooted: strings.HasPrefix(meant, "/"), IsFolder: strings.HasSuffix(meant, "/"),
	}
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func (t *Text) urlMentions(rest []byte) (found []Mention) {
	for at := range t.matchesInLines(anyURL(), containsAny("://")) {
		address := t.Text[at[0]:at[1]]
		if match := ownBranch().FindStringSubmatchIndex(address); match != nil {
			written := address[match[4]:match[5]]
			m := NewMention(at[0]+match[4], written, "/"+unescaped(written), InURL)
			m.Repository = address[match[2]:match[3]]
			found = append(found, m)
		}
		blank(rest, at[0], at[1])
	}
	return found
}

func (t *Text) linkMentions(rest []byte) (found []Mention) {
	for _, link := range t.Links {
		blank(rest, link.Start, link.End)
		// Cursor writes links from the root as mdc:path.
		target, isCursorLink := strings.CutPrefix(t.Slice(link), "mdc:")
		start := link.End - len(target)
		target = target[:strings.IndexAny(target+"#", "#?")]
		if target == "" || strings.Contains(target, ":") {
			continue
		}
		m := NewMention(start, target, unescaped(target), InLink)
		m.IsRooted = m.IsRooted || (isCursorLink && !strings.HasPrefix(target, "../"))
		found = append(found, m)
	}
	return found
}

// spanMentions takes a code span whole when it has letters at which a word in prose would end.
func (t *Text) spanMentions(rest []byte) (found []Mention) {
	for _, code := range t.Code {
		text := string(rest[code.Start:code.End])
		if code.IsBlock || !strings.ContainsAny(text, `/.\`) || strings.ContainsAny(text, "\n|<>{}:\"") {
			continue
		}
		switch {
		case strings.Contains(text, " "):
			// It may be a name with a space, or a command with paths in it, so it is read both ways.
			if HasExtension(text) && strings.Contains(text[:strings.IndexByte(text, ' ')], "/") && text == t.Slice(code.Span) {
				found = append(found, NewMention(code.Start, text, text, InSpan))
			}
		case !strings.ContainsAny(text, "='") && strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }):
			found = append(found, NewMention(code.Start, text, text, InSpan))
			blank(rest, code.Start, code.End)
		case strings.ContainsAny(text, "()[]=,&!'%^") && HasExtension(text) && unicode.IsLetter(rune(text[len(text)-1])):
			// It may be a name such as routes/a.($id).tsx, or code with a path in it.
			found = append(found, NewMention(code.Start, text, text, InSpan))
		}
	}
	return found
}

var combiningAccents = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x300, Hi: 0x36f, Stride: 1}}}

// isPathRune leaves out the scripts that are written without spaces, whose text touches a path.
func isPathRune(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./*@~$+", r)
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, combiningAccents)
}

func (t *Text) wordMentions(rest []byte) (found []Mention) {
	for start := 0; start < len(rest); {
		end := wordEnd(rest, start)
		if end == start {
			_, size := utf8.DecodeRune(rest[start:])
			start += size
			continue
		}
		if m, ok := t.wordMention(start, end); ok {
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

func (t *Text) wordMention(start, end int) (Mention, bool) {
	word := t.Text[start:end]
	isLikeMakefile := strings.HasSuffix(word, "file") && unicode.IsUpper(rune(word[0]))
	if !strings.ContainsAny(word, "/.") && !isLikeMakefile {
		return Mention{}, false
	}
	in := t.formAt(start)
	// What touches a placeholder, as in plugins/<name>/main.py or {id}.json, is only part of a name.
	afterPlaceholder := start > 0 && strings.ContainsRune(">}])%", rune(t.Text[start-1])) && strings.ContainsRune("/.-_", rune(word[0]))
	beforePlaceholder := end < len(t.Text) && strings.ContainsRune("<{[(", rune(t.Text[end])) && !strings.HasSuffix(word, "/")
	if afterPlaceholder || (beforePlaceholder && (in != InProse || t.Text[end] == '{')) {
		return Mention{}, false
	}
	if in == InProse {
		start, word = withoutEmphasis(start, word)
	}
	word = strings.TrimRight(word, ".-")
	// An @ import names a document. Any other @ starts a package or an alias.
	if imported, ok := strings.CutPrefix(word, "@"); ok && in == InProse && HasExtension(imported) && !strings.HasPrefix(imported, "/") {
		start, word = start+1, imported
	}
	if word == "" || strings.ContainsRune("@~$-", rune(word[0])) || strings.Contains(word, "//") || strings.Contains(word, "/.../") {
		return Mention{}, false
	}
	m := NewMention(start, word, word, in)
	return m, !m.IsBare() || m.LooksLikeAPath() || (in == InSpan && strings.HasSuffix(word, "file"))
}

func (t *Text) formAt(offset int) Form {
	code, inCode := t.CodeAt(offset)
	switch {
	case code.IsBlock:
		return InBlock
	case inCode:
		return InSpan
	}
	return InProse
}

// withoutEmphasis strips the stars of **bold**, which would otherwise be read as a glob.
func withoutEmphasis(start int, word string) (int, string) {
	word = strings.TrimRight(word, ".")
	inner := strings.TrimLeft(word, "*")
	if !strings.HasPrefix(inner, "/") && (!strings.HasPrefix(inner, ".") || strings.HasSuffix(word, "*")) {
		start, word = start+len(word)-len(inner), inner
		if inner != strings.TrimRight(inner, "*") && !strings.HasSuffix(inner, "/*") {
			word = strings.TrimRight(inner, "*")
		}
	}
	return start, word
}
