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

// Replacements lists what some findings, which must be in order, change in their text. Of two that overlap, the first wins.
func Replacements(findings []Finding) (list []Replacement) {
	done := 0
	add := func(r Replacement) {
		if r.Start >= done {
			list = append(list, r)
			done = r.End
		}
	}
	for _, f := range findings {
		if f.Field != "" {
			continue
		}
		if label := f.label; label.Text != "" {
			add(Replacement{Start: f.Start + label.Start, End: f.Start + label.End, Text: label.Text})
		}
		add(Replacement{Start: f.Start, End: f.End(), Text: f.Replacement})
	}
	return list
}

// Fix returns text with the replacements of its findings, which must be in order. No other byte changes.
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
