package exchange

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

// An entry's front matter must be YAML. The lenient reader that other tools' files need would
// glue a mistyped line onto the field above it, and the entry would stop applying with no word said.

var (
	listKeys = []string{"globs", "related_paths"}

	// ownKey finds the fields that every rendered document has in its first paragraph, even on a line that has run into the dashes.
	ownKey = lazy.Regexp(`\A\s*(.*\S.*\n)*[- \t]*(title|node_path):`)
	// proseLine is a field whose value is the rest of its line, unless that is yamlProse.
	proseLine  = lazy.Regexp(`^(title|description):[ \t]*(\S.*?)\s*$`)
	yamlProse  = lazy.Regexp(`^("(\\.|[^"\\])*"|'([^']|'')*'|[|>][-+\d]*)( +# .*)?$`)
	lacksComma = lazy.Regexp(`[^, ] +[^, ]`)
	// globMarks mean something else to YAML, and need no quotes here.
	globMarks = strings.NewReplacer("*", "x", "{", "x", "}", "x", "!", "x", "&", "x", "@", "x")
	// lostHeading is a comment to YAML, but after a blank line it starts a body that has lost the dashes above it.
	lostHeading = lazy.Regexp(`\n[ \t\r]*\n#`)
)

const unclosedQuote = "The quotes must enclose the whole value. Close them, or take them out."

// numberedLines are those of a document, which count from 1.
type numberedLines []string

func (lines numberedLines) fault(line int, format string, args ...any) *KeyError {
	start := len(strings.Join(lines[:line-1], ""))
	whole := lines[line-1]
	trimmed := strings.TrimSpace(whole)
	start += strings.Index(whole, trimmed)
	place := markdown.Key{Start: start, End: start + len(trimmed)}
	return &KeyError{Key: place, Err: knowledge.Errorf(knowledge.InvalidArgs, format, args...)}
}

func (lines numberedLines) notAField(line int) *KeyError {
	return lines.fault(line, "%s is not a field. Write each on a line of its own, not indented, as in `priority: high`, "+
		"and put a value with a colon or a # in quotes. A line of three dashes ends the front matter.",
		knowledge.Quote(knowledge.Shorten(strings.TrimSpace(lines[line-1]), 40)))
}

// readKeys returns the keys that are well formed, and the first fault. bodyStart is 0 if there is no front matter.
func readKeys(text string) (keys markdown.Keys, faults []KeyError, bodyStart int) {
	keys, bodyStart = markdown.ParseKeys(text)
	for i, key := range keys {
		if _, prose, ok := typedProse(text[key.Start:markdown.LineEnd(text, key.Start)]); ok {
			keys[i].Values, keys[i].IsList = []string{prose}, false
		}
	}
	fault := firstFault(text, bodyStart)
	if fault == nil {
		return keys, nil, bodyStart
	}
	isAtFault := func(key markdown.Key) bool { return key.Start <= fault.Key.Start && fault.Key.Start < key.End }
	return slices.DeleteFunc(keys, isAtFault), []KeyError{*fault}, bodyStart
}

func typedProse(line string) (name, prose string, ok bool) {
	match := proseLine().FindStringSubmatch(line)
	if match == nil || yamlProse().MatchString(match[2]) {
		return "", "", false
	}
	return match[1], match[2], true
}

func firstFault(text string, bodyStart int) *KeyError {
	if bodyStart == 0 {
		return brokenFrame(text)
	}
	lines := numberedLines(slices.Collect(strings.Lines(text[:bodyStart])))
	// YAML judges only the shape, so what may go without quotes here is hidden from it.
	// A field takes the place of the opening dashes, to set the indent.
	shape := []string{"first: ''\n"}
	for i, line := range lines[1 : len(lines)-1] {
		if name, prose, ok := typedProse(line); ok {
			if quote := prose[:1]; strings.ContainsAny(quote, `"'`) && strings.Count(prose, quote) == 1 {
				return lines.fault(i+2, unclosedQuote)
			}
			line = name + ": ''\n"
		}
		shape = append(shape, globMarks.Replace(line))
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(strings.Join(shape, "")), &root); err != nil {
		return lines.explain(err)
	}
	if at := lostHeading().FindStringIndex(text[:bodyStart]); at != nil {
		return lines.notAField(markdown.LineNumber(text, at[1]))
	}
	for field := range slices.Chunk(root.Content[0].Content, 2) {
		if fault := lines.checkField(field[0], field[1], shape); fault != nil {
			return fault
		}
	}
	return nil
}

// brokenFrame returns the fault of a text that was meant to start with front matter, and does not.
func brokenFrame(text string) *KeyError {
	if !ownKey().MatchString(text) {
		return nil
	}
	lines := numberedLines(slices.Collect(strings.Lines(text)))
	isDashes := func(line string) bool { return strings.TrimRight(line, " \t\r\n") == "---" }
	switch {
	case !isDashes(lines[0]):
		first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
		return lines.fault(first+1, "The front matter is not opened. Make the first line three dashes, and nothing else.")
	case !slices.ContainsFunc(lines[1:], isDashes):
		return lines.fault(1, "The front matter is not closed. End it with a line of three dashes.")
	}
	return lines.notAField(2)
}

func (lines numberedLines) explain(err error) *KeyError {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		failure = &yaml.LoadError{}
	}
	// YAML also ends a line at characters that nobody types.
	lineOf := func(mark yaml.Mark) int { return min(max(mark.Line, 2), len(lines)) }
	switch {
	case strings.Contains(failure.ContextMsg, "flow"):
		return lines.fault(lineOf(failure.ContextMark), "This list is not closed. Write it as [one, two].")
	case strings.Contains(failure.ContextMsg, "quoted"):
		return lines.fault(lineOf(failure.ContextMark), unclosedQuote)
	case strings.Contains(failure.ContextMsg, "simple key"):
		return lines.notAField(lineOf(failure.ContextMark))
	}
	return lines.notAField(lineOf(failure.Mark))
}

// checkField refuses what is YAML, but not what its author meant.
func (lines numberedLines) checkField(key, value *yaml.Node, shape []string) *KeyError {
	line := min(key.Line, len(shape))
	isList := slices.Contains(listKeys, key.Value)
	switch {
	case key.Column > 1 || strings.Contains(key.Value, " ") || value.Kind == yaml.MappingNode:
		return lines.notAField(line)
	case value.Kind == yaml.SequenceNode && !isList:
		return lines.fault(line, "This cannot be read as a list. Only globs and related_paths take one, as in [one, two].")
	case key.Value == "node_path" && value.Value == "":
		return lines.fault(line, "The node_path is empty. Write a folder or a file, or / for everywhere.")
	}
	for _, item := range append([]*yaml.Node{value}, value.Content...) {
		line := min(item.Line, len(shape))
		switch {
		case item != value && item.Kind != yaml.ScalarNode, item.LineComment != "" && !strings.HasPrefix(item.LineComment, "# "):
			return lines.notAField(line)
		case item.Style == 0 && !strings.Contains(shape[line-1], item.Value):
			// It has taken in the line below.
			return lines.notAField(line + 1)
		case isList && item.Style == 0 && item.Line == key.Line && lacksComma().MatchString(item.Value):
			return lines.fault(line, "Put commas between the items. If the space is part of one, put that in quotes.")
		}
	}
	return nil
}
