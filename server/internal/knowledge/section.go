package knowledge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Section is a part of an instruction file, read as an entry.
type Section struct {
	Fields
	Origin Origin `json:"origin"`
}

// NewSection fingerprints cleaned fields as imported from a place in a file.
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

// As returns the section's fields for an entry of the given kind, which never changes.
func (s Section) As(kind Kind) Fields {
	fields := s.Fields
	if fields.Kind != kind {
		fields.Kind, fields.Priority = kind, ""
		if kind == Rule {
			fields.Priority = Medium
		}
	}
	return fields
}

// MergeInto returns the entry with the file's changes since the last import. It reports false if
// the two would still disagree: the text was edited in Freshet, or the scope on both sides.
func (s Section) MergeInto(entry Entry) (merged Fields, agrees bool) {
	merged, base := entry.Fields, entry.Origin
	if text := TextHash(entry.Content); text != s.Origin.Hash {
		if text != base.Hash {
			return merged, false
		}
		merged.Content = s.Content
	}
	if s.ScopeDiffersFrom(entry) {
		if entry.scopeHash() != base.ScopeHash {
			return merged, false
		}
		merged.Globs, merged.Activation, merged.Description = s.Globs, s.Activation, s.Description
	}
	// The entry goes along with a file that has moved out of its folder.
	if entry.NodePath.Covers(base.File) && !entry.NodePath.Covers(s.Origin.File) {
		merged.NodePath = s.NodePath
	}
	if entry.Kind == Skill && len(base.Heading) == 0 {
		merged.RelatedPaths = s.withCompanions(base.File.Dir(), entry.RelatedPaths)
	} else if entry.NodePath == s.NodePath && entry.IsUnedited(s.Fields) {
		merged.RelatedPaths = s.RelatedPaths // the other folders that import its file
	}
	if s.retitles(entry) {
		merged.Title = s.Title
	}
	return merged, true
}

// withCompanions brings the links to the files in a skill's folder up to date, and keeps any others.
func (s Section) withCompanions(folder Path, related []Path) []Path {
	kept := slices.DeleteFunc(slices.Clone(related), func(p Path) bool {
		return folder.Covers(p) && folder != Root && !slices.Contains(s.RelatedPaths, p)
	})
	for _, companion := range s.RelatedPaths {
		if !slices.Contains(kept, companion) && len(kept) < MaxScopeItems {
			kept = append(kept, companion)
		}
	}
	return kept
}

// ScopeDiffersFrom reports whether the file has changed its globs, activation or description, and the entry has not followed.
func (s Section) ScopeDiffersFrom(entry Entry) bool {
	return s.Origin.ScopeHash != entry.Origin.ScopeHash && s.Origin.ScopeHash != entry.scopeHash()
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
