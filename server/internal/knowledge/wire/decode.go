package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"time"

	json2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	json1 "github.com/go-json-experiment/json/v1"

	"freshet/server/internal/knowledge"
)

// options take what encoding/json takes, but for unknown fields. This decoder's errors say where the fault is.
var options = json2.JoinOptions(json1.DefaultOptionsV1(), json1.ReportErrorsWithLegacySemantics(false), json2.RejectUnknownMembers(true))

// Object is a JSON object whose values are not yet decoded.
type Object map[string]json.RawMessage

// ParseObject reads a JSON object. No input and null are the empty object, and a null field is left out.
func ParseObject(data []byte) (Object, error) {
	object := Object{}
	if len(bytes.TrimSpace(data)) == 0 {
		return object, nil
	}
	var fields Object
	if err := Unmarshal(data, &fields); err != nil {
		return nil, err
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
	return explain(json2.Unmarshal(value, target, options), name)
}

// Unmarshal decodes a JSON object into target, refusing fields that it does not have.
func Unmarshal(data []byte, target any) error {
	return explain(json2.Unmarshal(data, target, options), "")
}

// explain puts a decoding error into the caller's terms, not Go's. name is that of the value that was decoded, if it has one.
func explain(err error, name string) error {
	if err == nil {
		return nil
	}
	if explained, ok := errors.AsType[*knowledge.Error](err); ok {
		return explained
	}
	mismatch, ok := errors.AsType[*json2.SemanticError](err)
	if !ok {
		return knowledge.Errorf(knowledge.InvalidArgs, "That is not valid JSON: %s.", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	path := strings.TrimPrefix(name+strings.ReplaceAll(string(mismatch.JSONPointer), "/", "."), ".")
	got := kindNames[mismatch.JSONKind]
	switch {
	case errors.Is(err, json2.ErrUnknownName):
		var valid []string
		for _, field := range Fields(mismatch.GoType) {
			valid = append(valid, field.Name)
		}
		return UnknownField(path, valid)
	case path == "":
		return knowledge.Errorf(knowledge.InvalidArgs, "Expected a JSON object with named fields, and got %s.", got)
	}
	return knowledge.Errorf(knowledge.InvalidArgs, "%s must be %s, and got %s.", path, describe(mismatch.GoType), got)
}

var kindNames = map[jsontext.Kind]string{'"': "string", '0': "number", 't': "bool", 'f': "bool", '[': "array", '{': "object"}

// UnknownField refuses a field and lists those that would do.
func UnknownField(name string, valid []string) error {
	return knowledge.Errorf(knowledge.InvalidArgs,
		"Unknown field %s. The valid names are: %s.", knowledge.Quote(name), strings.Join(valid, ", "))
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[time.Time]() {
		return "a time such as 2026-01-31T09:00:00Z"
	}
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
