package instructions

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// NewFile returns the whole of a file that is one section, with as much of some fields as its format can say.
func (s Source) NewFile(fields knowledge.Fields) string {
	fields.Globs = globsWithin(fields, s.Scope)
	keys := described(fields)
	if header := s.Format.row().header; header != nil {
		keys = header(fields)
	}
	var text strings.Builder
	for _, k := range keys {
		text.WriteString(strings.TrimSpace(k.name+": "+k.value) + "\n")
	}
	body := "# " + fields.Title + "\n\n" + bodyBelow(1, fields) + "\n"
	if len(keys) == 0 {
		return body
	}
	return "---\n" + text.String() + "---\n\n" + body
}

// globsWithin returns the globs with which a file that governs a folder comes nearest to where some fields apply.
func globsWithin(fields knowledge.Fields, folder knowledge.Path) (globs []string) {
	own := fields.Globs
	if len(own) == 0 && !fields.NodePath.Covers(folder) && fields.Kind != knowledge.Skill {
		own = []string{"**"}
	}
	for _, glob := range own {
		// A glob narrows its entry's path, which the file has no other way to say.
		if !fields.NodePath.Covers(folder) && strings.HasPrefix(glob, "**") {
			glob = globSyntax.Replace(fields.NodePath.Rel()) + "/" + glob
		}
		globs = append(globs, strings.TrimPrefix(glob, strings.TrimPrefix(folder.Rel()+"/", "/")))
	}
	return globs
}

// NewSection returns what to put at the end of a file's text to give it a section, in that text's line ends.
func NewSection(text string, fields knowledge.Fields) string {
	level := mainLevel(markdown.ParseFile(textfile.UnixLines(text)).Headings)
	section := strings.Repeat("#", level) + " " + fields.Title + "\n\n" + bodyBelow(level, fields) + "\n"
	if strings.TrimSpace(text) != "" {
		lineEnds := strings.Count(text[len(strings.TrimRightFunc(text, unicode.IsSpace)):], "\n")
		section = strings.Repeat("\n", max(0, 2-lineEnds)) + section
	}
	return strings.ReplaceAll(section, "\n", textfile.KeepLineEnds(text, "\n"))
}

// mainLevel is that of the highest headings but for the document's title.
func mainLevel(headings []markdown.Heading) int {
	if titleOf(headings) != "" {
		headings = headings[1:]
	}
	if len(headings) == 0 {
		return 2
	}
	return slices.MinFunc(headings, func(a, b markdown.Heading) int { return a.Level - b.Level }).Level
}

// bodyBelow returns some fields' content with its headings below a level, and without one that only repeats the title.
func bodyBelow(level int, fields knowledge.Fields) string {
	const deepest = 6
	content := textfile.UnixLines(fields.Content)
	headings := markdown.Parse(content).Headings
	done := 0
	if len(headings) > 0 && knowledge.TitleKey(headings[0].Text) == knowledge.TitleKey(fields.Title) {
		if first := headings[0]; strings.TrimSpace(content[:first.Start]) == "" && strings.TrimSpace(content[first.End:]) != "" {
			done, headings = first.End, headings[1:]
		}
	}
	shift := 0
	for _, heading := range headings {
		shift = max(shift, level+1-heading.Level)
	}
	var body strings.Builder
	for _, heading := range headings {
		if shift > 0 {
			marks := strings.Repeat("#", min(heading.Level+shift, deepest))
			body.WriteString(content[done:heading.Start] + marks + " " + strings.Join(strings.Fields(heading.Text), " ") + "\n")
			done = heading.End
		}
	}
	whole := body.String() + content[done:]
	kept := trimmed(whole, 0, len(whole))
	return whole[kept.start:kept.end]
}

// Unexpressed says what a section lacks of the fields that it was written for.
func Unexpressed(wanted knowledge.Fields, section Located) (notes []string) {
	note := func(format string, args ...any) {
		notes = append(notes, fmt.Sprintf("%s: ", knowledge.Quote(wanted.Title))+fmt.Sprintf(format, args...))
	}
	file := section.Origin.File.Rel()
	globs := globsWithin(wanted, knowledge.Root)
	switch {
	case len(wanted.Globs) > 0 && len(section.Globs) == 0:
		note("%s cannot hold its globs (%s), so it applies to all of %s.", file, strings.Join(wanted.Globs, ", "), section.NodePath)
	case len(section.Globs) > 0 && !slices.Equal(section.Globs, globs) && !slices.Equal(section.Globs, wanted.Globs):
		note("its assistant reads its globs as %s.", strings.Join(section.Globs, ", "))
	case len(section.Globs) == 0 && section.NodePath != wanted.NodePath:
		note("it applies where %s does, at %s and not at %s.", file, section.NodePath, wanted.NodePath)
	}
	lost := slices.DeleteFunc(slices.Clone(wanted.RelatedPaths), section.AppliesTo)
	if len(lost) > 0 {
		note("a file has no related paths, so it does not apply at %s.", strings.Join(knowledge.Names(lost...), ", "))
	}
	if wanted.Kind == knowledge.Rule && wanted.Priority != knowledge.Medium {
		note("a file cannot hold its %s priority.", wanted.Priority)
	}
	if wanted.Description != "" && section.Description != wanted.Description {
		note("%s cannot hold its description, %s.", file, knowledge.Quote(wanted.Description))
	}
	if (wanted.Kind == knowledge.Skill) != (section.Kind == knowledge.Skill) {
		note("in %s it is a %s, not a %s.", file, section.Kind, wanted.Kind)
	} else if section.Activation != wanted.Activation && wanted.Kind != knowledge.Skill {
		note("in %s its activation is %s, not %s.", file, section.Activation, wanted.Activation)
	}
	return notes
}

// Unkept says what an entry would lack of the sections of a file.
func (file File) Unkept() (notes []string) {
	parsed, _ := file.Parse() // a file that cannot be parsed has no sections to ask about
	if file.IsOneSection() {
		kept := []string{"name", "description", "alwaysApply", "trigger", "inclusion", "type", manualKey, file.Format.GlobsKey()}
		keys, _ := markdown.ParseKeys(file.Text)
		for _, key := range keys {
			if !slices.Contains(kept, key.Name) {
				parsed.Notes = append(parsed.Notes, "An entry has no field for the key "+key.Name+" of its front matter.")
			}
		}
	}
	for _, note := range parsed.Notes {
		notes = append(notes, file.Path.Rel()+": "+note)
	}
	return notes
}
