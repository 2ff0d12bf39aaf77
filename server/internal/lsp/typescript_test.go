package lsp

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/testkit"
)

func TestTypeScriptTypesAreCurrent(t *testing.T) {
	g := generator{t: t, types: map[string]reflect.Type{}, declarations: map[string]string{}}
	var out strings.Builder
	out.WriteString("// Generated from the Go types by `npm run generate`. Do not edit.\n\nexport interface Methods {\n")
	writing := ""
	for _, method := range Methods() {
		if method.Writes {
			writing += fmt.Sprintf("  %q,\n", method.Name)
		}
		fmt.Fprintf(&out, "  %q: { params: %s; result: %s };\n", method.Name, g.name(method.Params), g.name(method.Result))
	}
	out.WriteString("}\n\n/** A team server's API. */\nexport interface Operations {\n")
	for _, op := range api.Operations {
		fmt.Fprintf(&out, "  %s: { params: %s; result: %s };\n", op.Name, g.name(op.Params), g.name(op.Result))
	}
	fmt.Fprintf(&out, "}\n\nexport const writingMethods: (keyof Methods)[] = [\n%s];\n", writing)
	fmt.Fprintf(&out, "\nexport const changedNotification = %q;\n", ChangedNotification)
	fmt.Fprintf(&out, "\nexport const filesNotification = %q;\n", FilesNotification)
	fmt.Fprintf(&out, "\nexport const saveRequest = %q;\n", SaveRequest)
	out.WriteString("\n/** Wide enough for every format. The backend decides which of these really are instruction files. */\n")
	out.WriteString("export const instructionGlobs = [\n")
	for _, glob := range instructions.Globs() {
		fmt.Fprintf(&out, "  %q,\n", glob)
	}
	out.WriteString("];\n")
	for _, alsoSent := range []any{
		Changed{}, Dismissed{}, EntryRef{}, FilesChanged{}, Options{}, SaveParams{}, wire.ErrorBody{}, delivery.Context{},
	} {
		g.name(reflect.TypeOf(alsoSent))
	}
	for _, name := range slices.Sorted(maps.Keys(g.declarations)) {
		out.WriteString("\n" + g.declarations[name])
	}
	testkit.Golden(t, "../../../shared/protocol.ts", out.String())
}

type generator struct {
	t            *testing.T
	types        map[string]reflect.Type
	declarations map[string]string
}

// name returns the TypeScript for a type, and declares it if it has a name of its own.
func (g *generator) name(t reflect.Type) string {
	enum, isEnum := reflect.Zero(t).Interface().(interface{ Values() []string })
	switch {
	case t.Kind() == reflect.Pointer:
		return g.name(t.Elem())
	case t.Kind() == reflect.Slice:
		return g.name(t.Elem()) + "[]"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t == reflect.TypeFor[time.Time]() || (t.Kind() == reflect.String && !isEnum):
		return "string"
	case t.Kind() >= reflect.Int && t.Kind() <= reflect.Float64:
		return "number"
	case t.Kind() != reflect.Struct && !isEnum:
		g.t.Fatalf("%v cannot go on the wire", t)
	}
	if known, ok := g.types[t.Name()]; ok {
		if known != t {
			g.t.Fatalf("%v and %v would have the same name", known, t)
		}
		return t.Name()
	}
	g.types[t.Name()] = t
	if isEnum {
		g.declarations[t.Name()] = fmt.Sprintf("export type %s = \"%s\";\n", t.Name(), strings.Join(enum.Values(), `" | "`))
		return t.Name()
	}
	declaration := "export interface " + t.Name() + " {\n"
	for _, field := range wire.Fields(t) {
		declaration += fmt.Sprintf("  %s%s: %s;\n", field.Name, map[bool]string{true: "?"}[field.Optional], g.name(field.Type))
	}
	g.declarations[t.Name()] = declaration + "}\n"
	return t.Name()
}
