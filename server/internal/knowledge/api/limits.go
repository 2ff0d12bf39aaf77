package api

import (
	"reflect"
	"strings"

	"freshet/server/internal/knowledge"
)

// MaxBatch is the most writes of each kind that one batch can have.
const MaxBatch = 1000

const maxEntries = 100_000

// listLimits has the most items of every list in any params, by its name in JSON. A test finds a list that is not here.
var listLimits = map[string]int{
	"ids": maxEntries, "spans": maxEntries, "entries": maxEntries, "files": maxEntries, "sections": maxEntries,
	"shown": maxEntries, "findings": knowledge.MaxFindings,
	"flags": MaxBatch, "updates": MaxBatch, "verdicts": MaxBatch,
	"branches": 1000,
	"paths":    knowledge.MaxScopeItems, "globs": knowledge.MaxScopeItems, "related_paths": knowledge.MaxScopeItems,
	"cites": 100, "heading": 100, "statuses": 100,
}

// maxStringBytes is the limit of any string that stringLimits does not name. Titles, paths and others have a lower one of their own.
const maxStringBytes = 8 << 10

var stringLimits = map[string]int{
	"content": knowledge.MaxContentBytes, "query": maxQueryBytes, "intent": maxQueryBytes,
	"find": knowledge.MaxContentBytes, "replace": knowledge.MaxContentBytes,
	"text": knowledge.MaxContentBytes, "body": knowledge.MaxContentBytes,
}

// checkList refuses a list that is too long.
func checkList(name string, value reflect.Value) error {
	if value.Kind() != reflect.Slice || value.Len() <= listLimits[name] {
		return nil
	}
	return knowledge.Errorf(knowledge.TooLarge,
		"%s has %d items and the limit is %d. Give fewer, or wider ones.", name, value.Len(), listLimits[name])
}

// checkString refuses a string that is too long.
func checkString(name string, value reflect.Value) error {
	limit := max(stringLimits[name], maxStringBytes)
	if value.Kind() != reflect.String || value.Len() <= limit {
		return nil
	}
	return knowledge.Errorf(knowledge.TooLarge, "%s has %d bytes and the limit is %d KiB. Shorten it.", name, value.Len(), limit>>10)
}

// eachValue calls check with a value and all that is in it, each under its name in JSON. It stops at the first error.
func eachValue(name string, value reflect.Value, check func(string, reflect.Value) error) error {
	// An export holds whatever any release stored, so it has the wider limits of its file or its upload.
	if !value.IsValid() || value.Type() == reflect.TypeFor[RecordsParams]() {
		return nil
	}
	err := check(name, value)
	if err != nil {
		return err
	}
	switch value.Kind() {
	case reflect.Pointer:
		return eachValue(name, value.Elem(), check)
	case reflect.Slice:
		for i := range value.Len() {
			if err := eachValue(name, value.Index(i), check); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for field, inner := range value.Fields() {
			innerName, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if err := eachValue(innerName, inner, check); err != nil {
				return err
			}
		}
	}
	return nil
}
