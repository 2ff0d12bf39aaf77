package sections

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

const (
	// A section of up to longBytes is always given whole.
	longBytes = 8000
	// neighbourBytes is how much is given on each side of a line, in whole lines.
	neighbourBytes = 500
	gapMark        = "[…]"
)

var errExcerptAsWhole = knowledge.Errorf(knowledge.InvalidArgs,
	"That content lacks much of this long section, so nothing was changed. To mend some lines, use content_edit. "+
		"To replace it all, read the section and pass its version_id as expected_version_id.")

// Excerpt returns the content of a long section around some lines of its file, with a mark for each gap. It reports whether it has any.
func (s *Section) Excerpt(fileLines []int) (text string, isPart bool) {
	lines := slices.Collect(strings.Lines(s.Content))
	isKept := make([]bool, len(lines))
	first := 1 + strings.Count(s.File.Text[:s.Start], "\n")
	for _, line := range fileLines {
		// A finding may be in the heading or the front matter.
		at := min(max(line-first, 0), len(lines)-1)
		isKept[at] = true
		for _, step := range []int{-1, 1} {
			room := neighbourBytes
			for i := at + step; 0 <= i && i < len(lines) && len(lines[i]) <= room; i += step {
				isKept[i] = true
				room -= len(lines[i])
			}
		}
	}
	if len(s.Content) <= longBytes || !slices.Contains(isKept, false) {
		return s.Content, false
	}
	var excerpt strings.Builder
	for i, line := range lines {
		if isKept[i] {
			excerpt.WriteString(line)
		} else if i == 0 || isKept[i-1] {
			excerpt.WriteString(gapMark + "\n")
		}
	}
	return strings.TrimSuffix(excerpt.String(), "\n"), true
}

// mayBeExcerpt reports whether a new content looks like an excerpt of the section, which would cost it the rest.
func (s *Section) mayBeExcerpt(content string) bool {
	hasNewGap := strings.Count(content, gapMark) > strings.Count(s.Content, gapMark)
	return len(s.Content) > longBytes && (hasNewGap || 2*len(content) < len(s.Content))
}
