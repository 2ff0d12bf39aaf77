package exchange

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/markdown"
)

// An entry's front matter is read strictly. The lenient reader that other tools' files need would
// glue a mistyped line onto the field above it, and the entry would stop applying with no word said.

var (
	proseKeys = []string{"title", "description"}
	listKeys  = []string{"globs", "related_paths"}

	// ownKey finds the fields that every rendered document has, even on a line that has run into the dashes.
	ownKey    = regexp.MustCompile(`(?m)^[- \t]*(title|node_path):`)
	blankLine = regexp.MustCompile(`\n[ \t\r]*\n`)
	// strayMark is a second field on the line, or a # that YAML would cut the value at.
	strayMark = regexp.MustCompile(`:\s|\s#\S`)
	// bareList is a list that YAML refuses only because its globs start with a star.
	bareList = regexp.MustCompile(`^\[[^\[\]"']*\]$`)
)

// line is one line of front matter that is not blank.
type line struct {
	// Span leaves out the space around it.
	markdown.Span
	text         string
	isIndented   bool
	isAfterBlank bool
}

func (l line) fault(format string, args ...any) *KeyError {
	return &KeyError{Key: markdown.Key{Start: l.Start, End: l.End}, Err: knowledge.Errorf(knowledge.InvalidArgs, format, args...)}
}

func (l line) notAField() *KeyError {
	return l.fault("%s is not a field. Write each on a line of its own, not indented, as in `priority: high`. "+
		"A line of three dashes ends the front matter.", knowledge.Quote(knowledge.Shorten(l.text, 40)))
}

// isComment is false after a blank line, where it is the heading of a body that has lost the dashes above it.
func (l line) isComment() bool { return strings.HasPrefix(l.text, "#") && !l.isAfterBlank }

func linesIn(text string, start, end int) (lines []line) {
	isAfterBlank := false
	for whole := range strings.Lines(text[start:end]) {
		trimmed := strings.TrimSpace(whole)
		if trimmed != "" {
			indent := strings.Index(whole, trimmed)
			span := markdown.Span{Start: start + indent, End: start + indent + len(trimmed)}
			lines = append(lines, line{Span: span, text: trimmed, isIndented: indent > 0, isAfterBlank: isAfterBlank})
		}
		isAfterBlank = trimmed == ""
		start += len(whole)
	}
	return lines
}

// brokenFrame returns the fault of a text that was meant to start with front matter, and does not.
func brokenFrame(text string) *KeyError {
	opening := blankLine.Split(strings.TrimSpace(text), 2)[0]
	if !ownKey.MatchString(opening) {
		return nil
	}
	lines := linesIn(text, 0, len(text))
	isDashes := func(l line) bool { return l.text == "---" && !l.isIndented }
	switch {
	case !isDashes(lines[0]) || lines[0].Start > 0:
		return lines[0].fault("The front matter is not opened. Make the first line three dashes, and nothing else.")
	case !slices.ContainsFunc(lines[1:], isDashes):
		return lines[0].fault("The front matter is not closed. End it with a line of three dashes.")
	}
	return lines[1].notAField()
}

// readKeys returns the keys that are well formed, and a fault for each other. bodyStart is 0 if there is no front matter.
func readKeys(text string) (keys markdown.Keys, faults []KeyError, bodyStart int) {
	loose, bodyStart := markdown.ParseKeys(text)
	note := func(fault *KeyError) {
		if fault != nil {
			faults = append(faults, *fault)
		}
	}
	if bodyStart == 0 {
		note(brokenFrame(text))
	}
	for _, key := range loose {
		key, fault := readStrictly(text, key)
		note(fault)
		if fault == nil {
			keys = append(keys, key)
		}
	}
	if header, _ := markdown.FrontMatter(text); bodyStart > 0 {
		note(faultAbove(text, header, loose))
	}
	return keys, faults, bodyStart
}

