package api

import (
	"reflect"
	"strings"
	"testing"

	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

// eachOversize makes one list or string in a value too large at a time, and calls try with its name.
func eachOversize(t *testing.T, name string, value reflect.Value, try func(name string)) {
	defer value.SetZero()
	switch value.Kind() {
	case reflect.String:
		value.SetString(strings.Repeat("x", knowledge.MaxContentBytes+1))
		try(name)
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		eachOversize(t, name, value.Elem(), try)
	case reflect.Slice:
		length := listLimits[name] + 1
		if length == 1 {
			t.Errorf("the list %s has no limit", name)
		}
		value.Set(reflect.MakeSlice(value.Type(), length, length))
		try(name)
		value.SetLen(1)
		eachOversize(t, name, value.Index(0), try)
	case reflect.Struct:
		for field, inner := range value.Fields() {
			innerName, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			eachOversize(t, innerName, inner, try)
		}
	case reflect.Map, reflect.Interface:
		t.Errorf("%s is of a type whose size is not checked", name)
	}
}

func TestEveryListAndStringHasALimit(t *testing.T) {
	for _, op := range Operations {
		if op.Params == reflect.TypeFor[RecordsParams]() {
			continue
		}
		params := reflect.New(op.Params)
		eachOversize(t, "", params.Elem(), func(name string) {
			err := eachValue("", params, checkList)
			if err == nil {
				err = eachValue("", params, checkString)
			}
			Refused(t, err, knowledge.TooLarge, name, "the limit is")
		})
	}
}

func TestLimitsNeedNoStore(t *testing.T) {
	long := strings.Repeat("x", 9000)
	for _, params := range []any{
		&FlagParams{SubjectID: "a", Reason: "R", Findings: make([]string, 50_000)},
		&GetEntryParams{ID: long},
		&UpdateParams{ID: "a", Patch: knowledge.Patch{Title: new(long[:201])}},
		&UpdateParams{ID: "a", Patch: knowledge.Patch{Globs: &[]string{long[:1025]}}},
		&BatchParams{Flags: []FlagParams{{SubjectID: "a", Reason: long[:1001]}}},
	} {
		Refused(t, Validate(params), knowledge.TooLarge)
	}
}
