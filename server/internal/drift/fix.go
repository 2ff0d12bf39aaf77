package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Fix returns text with the replacements of its findings, which must be in order. No other byte changes.
func Fix(text string, findings []Finding) string {
	var fixed strings.Builder
	done := 0
	for _, f := range findings {
		if f.Field == "" && f.Start >= done {
			fixed.WriteString(text[done:f.Start] + f.Replacement)
			done = f.End()
		}
	}
	return fixed.String() + text[done:]
}

// FixEntry returns an entry's fields with the replacements of its findings, in its scope and its content.
func FixEntry(fields knowledge.Fields, findings []Finding) knowledge.Fields {
	fields.Content = Fix(fields.Content, findings)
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
