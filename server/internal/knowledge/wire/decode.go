package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Object is a JSON object whose values are not yet decoded.
type Object map[string]json.RawMessage

// ParseObject reads a JSON object. No input and null are the empty object, and a null field is left out.
func ParseObject(data []byte) (Object, error) {
	object := Object{}
	if len(bytes.TrimSpace(data)) == 0 {
		return object, nil
	}
	var fields Object
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, explain(err, data, nil)
	}
	for name, value := range fields {
		if string(value) != "null" {
			object[name] = value
		}
	}
	return object, nil
}

// Take decodes one field into target, if it is there, and removes it from the object.
func (o Object) Take(name string, target any) error {
	value, ok := o[name]
	if !ok {
		return nil
	}
	delete(o, name)
	err := decode(value, target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field == "" {
		mismatch.Field = name
	}
	return explain(err, value, target)
}

// Unmarshal decodes a JSON object into target, refusing fields that it does not have.
func Unmarshal(data []byte, target any) error { return explain(decode(data, target), data, target) }

func decode(data []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return errors.New("more text follows the object")
	}
	return nil
}

// explain puts a decoding error into the caller's terms, not Go's.
func explain(err error, data []byte, target any) error {
	if err == nil {
		return nil
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		if field == "" {
			return knowledge.Errorf(knowledge.InvalidArgs, "Expected a JSON object with named fields, and got %s.", mismatch.Value)
		}
		return knowledge.Errorf(knowledge.InvalidArgs, "%s must be %s, and got %s.", field, describe(mismatch.Type), mismatch.Value)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		var value any
		_ = json.NewDecoder(bytes.NewReader(data)).Decode(&value) // it was read as far as that field
		if located := findUnknownField("", value, reflect.TypeOf(target)); located != nil {
			return located
		}
		return knowledge.Errorf(knowledge.InvalidArgs, "Unknown field %s. Remove it.", knowledge.Quote(strings.Trim(name, `"`)))
	}
	return knowledge.Errorf(knowledge.InvalidArgs, "That is not valid JSON: %v.", err)
}

// findUnknownField names a field of a decoded value that its type lacks, by its path: the decoder does not say how deep it was.
func findUnknownField(path string, value any, t reflect.Type) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if items, ok := value.([]any); ok && t.Kind() == reflect.Slice {
		for i, item := range items {
			if err := findUnknownField(fmt.Sprintf("%s[%d]", path, i), item, t.Elem()); err != nil {
				return err
			}
		}
	}
	object, ok := value.(map[string]any)
	if !ok || t.Kind() != reflect.Struct {
		return nil
	}
	fields := Fields(t)
	var valid []string
	for _, field := range fields {
		valid = append(valid, field.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		inner := strings.TrimPrefix(path+"."+name, ".")
		at := slices.IndexFunc(valid, func(known string) bool { return strings.EqualFold(known, name) })
		if at < 0 {
			return UnknownField(inner, valid)
		}
		if err := findUnknownField(inner, object[name], fields[at].Type); err != nil {
			return err
		}
	}
	return nil
}

// UnknownField refuses a field and lists those that would do.
func UnknownField(name string, valid []string) error {
	return knowledge.Errorf(knowledge.InvalidArgs,
		"Unknown field %s. The valid names are: %s.", knowledge.Quote(name), strings.Join(valid, ", "))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a whole number"
}
