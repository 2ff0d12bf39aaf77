package connect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"freshet/server/internal/assistant"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/text/lazy"
)

// fields is a JSON object that keeps the order of its members.
type fields []assistant.Field

func (f fields) MarshalJSON() ([]byte, error) {
	members := make([]string, len(f))
	for i, member := range f {
		members[i] = string(wire.Marshal(member.Name)) + ":" + string(wire.Marshal(member.Value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// jsonFile edits JSON that may have comments, and leaves every byte that it need not touch.
type jsonFile struct {
	root hujson.Value
	// indent is one level of the file's own indentation.
	indent string
}

// node is an object or array in a jsonFile.
type node struct {
	file  *jsonFile
	value *hujson.Value
	depth int
}

var firstIndent = lazy.Regexp(`\n([ \t]+)"`)

func parseJSON(text string) (*jsonFile, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	file := &jsonFile{root: root, indent: "  "}
	if match := firstIndent().FindStringSubmatch(text); match != nil {
		file.indent = match[1]
	}
	return file, nil
}

func (f *jsonFile) top() node { return node{file: f, value: &f.root} }

func (f *jsonFile) String() string { return string(f.root.Pack()) }

// items returns the values in an object or an array.
func (n node) items() (items []node) {
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, node{n.file, &container.Members[i].Value, n.depth + 1})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, node{n.file, &container.Elements[i], n.depth + 1})
		}
	}
	return items
}

func (n node) names() (names []string) {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		for _, member := range object.Members {
			names = append(names, member.Name.Value.(hujson.Literal).String())
		}
	}
	return names
}

func (n node) get(name string) (node, bool) {
	if i := slices.Index(n.names(), name); i >= 0 {
		return n.items()[i], true
	}
	return node{}, false
}

// decode reads the node as plain JSON. What does not fit target is left out of it.
func (n node) decode(target any) {
	plain := n.value.Clone()
	plain.Standardize()
	_ = json.Unmarshal(plain.Pack(), target)
}

// container returns the member with a name, which it adds as empty if need be: "{}" or "[]".
func (n node) container(name, empty string) (node, error) {
	child, ok := n.get(name)
	if !ok {
		n.add(name, json.RawMessage(empty))
		child, _ = n.get(name)
	}
	if child.value.Value.Kind() != hujson.Kind(empty[0]) {
		return child, fmt.Errorf("%q is not of the form %s", name, empty)
	}
	return child, nil
}

// set gives an object's member a value, unless it has that value.
func (n node) set(name string, value any) {
	child, ok := n.get(name)
	if !ok {
		n.add(name, value)
		return
	}
	var has, wanted any
	child.decode(&has)
	_ = json.Unmarshal(wire.Marshal(value), &wanted) // it has just been encoded
	if !reflect.DeepEqual(has, wanted) {
		child.value.Value = n.format(value).Value
	}
}

func (n node) margin(depth int) string { return strings.Repeat(n.file.indent, depth) }

// format lays a value out for a place in the node. A list of strings stays on one line.
func (n node) format(value any) hujson.Value {
	text := wire.Marshal(value)
	if _, isList := value.([]string); !isList {
		var indented bytes.Buffer
		_ = json.Indent(&indented, text, n.margin(n.depth+1), n.file.indent) // it has just been encoded
		text = indented.Bytes()
	}
	parsed, _ := hujson.Parse(text)
	return parsed
}

// closing is the comments and space before the node's closing bracket.
func (n node) closing() *hujson.Extra {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &n.value.Value.(*hujson.Array).AfterExtra
}

// leading is the comments and space before an item.
func (n node) leading(i int) *hujson.Extra {
	if object, ok := n.value.Value.(*hujson.Object); ok {
		return &object.Members[i].Name.BeforeExtra
	}
	return &n.items()[i].value.BeforeExtra
}

func comments(extra hujson.Extra) string { return strings.TrimRight(string(extra), " \t\n") }

// add appends a member, or to an array an element. Comments at the end stay with what they followed.
func (n node) add(name string, value any) {
	items, closing, added := n.items(), n.closing(), n.format(value)
	before := hujson.Extra(comments(*closing) + "\n" + n.margin(n.depth+1))
	*closing = (*closing)[len(comments(*closing)):]
	if len(items) == 0 {
		*closing = hujson.Extra("\n" + n.margin(n.depth))
	} else if items[len(items)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // this keeps a trailing comma
	}
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		key := hujson.Value{BeforeExtra: before, Value: hujson.String(name)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: key, Value: added})
	case *hujson.Array:
		added.BeforeExtra = before
		container.Elements = append(container.Elements, added)
	}
}

// remove takes an item out, undoing add.
func (n node) remove(i int) {
	items, next := n.items(), n.closing()
	switch {
	case i+1 < len(items):
		next = n.leading(i + 1)
	case i > 0 && items[i].value.AfterExtra == nil:
		*next, items[i-1].value.AfterExtra = slices.Concat(items[i-1].value.AfterExtra, *next), nil
	case i > 0:
		items[i-1].value.AfterExtra = append(hujson.Extra{}, items[i-1].value.AfterExtra...) // this keeps a trailing comma
	}
	kept := comments(*n.leading(i))
	if kept != "" && !bytes.HasPrefix(*next, []byte("\n")) {
		kept += "\n" // or a line comment would swallow what follows
	}
	*next = hujson.Extra(kept + string(*next))
	if len(items) == 1 && comments(*next) == "" {
		*next = nil
	}
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

// prune removes the items for which edit, which may change them, returns true. It reports whether that emptied the node.
func (n node) prune(edit func(i int, item node) bool) bool {
	count := len(n.items())
	for i := count - 1; i >= 0; i-- {
		if edit(i, n.items()[i]) {
			n.remove(i)
		}
	}
	return count > 0 && len(n.items()) == 0 && comments(*n.closing()) == ""
}

// pruneIn is prune for a member, which goes too if it is emptied.
func (n node) pruneIn(name string, edit func(i int, item node) bool) {
	n.prune(func(i int, item node) bool { return n.names()[i] == name && item.prune(edit) })
}
