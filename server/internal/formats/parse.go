package formats

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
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
	keys, bodyStart := markdown.ParseKeys(text)
	var parsed Parsed
	var spans []span
	var template knowledge.Fields
	if describe := s.Format.describer(); describe != nil {
		template = describe(keys)
		parsed.Notes = s.anchorGlobs(&template)
		spans = []span{s.wholeFile(text, bodyStart, template.Title)}
		if template.Description = knowledge.Shorten(template.Description, knowledge.MaxDescriptionChars); spans[0].isEmpty() {
			template.Content = template.Description
		}
	} else {
		// These formats have no front matter, so to an assistant whatever looks like it is text.
		spans = splitSections(text, bodyStart, s.preambleTitle())
	}
	occurrences := map[string]int{}
	for _, span := range splitOversize(text, spans) {
		fields := template
		fields.Title, fields.NodePath = oneLine(span.title), knowledge.Path(s.Scope)
		fields.Content = cmp.Or(WithUnixLines(text[span.start:span.end]), template.Content)
		if fields.Content == "" || (s.followsImports() && onlyImports(fields.Content)) {
			continue
		}
		if fields.Kind == "" {
			fields.Kind = classify(fields.Title, fields.Content)
		}
		fields, err := fields.Clean()
		if err != nil {
			return Parsed{}, err
		}
		key := strings.Join(span.heading, "\x00")
		occurrences[key]++
		section := knowledge.NewSection(fields, knowledge.Path(s.Path), append([]string{}, span.heading...), occurrences[key])
		parsed.Sections = append(parsed.Sections, Located{Section: section, HeadingStart: span.headingStart, Start: span.start, End: span.end})
	}
	return parsed, nil
}

func (s Source) preambleTitle() string { return path.Base(s.Path) }

// wholeFile titles a one-entry file by its front matter, its opening heading or its name.
func (s Source) wholeFile(text string, bodyStart int, title string) span {
	whole := trimmed(text, bodyStart, len(text))
	name, _, _ := strings.Cut(path.Base(s.Path), ".")
	var heading string
	if headings := markdown.Headings(text[whole.start:whole.end]); len(headings) > 0 && headings[0].Start == 0 {
		heading = headings[0].Text
	}
	switch s.Format {
	case Skill:
		whole.title = cmp.Or(title, strings.Trim(path.Base(path.Dir(s.Path)), "/"), heading, name)
	case Serena:
		_, below, _ := strings.Cut(s.Path, "/.serena/memories/")
		whole.title = cmp.Or(strings.TrimSuffix(below, ".md"), name)
	default:
		whole.title = cmp.Or(title, heading, name, path.Base(s.Path))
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
			notes = append(notes, fmt.Sprintf("The glob %s was left out: it is negated, invalid, or past the limit of %d.", knowledge.Quote(glob), knowledge.MaxScopeItems))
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
	if folder := strings.TrimPrefix(s.Scope, "/") + "/"; err == nil && s.Scope != string(knowledge.Root) && !strings.HasPrefix(cleaned, folder) {
		cleaned = globSyntax.Replace(folder) + cleaned
	}
	return cleaned, err
}

func oneLine(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	if plain := strings.Trim(strings.Join(words, " "), "*"); !strings.Contains(plain, "**") && strings.HasPrefix(title, "**") && plain != "" {
		words = []string{plain}
	}
	return cmp.Or(knowledge.Shorten(strings.Join(words, " "), knowledge.MaxTitleChars), "Untitled")
}
