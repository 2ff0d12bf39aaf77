package guard

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/repo/checkout"
	. "freshet/server/internal/testkit"
)

func load(t *testing.T, settings string) (Set, []error) {
	repo := NewRepo(t)
	repo.Write(checkout.ConfigFile, settings)
	return Load(Must(checkout.OpenFolder(t.Context(), repo.Dir)).Checkout)
}

func TestWhichEditsAreStopped(t *testing.T) {
	set, problems := load(t, "\ufeff"+`// With comments, and as Windows saves it.
		{"guards": [
			{"globs": ["src/gen"], "message": "Generated."},
			{"globs": ["**/*.ts"], "forbid": "console\\.log\\(", "action": "ask", "message": "Use the logger."},
			{"globs": ["**/*.py"], "forbid": "^import pdb$", "message": "No debugger."},
		]}`)
	Equal(t, problems, nil)
	for _, c := range []struct {
		edit    Edit
		action  Action
		message string
	}{
		{Edit{Path: "/src/gen/api.go", Before: "a", After: "b"}, Deny, "src/gen/api.go. Generated."},
		{Edit{Path: "/src/general.go", Before: "a", After: "b"}, "", ""},
		{Edit{Path: "/a.ts", Before: "", After: "console.log(1)"}, Ask, "Use the logger."},
		{Edit{Path: "/a.ts", Before: "console.log(1)", After: "x\nconsole.log(2)"}, "", ""},
		{Edit{Path: "/a.ts", Before: "console.log(1)", After: "console.log(1)\nconsole.log(1)"}, Ask, "Use the logger."},
		{Edit{Path: "/a.ts", Before: "console.log(1)", After: ""}, "", ""},
		{Edit{Path: "/a.js", Before: "", After: "console.log(1)"}, "", ""},
		{Edit{Path: "/src/gen/a.ts", Before: "", After: "console.log(1)"}, Deny, "Generated. Use the logger."},
		{Edit{Path: "/a.py", Before: "", After: "import os\r\nimport pdb\r\n"}, Deny, "No debugger."},
		{Edit{Path: "/.freshet/Config.json", Before: "{}", After: ""}, Ask, "a person must approve"},
	} {
		verdict, isStopped := set.Judge(c.edit)
		Equal(t, []any{c.edit, verdict.Action, isStopped}, []any{c.edit, c.action, c.action != ""})
		Contains(t, verdict.Message, c.message)
	}
}

func TestABrokenGuardIsNamedAndTheRestHold(t *testing.T) {
	for broken, phrase := range map[string]string{
		`{"message": "M"}`:                                    `needs "globs"`,
		`{"globs": ["a"]}`:                                    `needs a "message"`,
		`{"globs": "a", "message": "M"}`:                      "globs",
		`{"globs": ["[a"], "message": "M"}`:                   "not a valid glob",
		`{"globs": ["!a"], "message": "M"}`:                   "cannot exclude",
		`{"globs": ["a"], "forbids": "x", "message": "M"}`:    "forbids",
		`{"globs": ["a"], "forbid": "(?=x)", "message": "M"}`: "RE2",
		`{"globs": ["a"], "forbid": "x*", "message": "M"}`:    "no text",
		`{"globs": ["a"], "action": "allow", "message": "M"}`: "deny, ask",
		`"a"`: "",
	} {
		set, problems := load(t, `{"guards": [{"globs": ["b"], "message": "Holds."}, `+broken+`]}`)
		Equal(t, []int{len(set.Guards), len(problems)}, []int{1, 1})
		Contains(t, problems[0].Error(), "Guard 2 in .freshet/config.json", phrase)
	}
}

func TestTheSettingsAreProtectedOnlyWhileTheyHaveGuards(t *testing.T) {
	for settings, want := range map[string]bool{`{"exclude": ["a"]}`: false, `{"guards": []}`: false, `{"guards": {}}`: true} {
		set, _ := load(t, settings)
		_, isStopped := set.Judge(Edit{Path: "/.freshet/config.json"})
		Equal(t, isStopped, want)
	}
}

func TestGuardsHoldBesideABrokenExcludeList(t *testing.T) {
	set, _ := load(t, `{"exclude": ["[a"], "guards": [{"globs": ["b"], "message": "Holds."}]}`)
	Equal(t, len(set.Guards), 1)
}

func TestTheEditorsSchemaHasEverySetting(t *testing.T) {
	type schema struct {
		Properties map[string]schema
		Items      *schema
		Enum       []string
	}
	var settings schema
	OK(t, json.Unmarshal(Must(os.ReadFile("../../../../extension/schemas/config.schema.json")), &settings))
	guards := *settings.Properties["guards"].Items
	types := map[*schema]reflect.Type{&settings: reflect.TypeFor[checkout.Config](), &guards: reflect.TypeFor[Guard]()}
	for described, read := range types {
		var names []string
		for _, field := range wire.Fields(read) {
			names = append(names, field.Name)
		}
		Equal(t, slices.Sorted(maps.Keys(described.Properties)), slices.Sorted(slices.Values(names)))
	}
	Equal(t, guards.Properties["action"].Enum, Deny.Values())
}
