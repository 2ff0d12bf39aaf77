package knowledge

import (
	"cmp"
	"strings"
	"unicode"
)

// Section is a part of an instruction file, read as an entry.
type Section struct {
	Fields
	Origin Origin `json:"origin"`
}

// NewSection fingerprints cleaned fields as read from a place in a file.
func NewSection(fields Fields, file Path, heading []string, occurrence int) Section {
	return Section{Fields: fields, Origin: Origin{
		File: file, Heading: heading, Occurrence: occurrence, Hash: TextHash(fields.Content), ScopeHash: fields.scopeHash(),
	}}
}

// scopeHash fingerprints what a file's front matter decides. It is empty when that is nothing.
func (f Fields) scopeHash() string {
	if len(f.Globs) == 0 && f.Activation == Auto && f.Description == "" {
		return ""
	}
	return Digest(strings.Join(f.Globs, "\n"), string(f.Activation), f.Description)
}

// TitleFrom makes a valid title of any text: one line, short enough, and not in bold.
func TitleFrom(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	title := strings.Join(words, " ")
	if plain := strings.Trim(title, "*"); strings.HasPrefix(text, "**") && plain != "" && !strings.Contains(plain, "**") {
		title = plain
	}
	return cmp.Or(Shorten(title, MaxTitleChars), "Untitled")
}
