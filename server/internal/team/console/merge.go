package console

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// clash is a part of a field that two people changed in different ways.
type clash struct {
	textfile.Clash
	Field formField
	// Authors are those who made the other change.
	Authors []string
}

// mergeFields returns my edit of base with theirs in it, and the places where the two clash.
func mergeFields(base, theirs, mine knowledge.Fields) (_ knowledge.Fields, clashes []clash) {
	baseTexts, theirTexts, texts := textsOf(base), textsOf(theirs), textsOf(mine)
	for _, field := range entryFields {
		merged, found := textfile.MergeAround(baseTexts[field.Name], theirTexts[field.Name], texts[field.Name])
		texts[field.Name] = merged
		for _, lines := range found {
			clashes = append(clashes, clash{Clash: lines, Field: field})
		}
	}
	merged := fieldsFrom(func(name string) string { return texts[name] })
	merged.Content = withLineEndsOf(theirs.Content, merged.Content)
	merged.Description = withLineEndsOf(theirs.Description, merged.Description)
	return merged, clashes
}

// differences is for an edit with no base to tell whose change is whose, so that the person must compare whole fields.
func differences(theirs, mine knowledge.Fields) (clashes []clash) {
	theirTexts, myTexts := textsOf(theirs), textsOf(mine)
	for _, field := range entryFields {
		whole := textfile.Clash{End: 1, Theirs: theirTexts[field.Name], Mine: myTexts[field.Name]}
		if whole.Theirs != whole.Mine {
			clashes = append(clashes, clash{Clash: whole, Field: field})
		}
	}
	return clashes
}

// withLineEndsOf gives back the stored line ends, which a browser does not keep.
func withLineEndsOf(stored, edited string) string {
	if edited == textfile.UnixLines(stored) {
		return stored
	}
	return textfile.KeepLineEnds(stored, edited)
}

// theirSideIn returns what the clashes with some version have at this one's place.
func (c clash) theirSideIn(clashes []clash) string {
	var sides []string
	for _, other := range clashes {
		isHere := other.Start == c.Start && other.End == c.End || other.Start < c.End && c.Start < other.End
		if other.Field == c.Field && isHere {
			sides = append(sides, "\n"+other.Theirs)
		}
	}
	return strings.Join(sides, "")
}

// blame names in each clash who changed that place, going through the versions since the base from the oldest.
func blame(clashes []clash, base, mine knowledge.Fields, versions []knowledge.Version) {
	var before []clash
	for _, version := range versions {
		_, after := mergeFields(base, version.Fields, mine)
		for i, c := range clashes {
			if c.theirSideIn(before) != c.theirSideIn(after) && !slices.Contains(c.Authors, version.Name()) {
				clashes[i].Authors = append(clashes[i].Authors, version.Name())
			}
		}
		before = after
	}
}
