package console

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/textfile"
)

// formField is a field of a form, by its name in a request and on the page.
type formField struct{ Name, Label string }

// entryFields are those of the editor that a person can change.
var entryFields = []formField{
	{"title", "Title"}, {"node_path", "Applies at"}, {"content", "Content"}, {"globs", "Only files that match"},
	{"related_paths", "Also applies at"}, {"activation", "Assistants get"}, {"priority", "Priority"}, {"description", "When to use it"},
}

// textsOf returns an entry as the editor's form has it. It is the inverse of fieldsFrom.
func textsOf(f knowledge.Fields) map[string]string {
	return map[string]string{
		"kind": string(f.Kind), "title": f.Title, "node_path": string(f.NodePath),
		"globs": strings.Join(f.Globs, "\n"), "related_paths": strings.Join(knowledge.Names(f.RelatedPaths...), "\n"),
		"activation": string(f.Activation), "priority": string(f.Priority),
		"description": textfile.UnixLines(f.Description), "content": textfile.UnixLines(f.Content),
	}
}

func fieldsFrom(text func(name string) string) knowledge.Fields {
	lines := func(name string) (items []string) {
		for line := range strings.Lines(text(name)) {
			line = strings.TrimSpace(line)
			if line != "" {
				items = append(items, line)
			}
		}
		return items
	}
	return knowledge.Fields{
		Kind:         knowledge.Kind(text("kind")),
		Title:        text("title"),
		NodePath:     knowledge.Path(text("node_path")),
		Globs:        lines("globs"),
		RelatedPaths: knowledge.AsPaths(lines("related_paths")),
		Activation:   knowledge.Activation(text("activation")),
		Priority:     knowledge.Priority(text("priority")),
		// A browser sends every line break as CRLF.
		Description: textfile.UnixLines(text("description")),
		Content:     textfile.UnixLines(text("content")),
	}
}

// checkScope refuses a newly typed scope with which the entry would apply nowhere. Other faults are left to the service.
func checkScope(before, typed knowledge.Fields) error {
	typed, _ = typed.Clean()
	hasMoved := typed.NodePath != before.NodePath
	if hasMoved && typed.NodePath.Contains(", /") {
		return knowledge.Errorf(knowledge.InvalidArgs, "“Applies at” is one place. Put the others under “Also applies at”.")
	}
	for _, glob := range typed.Globs {
		switch {
		case !hasMoved && slices.Contains(before.Globs, glob):
		case strings.Contains(glob, ", ") && !strings.Contains(glob, "{"):
			return knowledge.Errorf(knowledge.InvalidArgs, "%s is read as one glob. Put each on a line of its own.", knowledge.Quote(glob))
		case typed.NodePath != "" && !knowledge.CanMatchUnder(glob, typed.NodePath):
			return knowledge.Errorf(knowledge.InvalidArgs,
				"%s matches nothing in %s, since a glob starts at the repository's root. Write it as **/%s.",
				knowledge.Quote(glob), typed.NodePath, path.Base(glob))
		}
	}
	return nil
}

func (v *visit) typedFields() knowledge.Fields { return fieldsFrom(v.field) }
