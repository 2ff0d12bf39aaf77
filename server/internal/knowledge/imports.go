package knowledge

import (
	"slices"
	"strings"

	"freshet/server/internal/text/markdown"
)

// Import is an imported entry, with where the checkout stood that last changed it.
type Import struct {
	Entry
	Branch string `json:"branch,omitzero"`
	Commit string `json:"commit,omitzero"`
}

// HasLetGo reports whether an import was archived so that its section could take its place: by `origin follow`, or by
// undoing the import. Nobody chose to delete the text. An empty hash marks it.
func (e Entry) HasLetGo() bool { return e.Archived && e.Origin != nil && e.Origin.Hash == "" }

// IsUnedited reports whether an import has the content, title and scope that it was imported with.
// asRead is its section, or if that is gone, as much as its file's name tells.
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

// Following returns an unedited import as a checkout has it: the section's text and scope, with the stored id, kind and priority.
func (e Entry) Following(section Section) Entry {
	followed := e
	followed.Fields = section.Fields
	followed.Kind, followed.Priority = e.Kind, e.Priority
	if !section.retitles(e) {
		followed.Title = e.Title
	}
	if section.Origin.Hash == e.Origin.Hash {
		followed.Content = e.Content
	} else {
		followed.VersionID += section.Origin.Hash
	}
	followed.Origin = &section.Origin
	return followed
}

// retitles reports whether the heading that an import has its title from has changed.
func (s Section) retitles(entry Entry) bool {
	if len(entry.Origin.Heading) > 0 {
		return !slices.Equal(entry.Origin.Heading, s.Origin.Heading) && entry.isTitledByItsFile()
	}
	// A file that is one entry has its heading in its text.
	before, _ := markdown.Parse(entry.Content).HeadingAbove(0)
	now, _ := markdown.Parse(s.Content).HeadingAbove(0)
	return (before.Text != now.Text || len(s.Origin.Heading) > 0) && entry.isTitledByItsFile()
}
