package instructions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
	"freshet/server/internal/textfile"
)

// Located is a section and where it stands in its file, by byte offset.
type Located struct {
	knowledge.Section
	// HeadingStart is the start of its heading's line, or of its text if it has no heading.
	HeadingStart int
	// Start and End enclose the text that became its content.
	Start, End int
}

// Parsed is an instruction file read as entries.
type Parsed struct {
	Sections []Located
	// Notes say what could not be carried over.
	Notes []string
}

// Parse reads an instruction file's text, whose line endings may be "\n" or "\r\n".
func (s Source) Parse(text string) (Parsed, error) {
	document, format := markdown.ParseFile(text), s.Format.row()
	var parsed Parsed
	var spans []span
	var template knowledge.Fields
	if format.describe == nil {
		// These formats have no front matter, so to an assistant whatever looks like it is text.
		spans = splitSections(document, s.Path.Base())
	} else {
		keys, _ := markdown.ParseKeys(text)
		template = format.describe(frontMatter{Keys: keys, globs: keys.Get(format.globsKey)})
		template.Description = knowledge.Shorten(template.Description, knowledge.MaxDescriptionChars)
		parsed.Notes = s.anchorGlobs(&template)
		spans = []span{s.wholeFile(document, template.Title)}
	}
	occurrences := map[string]int{}
	for _, span := range splitOversize(text, spans) {
		fields := template
		fields.Title = knowledge.TitleFrom(span.title)
		fields.NodePath = s.Scope
		// A file with nothing but front matter says what its description does.
		fields.Content = cmp.Or(textfile.UnixLines(text[span.start:span.end]), template.Description)
		if fields.Content == "" {
			continue
		}
		key := strings.Join(span.heading, "\x00")
		if s.isCounted(fields.Content) {
			occurrences[key]++
		}
		if format.describe == nil && s.onlyPoints(document, span) {
			continue
		}
		if fields.Kind == "" {
			prose := document.WithoutFences(markdown.Span{Start: span.start, End: span.end})
			fields.Kind = classify(fields.Title, textfile.UnixLines(prose))
		}
		fields, err := fields.Clean()
		if err != nil {
			return Parsed{}, err
		}
		section := knowledge.NewSection(fields, s.Path, append([]string{}, span.heading...), occurrences[key])
		parsed.Sections = append(parsed.Sections, Located{
			Section: section, HeadingStart: span.headingStart, Start: span.start, End: span.end,
		})
	}
	return parsed, nil
}

// Parse is Source.Parse with what the Finder has learnt: the other folders that the file governs, and a skill's companions.
func (file File) Parse() (Parsed, error) {
	parsed, err := file.Source.Parse(file.Text)
	related := slices.Concat(file.Also, file.Companions)
	if len(related) > knowledge.MaxScopeItems {
		related = related[:knowledge.MaxScopeItems]
		parsed.Notes = append(parsed.Notes, fmt.Sprintf("It applies in only the first %d of the folders that use it.", len(related)+1))
	}
	for i := range parsed.Sections {
		parsed.Sections[i].RelatedPaths = append([]knowledge.Path{}, related...)
	}
	return parsed, err
}

// wholeFile titles a one-entry file by its front matter, its opening heading or its name.
func (s Source) wholeFile(document *markdown.Document, title string) span {
	whole := trimmed(document.Text, document.BodyStart, len(document.Text))
	name, _, _ := strings.Cut(s.Path.Base(), ".")
	var heading string
	if first, ok := document.HeadingAbove(whole.start); ok {
		heading = first.Text
	}
	switch s.Format {
	case Skill:
		whole.title = cmp.Or(title, strings.Trim(s.Path.Dir().Base(), "/"), heading, name)
	case Serena:
		whole.title = cmp.Or(s.serenaName(), name)
	default:
		whole.title = cmp.Or(title, heading, name, s.Path.Base())
	}
	return whole
}

// anchorGlobs rewrites globs from the root. A glob that cannot be kept is noted; if none
// is left the entry waits to be asked for, which is safer than applying everywhere.
func (s Source) anchorGlobs(fields *knowledge.Fields) (notes []string) {
	written := fields.Globs
	fields.Globs = nil
	if slices.Contains(written, "**") || slices.Contains(written, "**/*") {
		return nil
	}
	for _, glob := range written {
		cleaned, err := s.AnchorGlob(glob)
		if err != nil || len(fields.Globs) == knowledge.MaxScopeItems {
			notes = append(notes, fmt.Sprintf("The glob %s was left out: it is negated, invalid, or past the limit of %d.",
				knowledge.Quote(glob), knowledge.MaxScopeItems))
			continue
		}
		fields.Globs = append(fields.Globs, cleaned)
	}
	if len(written) > 0 && len(fields.Globs) == 0 {
		fields.Activation = knowledge.OnRequest
	}
	return notes
}

var globSyntax = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`)

// AnchorGlob turns a glob of the file's front matter into one from the root.
func (s Source) AnchorGlob(glob string) (string, error) {
	if strings.HasPrefix(glob, "!") {
		return "", knowledge.Errorf(knowledge.InvalidArgs, "Negated globs are not supported.")
	}
	cleaned, err := knowledge.CleanGlob(glob)
	// Authors of nested rule files write globs both from the file's folder and from the root.
	if folder := s.Scope.Rel() + "/"; err == nil && s.Scope != knowledge.Root && !strings.HasPrefix(cleaned, folder) {
		cleaned = globSyntax.Replace(folder) + cleaned
	}
	return cleaned, err
}