// faultAbove looks at the lines before the first key, which belong to none.
func faultAbove(text, header string, keys markdown.Keys) *KeyError {
	start := markdown.LineEnd(text, 0)
	end := start + len(header)
	if len(keys) > 0 {
		end = keys[0].Start
	}
	return firstStray(linesIn(text, start, end))
}

func firstStray(lines []line) *KeyError {
	at := slices.IndexFunc(lines, func(l line) bool { return !l.isComment() })
	if at < 0 {
		return nil
	}
	return lines[at].notAField()
}

// readStrictly checks that all of a key's lines are its value.
func readStrictly(text string, key markdown.Key) (markdown.Key, *KeyError) {
	lines := linesIn(text, key.Start, key.End)
	first, below := lines[0], lines[1:]
	_, value, _ := strings.Cut(first.text, ":")
	value = strings.TrimSpace(value)
	isProse, isList := slices.Contains(proseKeys, key.Name), slices.Contains(listKeys, key.Name)

	if style, ok := markedStyle(text[key.Start:key.End]); ok && (isList || style != yaml.FlowStyle) {
		return key, firstStray(slices.DeleteFunc(below, func(l line) bool { return l.isIndented || l.text == "]" }))
	}
	if isList && value == "" {
		return key, checkItems(below)
	}
	if isProse && value != "" {
		// The rest of the line is the text, whatever YAML would make of it.
		key.Values, key.IsList = []string{value}, false
		return key, firstStray(below)
	}
	if isList && len(below) == 0 && !strings.ContainsAny(value, `"'#`) && slices.ContainsFunc(key.List(), hasSpace) {
		return key, first.fault("Put commas between the items. If the space is part of one, put that in quotes.")
	}
	if isList && bareList.MatchString(value) {
		return key, firstStray(below)
	}
	if fault := checkPlain(first, value); fault != nil {
		return key, fault
	}
	if key.Name == "node_path" && key.Text() == "" {
		return key, first.fault("The node_path is empty. Write a folder or a file, or / for everywhere.")
	}
	return key, firstStray(below)
}

func hasSpace(item string) bool { return strings.Contains(item, " ") }

// markedStyle reports whether a key is valid YAML with a value whose end is marked: by quotes, brackets or a block's indent.
func markedStyle(source string) (yaml.Style, bool) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(source), &document) != nil || len(document.Content) != 1 || len(document.Content[0].Content) != 2 {
		return 0, false
	}
	value := document.Content[0].Content[1]
	isFlat := value.Kind != yaml.MappingNode && !slices.ContainsFunc(value.Content, func(item *yaml.Node) bool {
		return item.Kind != yaml.ScalarNode
	})
	// In `"Bug" #12` the number is no comment.
	isCut := value.LineComment != "" && !strings.HasPrefix(value.LineComment, "# ")
	return value.Style, isFlat && !isCut && value.Style != 0 && value.Style&yaml.TaggedStyle == 0
}

// checkItems checks a list that has an item on each line.
func checkItems(lines []line) *KeyError {
	for _, l := range lines {
		item, isItem := strings.CutPrefix(l.text, "- ")
		switch {
		case l.isComment():
			continue
		case !isItem || l.isAfterBlank:
			return l.notAField()
		}
		if style, ok := markedStyle("item: " + item); ok && style != yaml.FlowStyle {
			continue
		}
		if fault := checkPlain(l, strings.TrimSpace(item)); fault != nil {
			return fault
		}
	}
	return nil
}

// checkPlain checks a path, a glob or a word that is not in quotes.
func checkPlain(l line, value string) *KeyError {
	value, _, _ = strings.Cut(value, " # ")
	isListLike := strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]")
	switch {
	case strings.Count(value, "[") != strings.Count(value, "]"):
		return l.fault("This list is not closed. Write it as [one, two].")
	case isListLike:
		return l.fault("This cannot be read as a list. Only globs and related_paths take one, as in [one, two].")
	case strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'"):
		return l.fault("The quotes must enclose the whole value. Close them, or take them out.")
	case strayMark.MatchString(value):
		return l.fault("Give each field a line of its own. If the colon or the # is part of the value, put the value in quotes.")
	}
	return nil
}
