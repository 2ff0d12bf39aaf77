package instructions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/markdown"
)

// Located is a section and where it stands in its file, by byte offset.
type Located struct {
	knowledge.Section
	// HeadingStart is the start of its heading's line, or of its text if it has no heading.
	HeadingStart int
	// Start and End enclose the text that became its content.
	Start, End int
	// Written is its globs as the file has them, once for each folder that they are read from.
	Written []WrittenGlobs `json:",omitzero"`
	// IsManual is set for a skill or command that only a person may call, and that no model is to be offered.
	IsManual bool `json:",omitzero"`
}

// WrittenGlobs are the globs of a file's front matter, in its assistant's dialect.
type WrittenGlobs struct {
	Source Source
	Globs  []string
}

// Parsed is an instruction file read as entries.
type Parsed struct {
	Sections []Located
	// Notes say what could not be carried over.
	Notes []string
}

// Parse reads an instruction file's text, whose line endings may be "\n" or "\r\n".
func (s Source) Parse(text string) (Parsed, error) { return File{Source: s, Text: text}.Parse() }

// Parse is Source.Parse with what the Finder has learnt: the other folders that the file governs, and a skill's companions.
func (file File) Parse() (Parsed, error) {
	// Every clone must cut a file in the same places, whatever line endings git gave it.
	saved := file.Text
	file.Text = textfile.UnixLines(saved)
	parsed, err := file.parseUnixLines()
	if len(file.Text) < len(saved) {
		restoreOffsets(parsed.Sections, saved)
	}
	return parsed, err
}

// restoreOffsets moves the sections' offsets past the "\r" of each "\r\n" before them.
func restoreOffsets(sections []Located, saved string) {
	var shortened []int
	for at := range len(saved) {
		if strings.HasPrefix(saved[at:], "\r\n") {
			shortened = append(shortened, at-len(shortened))
		}
	}
	for i := range sections {
		for _, offset := range []*int{&sections[i].HeadingStart, &sections[i].Start, &sections[i].End} {
			before, _ := slices.BinarySearch(shortened, *offset)
			*offset += before
		}
	}
}

func (file File) parseUnixLines() (Parsed, error) {
	document := markdown.ParseFile(file.Text)
	template, notes := file.template(document)
	parsed := Parsed{Notes: notes}
	isWhole := file.isOneEntry(document)
	var spans []span
	if isWhole {
		spans = []span{file.wholeFile(document, template.Title)}
	} else {
		// These formats have no front matter, so to an assistant whatever looks like it is text.
		spans = splitSections(document, file.Path.Base())
	}
	occurrences := map[string]int{}
	for _, span := range splitOversize(file.Text, spans) {
		fields := template.Fields
		fields.Title = knowledge.TitleFrom(span.title)
		// A file with nothing but front matter says what its description does.
		fields.Content = cmp.Or(file.Text[span.start:span.end], template.Description)
		if fields.Content == "" {
			continue
		}
		key := strings.Join(span.heading, "\x00")
		if file.isCounted(fields.Content) {
			occurrences[key]++
		}
		if linkText().MatchString(file.Text) || (!isWhole && file.onlyPoints(document, span)) {
			continue
		}
		if fields.Kind == "" {
			prose := document.WithoutFences(markdown.Span{Start: span.start, End: span.end})
			fields.Kind = classify(span.ownHeading(), prose)
		}
		fields, err := fields.Clean()
		if err != nil {
			return Parsed{}, err
		}
		section := knowledge.NewSection(fields, file.Path, append([]string{}, span.heading...), occurrences[key])
		parsed.Sections = append(parsed.Sections, Located{
			Section: section, HeadingStart: span.headingStart, Start: span.start, End: span.end,
			Written: template.Written, IsManual: template.IsManual,
		})
	}
	return parsed, nil
}

func (s Source) isOneEntry(document *markdown.Document) bool {
	format := s.Format.row()
	return format.describe != nil && (!format.cutsPlainFiles || document.BodyStart > 0)
}

// template returns what all of the file's sections have in common, with notes on what an entry cannot hold.
func (file File) template(document *markdown.Document) (common Located, notes []string) {
	if format := file.Format.row(); format.describe != nil {
		keys, _ := markdown.ParseKeys(file.Text)
		matter := frontMatter{Keys: keys, globs: keys.Get(format.globsKey)}
		common.Fields = format.describe(matter)
		common.IsManual = matter.IsTrue(manualKey)
		common.Description = knowledge.Shorten(common.Description, knowledge.MaxDescriptionChars)
		written := common.Globs
		notes = slices.Concat(matter.notes(document), file.storedGlobs(&common.Fields))
		isNegated := func(glob string) bool { return strings.HasPrefix(glob, "!") }
		if len(common.Globs) > 0 || (common.Activation != knowledge.OnRequest && slices.ContainsFunc(written, isNegated)) {
			common.Written = []WrittenGlobs{{file.Source, written}}
		}
	}
	common.NodePath = file.Scope
	common.RelatedPaths = slices.Concat(file.Also, file.Companions)
	if len(common.Globs) > 0 && len(file.Also) > 0 {
		file.spreadGlobs(&common)
	}
	if len(common.RelatedPaths) > knowledge.MaxScopeItems {
		common.RelatedPaths = common.RelatedPaths[:knowledge.MaxScopeItems]
		notes = append(notes, fmt.Sprintf("It applies in only the first %d of the other folders that use it.", knowledge.MaxScopeItems))
	}
	return common, notes
}

// spreadGlobs has a rule's globs narrow it in each folder that it governs. Related paths would not be narrowed.
func (file File) spreadGlobs(common *Located) {
	common.RelatedPaths = file.Companions
	for _, folder := range file.Also {
		there := File{Source: Source{Path: file.Path, Format: file.Format, Scope: folder}, Text: file.Text}
		other, _ := there.template(&markdown.Document{}) // the notes are the same
		common.Written = append(common.Written, other.Written...)
		common.Globs = append(common.Globs, other.Globs...)
		for !common.NodePath.Covers(folder) {
			common.NodePath = common.NodePath.Dir()
		}
	}
	common.Globs = common.Globs[:min(len(common.Globs), knowledge.MaxScopeItems)]
}

func (file File) wholeFile(document *markdown.Document, named string) span {
	whole := trimmed(document.Text, document.BodyStart, len(document.Text))
	opening, _ := document.HeadingAbove(whole.start)
	whole.title = file.wholeFileTitle(named, opening.Text)
	return whole
}

// IsOneSection reports whether the file is read whole, as a rule file or a skill is, and not cut at its headings.
func (s Source) IsOneSection() bool { return s.Format.row().describe != nil }
