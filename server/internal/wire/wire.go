// Package wire is the JSON that every door speaks: strict coming in, compact going out.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// Marshal returns compact JSON in which <, > and & stay readable.
// Freshet's own types always encode, so a failure is a bug and panics.
func Marshal(value any) []byte { return appendJSON(nil, value) }

func appendJSON(start []byte, value any) []byte {
	out := bytes.NewBuffer(start)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Errorf("encoding %T: %w", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Success returns result, which must encode as an object, with "ok":true as its first field.
func Success(result any) []byte {
	const start = `{"ok":true`
	joined := appendJSON([]byte(start), result)
	if len(joined) == len(start+"{}") {
		return []byte(start + "}")
	}
	joined[len(start)] = ',' // in place of the result's own brace
	return joined
}

// ErrorBody is a failure as every door reports it.
type ErrorBody knowledge.Error

// Failure returns the JSON of a failed call.
func Failure(err error) []byte {
	return Marshal(struct {
		OK    bool      `json:"ok"`
		Error ErrorBody `json:"error"`
	}{false, ErrorBody(*knowledge.AsError(err))})
}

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
		return nil, explain(err, nil)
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
	return explain(err, target)
}

// Unmarshal decodes a JSON object into target, refusing fields that it does not have.
func Unmarshal(data []byte, target any) error { return explain(decode(data, target), target) }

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
func explain(err error, target any) error {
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
		var valid []string
		for _, field := range Fields(reflect.TypeOf(target)) {
			valid = append(valid, field.Name)
		}
		return UnknownField(strings.Trim(name, `"`), valid)
	}
	return knowledge.Errorf(knowledge.InvalidArgs, "That is not valid JSON: %v.", err)
}

// UnknownField refuses a field and lists those that would do.
func UnknownField(name string, valid []string) error {
	return knowledge.Errorf(knowledge.InvalidArgs, "Unknown field %s. The valid names are: %s.", knowledge.Quote(name), strings.Join(valid, ", "))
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

// Field is one field of a struct as JSON sees it.
type Field struct {
	Name     string
	Type     reflect.Type
	Optional bool
}

// Fields lists the JSON fields of a struct type, with embedded structs flattened.
func Fields(t reflect.Type) []Field {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	var fields []Field
	for field := range t.Fields() {
		options := strings.Split(field.Tag.Get("json"), ",")
		switch name := options[0]; {
		case field.Anonymous && name == "":
			fields = append(fields, Fields(field.Type)...)
		case field.IsExported() && name != "-":
			fields = append(fields, Field{Name: name, Type: field.Type, Optional: slices.Contains(options[1:], "omitzero")})
		}
	}
	return fields
}
