// Package exchange writes entries as text and reads them back: exports, and the document that a person edits.
package exchange

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// DocumentKeys are the front-matter keys of an entry as a Markdown document.
var DocumentKeys = []string{"title", "node_path", "globs", "related_paths", "priority", "activation", "description"}

// documentHeader is the front matter as written. The first three keys are for exports alone.
type documentHeader struct {
	ID           string               `yaml:"freshet_id,omitempty"`
	Version      int                  `yaml:"version,omitempty"`
	Kind         knowledge.Kind       `yaml:"kind,omitempty"`
	Title        string               `yaml:"title"`
	NodePath     knowledge.Path       `yaml:"node_path"`
	Globs        []string             `yaml:"globs,omitempty"`
	RelatedPaths []knowledge.Path     `yaml:"related_paths,omitempty"`
	Priority     knowledge.Priority   `yaml:"priority,omitempty"`
	Activation   knowledge.Activation `yaml:"activation,omitempty"`
	Description  string               `yaml:"description,omitempty"`
	Origin       string               `yaml:"origin,omitempty"`
}

func headerOf(f knowledge.Fields) documentHeader {
	header := documentHeader{
		Title: f.Title, NodePath: f.NodePath, Globs: f.Globs, RelatedPaths: f.RelatedPaths, Priority: f.Priority,
		Description: f.Description,
	}
	if f.Activation != knowledge.Auto {
		header.Activation = f.Activation
	}
	return header
}

func (h documentHeader) above(content string) string {
	text, err := yaml.Dump(h, yaml.WithIndent(2), yaml.WithLineWidth(-1))
	if err != nil {
		panic(fmt.Errorf("encoding front matter: %w", err)) // it holds only strings
	}
	return "---\n" + string(text) + "---\n\n" + content
}

// Render returns an entry as Markdown, with its other fields as front matter.
func Render(f knowledge.Fields) string { return headerOf(f).above(f.Content) }

// KeyError is a fault in one key of a document's front matter.
type KeyError struct {
	Key markdown.Key
	Err error
}

// ParseDocument reads a document back as an edit of base. Text with no front
// matter replaces the content alone. Each bad key is reported, and left as in base.
func ParseDocument(text string, base knowledge.Fields) (knowledge.Fields, []KeyError) {
	fields, faults := parseDocument(text, base, nil)
	if len(faults) == 0 {
		faults = scopeFaults(text, base, fields)
	}
	return fields, faults
}

// scopeFaults refuses a newly typed scope with which the entry would apply nowhere.
func scopeFaults(text string, base, typed knowledge.Fields) []KeyError {
	keys, _ := markdown.ParseKeys(text)
	fault := func(name, format string, args ...any) []KeyError {
		return []KeyError{{Key: keys.Get(name), Err: knowledge.Errorf(knowledge.InvalidArgs, format, args...)}}
	}
	hasMoved := typed.NodePath != base.NodePath
	if key := keys.Get("node_path"); hasMoved && typed.NodePath.Contains(",") && !strings.ContainsAny(text[key.Start:key.End], `"'`) {
		return fault("node_path", "The node_path is one place. List the others in related_paths, or put a name with a comma in quotes.")
	}
	for _, glob := range typed.Globs {
		if (hasMoved || !slices.Contains(base.Globs, glob)) && !knowledge.CanMatchUnder(glob, typed.NodePath) {
			return fault("globs", "%s matches nothing in %s, since a glob starts at the repository's root. Write it as %s.",
				knowledge.Quote(glob), typed.NodePath, "**/"+path.Base(glob))
		}
	}
	return nil
}

func parseDocument(text string, base knowledge.Fields, otherKeys []string) (fields knowledge.Fields, faults []KeyError) {
	keys, faults, bodyStart := readKeys(text)
	if bodyStart == 0 {
		if len(faults) == 0 {
			base.Content = text
		}
		return base, faults
	}
	// The keys that a document leaves out when they have their default go back to it.
	fields = knowledge.Fields{Kind: base.Kind, Title: base.Title, NodePath: base.NodePath, Priority: base.Priority, Content: "-"}
	for i, key := range keys {
		edited, err := withKey(fields, key)
		if slices.ContainsFunc(keys[:i], func(k markdown.Key) bool { return k.Name == key.Name }) {
			err = knowledge.Errorf(knowledge.InvalidArgs, "%s is given twice. Remove one.", key.Name)
		}
		if err == nil {
			fields = edited
		} else if !slices.Contains(otherKeys, key.Name) {
			faults = append(faults, KeyError{Key: key, Err: err})
		}
	}
	fields.Content = text[ContentStart(text):]
	slices.SortFunc(faults, func(a, b KeyError) int { return a.Key.Start - b.Key.Start })
	return fields, faults
}

// ContentStart returns where a document's content begins: after the front matter and the blank line that follows it.
func ContentStart(text string) int {
	_, start := markdown.FrontMatter(text)
	if next := markdown.LineEnd(text, start); start > 0 && strings.Trim(text[start:next], "\r\n") == "" {
		return next
	}
	return start
}

func withKey(f knowledge.Fields, key markdown.Key) (knowledge.Fields, error) {
	switch key.Name {
	case "title":
		f.Title = key.Text()
	case "node_path":
		f.NodePath = knowledge.Path(key.Text())
	case "globs":
		f.Globs = key.List()
	case "related_paths":
		f.RelatedPaths = knowledge.AsPaths(key.List())
	case "priority":
		f.Priority = knowledge.Priority(key.Text())
	case "activation":
		f.Activation = knowledge.Activation(key.Text())
	case "description":
		f.Description = key.Text()
	default:
		return f, knowledge.Errorf(knowledge.InvalidArgs,
			"Unknown field %s. The fields are: %s.", knowledge.Quote(key.Name), strings.Join(DocumentKeys, ", "))
	}
	return f.Clean()
}

// FirstFault returns the first of a document's faults as an error that names its line, or nil.
func FirstFault(text string, faults []KeyError) error {
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("line %d: %w", markdown.LineNumber(text, faults[0].Key.Start), faults[0].Err)
}
