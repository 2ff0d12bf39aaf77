package ecosystem

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
)

// table is an object of JSON, TOML or YAML. A key that is missing, or has another type, reads as empty.
type table map[string]any

// reader returns a Format's read for a syntax.
func reader(unmarshal func([]byte, any) error, read func(*Manifest, table)) func(*Manifest, string) error {
	return func(m *Manifest, text string) error {
		var file map[string]any
		if err := unmarshal([]byte(text), &file); err != nil {
			return err
		}
		read(m, file)
		return nil
	}
}

func fromJSON(read func(*Manifest, table)) func(*Manifest, string) error {
	return reader(unmarshalJSON, read)
}

// unmarshalJSON is as lenient as the package managers are.
func unmarshalJSON(data []byte, into any) error {
	return json.Unmarshal(data, into, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func fromTOML(read func(*Manifest, table)) func(*Manifest, string) error {
	return reader(toml.Unmarshal, read)
}

func fromYAML(read func(*Manifest, table)) func(*Manifest, string) error {
	return reader(yaml.Unmarshal, read)
}

func asTable(value any) table {
	object, _ := value.(map[string]any)
	return object
}

func (t table) at(keys ...string) table {
	for _, key := range keys {
		t = asTable(t[key])
	}
	return t
}

func (t table) keys() []string { return slices.Sorted(maps.Keys(t)) }

func (t table) text(key string) string {
	text, _ := t[key].(string)
	return text
}

// texts returns the strings of a list, or a lone string.
func (t table) texts(key string) (texts []string) {
	items, isList := t[key].([]any)
	if !isList {
		items = []any{t[key]}
	}
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// addTargets declares each key of a table, with its value as what it does.
func (m *Manifest) addTargets(key string, targets table) {
	for name, body := range targets {
		if body == nil {
			body = ""
		}
		m.addTarget(key+name, fmt.Sprint(body))
	}
}
