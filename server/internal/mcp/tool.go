package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/wire"
)

// effect is what a tool does to the workspace, from which its annotations follow.
type effect int

const (
	readsOnly effect = iota
	adds
	// replaces supersedes or removes what was there, though history keeps it.
	replaces
)

// tool declares one tool. Its arguments give both the schema and the validation, so the two cannot differ.
type tool struct {
	name, description string
	effect            effect
	// isNeededUnasked keeps Claude Code from hiding the tool behind a search, which a model makes only when asked for it.
	isNeededUnasked bool
	arguments       []argument
	run             func(context.Context, Workspace, wire.Object) (any, error)
}

// argument is one argument, in the subset of JSON Schema that every client takes.
type argument struct {
	name, jsonType, description string
	enum                        []string
	fields                      []argument
	isRequired                  bool
	// param is the name of the argument in the tool's Params, and is accepted too. So is alias.
	param, alias string
}

func text(name, description string) argument {
	return argument{name: name, jsonType: "string", description: description}
}

func texts(name, description string) argument {
	return argument{name: name, jsonType: "array", description: description}
}

func number(name, description string) argument {
	return argument{name: name, jsonType: "integer", description: description}
}

func flag(name, description string) argument {
	return argument{name: name, jsonType: "boolean", description: description}
}

func choice(name, description string, values []string) argument {
	return argument{name: name, jsonType: "string", description: description, enum: values}
}

func (a argument) required() argument { a.isRequired = true; return a }

func (a argument) as(param string) argument { a.param = param; return a }

func (a argument) or(alias string) argument { a.alias = alias; return a }

var cwdArgument = text("cwd", "")

// schema is not inferred from a type, since that gives unions with null, which some models refuse.
func (a argument) schema() *jsonschema.Schema {
	s := &jsonschema.Schema{Type: a.jsonType, Description: a.description}
	for _, value := range a.enum {
		s.Enum = append(s.Enum, value)
	}
	switch a.jsonType {
	case "array":
		s.Items = &jsonschema.Schema{Type: "string"}
		if a.fields != nil {
			s.Items = argument{jsonType: "object", fields: a.fields}.schema()
		}
	case "object":
		s.Properties = map[string]*jsonschema.Schema{}
		for _, field := range a.fields {
			s.Properties[field.name] = field.schema()
			if field.isRequired {
				s.Required = append(s.Required, field.name)
			}
		}
	}
	return s
}

func (t tool) definition() *sdk.Tool {
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == readsOnly, OpenWorldHint: new(false)}
	// The protocol takes a tool that writes to be destructive, unless it says otherwise.
	if t.effect == adds {
		annotations.DestructiveHint = new(false)
	}
	input := argument{jsonType: "object", fields: append(slices.Clone(t.arguments), cwdArgument)}
	definition := &sdk.Tool{Name: t.name, Description: t.description, Annotations: annotations, InputSchema: input.schema()}
	if t.isNeededUnasked {
		definition.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
	}
	return definition
}

// commonArguments are those that every tool takes.
type commonArguments struct{ cwd, workspaceID, callersDir string }

// readArguments checks a call's arguments, and returns them under the names of the tool's Params.
func (t tool) readArguments(raw json.RawMessage) (params wire.Object, common commonArguments, err error) {
	given, err := wire.ParseObject(raw)
	if err != nil {
		return nil, common, err
	}
	var hard bool
	var ignored any
	err = cmp.Or(flattenPatch(given), given.Take("cwd", &common.cwd), given.Take("workspace_id", &common.workspaceID),
		given.Take("hard", &hard), given.Take("verbose", &ignored), given.Take("scope_type", &ignored),
		given.Take("wait_for_previous", &ignored)) // Gemini CLI adds that one to every tool
	if err != nil {
		return nil, common, err
	}
	if hard {
		return nil, common, knowledge.Errorf(knowledge.PermissionDenied,
			"Only a person can purge an entry. Leave out hard, and it goes to the archive.")
	}
	params, err = readFields(given, t.arguments, cwdArgument.name)
	return params, common, err
}

// flattenPatch lifts the fields of `patch`, which prompts written for Pathrule use, to the top level.
func flattenPatch(given wire.Object) error {
	var patch wire.Object
	if err := given.Take("patch", &patch); err != nil {
		return err
	}
	for name, value := range patch {
		if _, twice := given[name]; twice {
			return knowledge.Errorf(knowledge.InvalidArgs,
				"%s is given both inside patch and beside it. Give it once.", knowledge.Quote(name))
		}
		if string(value) != "null" {
			given[name] = value
		}
	}
	return nil
}

func readFields(given wire.Object, arguments []argument, alsoValid ...string) (wire.Object, error) {
	params := wire.Object{}
	var valid []string
	var missing error
	for _, a := range arguments {
		valid = append(valid, a.name)
		param := cmp.Or(a.param, a.name)
		for _, name := range []string{a.name, a.param, a.alias} {
			if _, ok := given[name]; !ok || name == "" {
				continue
			}
			value, err := a.take(given, name)
			if earlier, twice := params[param]; err == nil && twice && string(earlier) != string(value) {
				err = knowledge.Errorf(knowledge.InvalidArgs,
					"%s and %s mean the same and were given different values. Give one.", a.name, name)
			}
			if err != nil {
				return nil, err
			}
			params[param] = value
		}
		if a.isRequired && missing == nil && (params[param] == nil || (string(params[param]) == `""` && a.name != "query")) {
			missing = knowledge.Errorf(knowledge.InvalidArgs, "%s is required. Call again with it.", a.name)
		}
	}
	// A misspelt name explains a missing one, so it is reported first.
	if len(given) > 0 {
		return nil, wire.UnknownField(slices.Min(slices.Collect(maps.Keys(given))), append(valid, alsoValid...))
	}
	return params, missing
}

// take removes one argument from given, once its type is known to be right.
func (a argument) take(given wire.Object, name string) (json.RawMessage, error) {
	raw := given[name]
	switch a.jsonType {
	case "array":
		if a.fields != nil {
			return raw, given.Take(name, new([]wire.Object))
		}
		return raw, given.Take(name, new([]string))
	case "integer":
		return raw, given.Take(name, new(int))
	case "boolean":
		return raw, given.Take(name, new(bool))
	case "object":
		if err := given.Take(name, new(wire.Object)); err != nil {
			return nil, err
		}
		fields, _ := wire.ParseObject(raw) // it has just been read as one
		_, err := readFields(fields, a.fields)
		return raw, err
	}
	return raw, given.Take(name, new(string))
}

// handle adapts a typed handler.
func handle[P any](run func(context.Context, Workspace, P) (any, error)) func(context.Context, Workspace, wire.Object) (any, error) {
	return func(ctx context.Context, s Workspace, args wire.Object) (any, error) {
		var params P
		if err := wire.Unmarshal(wire.Marshal(args), &params); err != nil {
			return nil, err
		}
		return run(ctx, s, params)
	}
}

// allTools takes the file argument of the tools that write, if there is a checkout to write in.
func allTools(file ...argument) []tool {
	tools := slices.Concat(refreshTools(), browseTools())
	for _, kind := range []knowledge.Kind{knowledge.Memory, knowledge.Rule, knowledge.Skill} {
		tools = append(tools, entryTools(kind, file)...)
	}
	return tools
}
