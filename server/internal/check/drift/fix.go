package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Replacement is new text for the bytes between two offsets.
type Replacement struct {
	Start, End int
	Text       string
}

// Replacements lists, in order, what some findings change in their text. Of two that overlap, the first wins.
func Replacements(findings []Finding) (list []Replacement) {
	var all []Replacement
	for _, f := range findings {
		if f.Field != "" {
			continue
		}
		all = append(all, Replacement{Start: f.Start, End: f.End(), Text: f.Replacement})
		for _, r := range f.also {
			all = append(all, Replacement{Start: f.Start + r.Start, End: f.Start + r.End, Text: r.Text})
		}
	}
	slices.SortStableFunc(all, func(a, b Replacement) int { return a.Start - b.Start })
	done := 0
	for _, r := range all {
		if r.Start >= done {
			list, done = append(list, r), r.End
		}
	}
	return list
}

// mendToo has a finding's fix also make that of another, which is then not reported.
func (f *Finding) mendToo(other Finding) {
	if other.Replacement != "" {
		f.also = append(f.also, Replacement{Start: other.Start - f.Start, End: other.End() - f.Start, Text: other.Replacement})
	}
}

// Fix returns text with the replacements of its findings. No other byte changes.
func Fix(text string, findings []Finding) string {
	var fixed strings.Builder
	done := 0
	for _, r := range Replacements(findings) {
		fixed.WriteString(text[done:r.Start] + r.Text)
		done = r.End
	}
	return fixed.String() + text[done:]
}

// FixEntry returns an entry's fields with the replacements of its findings, in its content and every other field.
func FixEntry(fields knowledge.Fields, findings []Finding) knowledge.Fields {
	fields.Content = Fix(fields.Content, findings)
	fields.Title = fixField(titleField, findings, fields.Title)[0]
	fields.Description = fixField(descriptionField, findings, fields.Description)[0]
	fields.NodePath = fixField(nodePathField, findings, fields.NodePath)[0]
	fields.Globs = fixField(globsField, findings, fields.Globs...)
	fields.RelatedPaths = fixField(relatedPathsField, findings, fields.RelatedPaths...)
	return fields
}

func fixField[T ~string](field string, findings []Finding, values ...T) []T {
	fixed := append([]T{}, values...)
	for i, value := range values {
		at := slices.IndexFunc(findings, func(f Finding) bool { return f.Field == field && f.Ref == string(value) })
		if at >= 0 {
			fixed[i] = T(findings[at].Replacement)
		}
	}
	return fixed
}
