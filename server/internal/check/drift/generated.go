package drift

import (
	"slices"

	"freshet/server/internal/files/instructions"
)

// spareGenerated takes the fixes from findings in generated files, which the next run of their tool would undo, and names the source.
func spareGenerated(findings []Finding) {
	type line struct{ ref, text string }
	isGenerated := map[string]bool{}
	// sources has the files that have each stale line, apart from generated ones.
	sources := map[line][]Finding{}
	for _, f := range findings {
		if _, isKnown := isGenerated[f.File]; !isKnown {
			isGenerated[f.File] = f.Subject.IsFile() && instructions.File{Text: f.Subject.Text}.IsGenerated()
		}
		if key := (line{f.Ref, f.LineText}); f.Subject.IsFile() && !isGenerated[f.File] {
			sources[key] = append(sources[key], f)
		}
	}
	isToolsSource := func(f Finding) bool { return instructions.IsGeneratorsSource(f.Subject.File) }
	for i, f := range findings {
		if !f.Subject.IsFile() || isToolsSource(f) || f.Kind == GuardBroken {
			continue
		}
		// Those tools leave no banner in what they write.
		others := sources[line{f.Ref, f.LineText}]
		at := slices.IndexFunc(others, isToolsSource)
		if at < 0 && isGenerated[f.File] && len(others) == 1 {
			at = 0
		}
		switch {
		case at >= 0:
			f.GeneratedFrom = others[at].File
			f.Message += " This file is generated from " + f.GeneratedFrom + ", so mend it there."
		case isGenerated[f.File]:
			f.Message += " This file is generated, so mend its source."
		default:
			continue
		}
		f.Replacement = ""
		findings[i] = f
	}
}
