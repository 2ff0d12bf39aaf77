package wire

import (
	"reflect"
	"slices"
	"strings"
)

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
		name := options[0]
		switch {
		case field.Anonymous && name == "":
			fields = append(fields, Fields(field.Type)...)
		case field.IsExported() && name != "-":
			fields = append(fields, Field{Name: name, Type: field.Type, Optional: slices.Contains(options[1:], "omitzero")})
		}
	}
	return fields
}
