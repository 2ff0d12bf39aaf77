package knowledge

import (
	"strings"

	"freshet/server/internal/text/markdown"
)

// Patch names the fields to change. A nil field stays as it is.
type Patch struct {
	Title        *string      `json:"title,omitzero"`
	Content      *string      `json:"content,omitzero"`
	ContentEdit  *ContentEdit `json:"content_edit,omitzero"`
	NodePath     *Path        `json:"node_path,omitzero"`
	Globs        *[]string    `json:"globs,omitzero"`
	RelatedPaths *[]Path      `json:"related_paths,omitzero"`
	Activation   *Activation  `json:"activation,omitzero"`
	Priority     *Priority    `json:"priority,omitzero"`
	Description  *string      `json:"description,omitzero"`
}

// ErrNoBase refuses an assistant that would replace a text without showing that it has read it.
var ErrNoBase = Errorf(InvalidArgs,
	"Replacing the content needs a base. Read the entry and pass its version_id as expected_version_id, "+
		"or pass the refresh_id of a task that you have claimed, or use content_edit.")

// Apply returns the cleaned fields with the patch applied.
func (p Patch) Apply(fields Fields) (Fields, error) {
	if p.ContentEdit != nil {
		if p.Content != nil {
			return fields, Errorf(InvalidArgs, "Give content or content_edit, not both.")
		}
		edited, err := p.ContentEdit.apply(fields.Content)
		if err != nil {
			return fields, err
		}
		fields.Content = edited
	}
	assign(&fields.Title, p.Title)
	assign(&fields.Content, p.Content)
	assign(&fields.NodePath, p.NodePath)
	assign(&fields.Globs, p.Globs)
	assign(&fields.RelatedPaths, p.RelatedPaths)
	assign(&fields.Activation, p.Activation)
	assign(&fields.Priority, p.Priority)
	assign(&fields.Description, p.Description)
	return fields.Clean()
}

// CheckLimits refuses a patch that is too large for any entry, which takes no entry to tell.
func (p Patch) CheckLimits() error {
	p.ContentEdit = nil
	fields, err := p.Apply(Fields{Kind: Rule, Title: "Any", Content: "Any"})
	if CodeOf(err) != TooLarge {
		return CheckGlobChoices(fields.Globs...)
	}
	return err
}

// AsPatch returns the patch that turns any entry of this kind into f.
func (f Fields) AsPatch() Patch {
	return Patch{
		Title: &f.Title, Content: &f.Content, NodePath: &f.NodePath, Globs: &f.Globs, RelatedPaths: &f.RelatedPaths,
		Activation: &f.Activation, Priority: &f.Priority, Description: &f.Description,
	}
}

func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// EditOp is a way to change part of an entry's content.
type EditOp string

// The operations of a ContentEdit.
const (
	StrReplace     EditOp = "str_replace"
	Append         EditOp = "append"
	Prepend        EditOp = "prepend"
	ReplaceSection EditOp = "replace_section"
)

// Values lists every operation.
func (EditOp) Values() []string { return Names(StrReplace, Append, Prepend, ReplaceSection) }

// ContentEdit changes part of the content. Replace and Body are pointers
// so that leaving one out is an error, not a silent deletion.
type ContentEdit struct {
	Op      EditOp  `json:"op"`
	Find    string  `json:"find,omitzero"`
	Replace *string `json:"replace,omitzero"`
	Text    string  `json:"text,omitzero"`
	Heading string  `json:"heading,omitzero"`
	Body    *string `json:"body,omitzero"`
}

func (e ContentEdit) apply(content string) (string, error) {
	switch {
	case e.Op == StrReplace && e.Find != "" && e.Replace != nil:
		return replaceOnce(content, e.Find, *e.Replace)
	case e.Op == Append && e.Text != "":
		return joinLines(content, e.Text), nil
	case e.Op == Prepend && e.Text != "":
		return joinLines(e.Text, content), nil
	case e.Op == ReplaceSection && e.Heading != "" && e.Body != nil:
		return replaceSection(content, e.Heading, *e.Body)
	}
	return "", Errorf(InvalidArgs,
		"content_edit needs an op with its fields: "+
			"str_replace (find, replace), append or prepend (text), or replace_section (heading, body).")
}

func replaceOnce(content, find, replacement string) (string, error) {
	first := strings.Index(content, find)
	switch {
	case first < 0:
		return "", Errorf(InvalidArgs,
			"The text to find, %s, is not in the content. Read the entry and copy the text exactly.", Quote(find))
	case first != strings.LastIndex(content, find):
		return "", Errorf(InvalidArgs,
			"The text to find, %s, is in the content more than once. Add the words around it so that it matches once.", Quote(find))
	}
	return content[:first] + replacement + content[first+len(find):], nil
}

func joinLines(first, second string) string {
	if strings.HasSuffix(first, "\n") || strings.HasPrefix(second, "\n") {
		return first + second
	}
	return first + "\n" + second
}

// replaceSection replaces all that is under a heading, subsections included.
func replaceSection(content, heading, body string) (string, error) {
	headings := markdown.Parse(content).Headings
	wanted := TitleKey(strings.TrimLeft(heading, "# "))
	match := -1
	for i, candidate := range headings {
		if TitleKey(candidate.Text) != wanted {
			continue
		}
		if match >= 0 {
			return "", Errorf(InvalidArgs, "The content has more than one heading %s. Use str_replace instead.", Quote(heading))
		}
		match = i
	}
	if match < 0 {
		return "", Errorf(InvalidArgs, "The content has no heading %s. Read the entry to see its headings, or use append.", Quote(heading))
	}
	replaced := strings.TrimRight(content[:headings[match].End], "\r\n") + "\n\n" + strings.Trim(body, "\r\n") + "\n"
	for _, next := range headings[match+1:] {
		if next.Level <= headings[match].Level {
			return replaced + "\n" + content[next.Start:], nil
		}
	}
	return replaced, nil
}
