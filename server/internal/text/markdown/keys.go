package markdown

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Key is one top-level key of front matter. Start and End enclose its lines in the document.
type Key struct {
	Name       string
	Start, End int
	// Values has one item for a scalar, any number for a list, and none for a key left blank.
	Values []string
	IsList bool
}

// Keys is a document's front matter.
type Keys []Key

var keyLine = regexp.MustCompile(`(?m)^["']?([\w][\w-]*)["']?[ \t]*:`)

// ParseKeys reads a document's front matter, and returns where its body starts. Each key is
// tried as YAML and then as plain text, since people write `globs: *.ts` and tools accept it.
// Every value stays a string: 0123 is not a number here.
func ParseKeys(source string) (keys Keys, bodyStart int) {
	header, bodyStart := FrontMatter(source)
	offset := LineEnd(source, 0)
	starts := keyLine.FindAllStringSubmatchIndex(header, -1)
	for i, match := range starts {
		end := len(header)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		key := Key{Name: header[match[2]:match[3]], Start: offset + match[0], End: offset + end}
		key.read(header[match[1]:end])
		keys = append(keys, key)
	}
	return keys, bodyStart
}

var (
	comment = lazyRegexp(`(?m)(?:^|[ \t])#.*$`)
	// hashWord is a line of unquoted prose with a word such as #general or #12, which YAML would take for a comment.
	hashWord = lazyRegexp(`\A[ \t]*[^\s"'>|\[#].* #[\p{L}\d]`)
	// spacedComment is what is a comment even in prose.
	spacedComment = lazyRegexp(`(?m)^[ \t]*#.*$|[ \t]#\s.*$`)
)

func (k *Key) read(value string) {
	isProse := slices.Contains([]string{"description", "title", "name"}, strings.ToLower(k.Name))
	switch {
	case isProse && strings.Contains(value, " #") && hashWord().MatchString(value):
		k.readPlain(spacedComment().ReplaceAllString(value, ""))
	case k.readYAML(value):
	case isProse:
		k.readPlain(value)
	default:
		k.readPlain(comment().ReplaceAllString(value, ""))
	}
}

func (k *Key) readYAML(value string) bool {
	var document yaml.Node
	if yaml.Unmarshal([]byte("key: "+value), &document) != nil || len(document.Content) != 1 || len(document.Content[0].Content) != 2 {
		return false
	}
	node := document.Content[0].Content[1]
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	var values []string
	for _, item := range items {
		// A leading ! or & is a tag or an anchor to YAML, and part of the text to its author.
		if item.Kind != yaml.ScalarNode || item.Style&yaml.TaggedStyle != 0 || item.Anchor != "" {
			return false
		}
		if item.ShortTag() != "!!null" {
			values = append(values, strings.TrimSpace(item.Value))
		}
	}
	k.Values, k.IsList = values, node.Kind == yaml.SequenceNode
	return true
}

func (k *Key) readPlain(value string) {
	value = strings.TrimSpace(value)
	switch {
	case strings.HasPrefix(value, "- "):
		k.IsList = true
		for line := range strings.Lines(value) {
			if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
				k.Values = append(k.Values, unquote(item))
			}
		}
	case strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]") && strings.ContainsAny(value, "*,"):
		k.Values, k.IsList = splitCommas(value[1:len(value)-1]), true
	case value != "":
		k.Values = []string{strings.Join(strings.Fields(value), " ")}
	}
}

// splitCommas splits at the commas outside braces, which belong to a glob.
func splitCommas(text string) []string {
	var items []string
	depth, start := 0, 0
	for i, char := range text + "," {
		switch {
		case char == '{':
			depth++
		case char == '}':
			depth--
		case char == ',' && (depth <= 0 || i == len(text)):
			if item := unquote(text[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

func unquote(text string) string { return strings.Trim(strings.TrimSpace(text), `"'`) }

// Text returns the key's value as one string.
func (k Key) Text() string { return strings.Join(k.Values, ", ") }

// List returns the key's items, whether it was written as a list or separated by commas.
func (k Key) List() []string {
	if k.IsList {
		return k.Values
	}
	return splitCommas(k.Text())
}

// Get returns the last key of that name, in any case. A missing one has no name and no values.
func (keys Keys) Get(name string) Key {
	var found Key
	for _, key := range keys {
		if strings.EqualFold(key.Name, name) {
			found = key
		}
	}
	return found
}

// IsTrue reports whether a key is set to true.
func (keys Keys) IsTrue(name string) bool {
	value := strings.ToLower(keys.Get(name).Text())
	return value == "true" || value == "yes"
}
