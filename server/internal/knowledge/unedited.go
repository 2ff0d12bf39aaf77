package knowledge

import (
	"slices"
	"strings"

	"freshet/server/internal/text/markdown"
)

// IsUnedited reports whether an entry that was copied from a section has the content, title and scope that it came with.
// asRead is that section as it is now.
func (e Entry) IsUnedited(asRead Fields) bool {
	if e.Origin == nil || e.Origin.Detached || TextHash(e.Content) != e.Origin.Hash || e.scopeHash() != e.Origin.ScopeHash {
		return false
	}
	// An origin does not record the title and the place, so for a later version they are told from the file.
	return e.Version == 1 || (e.isTitledAsImported(asRead) && e.isPlacedAsImported(asRead))
}

func (e Entry) isTitledAsImported(asRead Fields) bool {
	return e.Title == asRead.Title || e.isTitledByItsFile()
}

// isTitledByItsFile reports whether the title is made of nothing but the headings and names that the entry was imported under.
func (e Entry) isTitledByItsFile() bool {
	file := e.Origin.File
	stem, _, _ := strings.Cut(file.Base(), ".")
	names := append([]string{file.Base(), stem, file.Dir().Base()}, e.Origin.Heading...)
	if opening, ok := markdown.Parse(e.Content).HeadingAbove(0); ok {
		names = append(names, opening.Text)
	}
	isName := func(text string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return text == TitleFrom(name) || text == TitleFrom(markdown.PlainText(name))
		})
	}
	return isName(e.Title) || !slices.ContainsFunc(strings.Split(e.Title, " > "), func(part string) bool { return !isName(part) })
}

func (e Entry) isPlacedAsImported(asRead Fields) bool {
	isForeign := func(related Path) bool {
		isCompanion := e.Kind == Skill && e.Origin.File.Dir().Covers(related)
		return !isCompanion && !slices.Contains(asRead.RelatedPaths, related)
	}
	return e.NodePath == asRead.NodePath && !slices.ContainsFunc(e.RelatedPaths, isForeign)
}
