package hook

import (
	"encoding/json"
	"maps"
	"runtime"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
)

// The names of tools' arguments, in every assistant's spelling, once case and underscores are removed.
var (
	pathKeys   = []string{"filepath", "filepaths", "path", "paths", "notebookpath", "absolutepath", "targetfile", "targetnotebook"}
	scriptKeys = []string{"command", "cmd", "input", "patch", "patchtext"}
	folderKeys = []string{"workdir", "dirpath", "workingdirectory"}
	// A tool that no assistant lists is still taken to be about files if its name has one of these.
	fileToolWords = []string{"read", "write", "edit", "create", "replace", "patch", "view", "bash", "shell", "exec", "terminal"}
)

// toolCall is a tool's arguments, as far as they are about files.
type toolCall struct {
	action assistant.Action
	input  arguments
	// paths are the files that it names, and scripts its commands or patches, which run in folder if that is set.
	paths, scripts []string
	folder         string
}

// arguments is an object in a tool's input, by names with case and underscores removed.
type arguments map[string]any

func argumentsOf(value any) arguments {
	object, _ := value.(map[string]any)
	plain := arguments{}
	for name, member := range object {
		plain[strings.ToLower(strings.ReplaceAll(name, "_", ""))] = member
	}
	return plain
}

// text returns the first of some arguments that is a string.
func (a arguments) text(names ...string) (string, bool) {
	for _, name := range names {
		if text, ok := a[name].(string); ok {
			return text, true
		}
	}
	return "", false
}

func readToolCall(p assistant.Payload) toolCall {
	name := strings.ToLower(p.Text("toolname"))
	call := toolCall{action: assistant.ActionOf(name)}
	isAboutFiles := slices.ContainsFunc(fileToolWords, func(word string) bool { return strings.Contains(name, word) })
	isServers := strings.HasPrefix(name, "mcp") || strings.Contains(name, "pathrule_")
	if call.action == assistant.Other && (!isAboutFiles || isServers) {
		return call
	}
	raw := p["toolinput"]
	if p.Has("toolargs") {
		raw = p["toolargs"]
	}
	var input any
	_ = json.Unmarshal(raw, &input) // no input has no paths
	// Some send the arguments as a string of JSON, and a patch as it is.
	if encoded, ok := input.(string); ok && json.Unmarshal([]byte(encoded), &input) != nil {
		call.scripts = []string{encoded}
		return call
	}
	call.input = argumentsOf(input)
	call.folder, _ = call.input.text(folderKeys...)
	call.collect("", input)
	if command, _ := call.input.text("command"); call.action == assistant.Edit && command == "view" {
		call.action = assistant.Read // one tool does both
	}
	return call
}

// collect finds, at any depth, the arguments that are paths and those that are commands or patches.
func (call *toolCall) collect(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		members := argumentsOf(value)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			call.collect(name, members[name])
		}
	case []any:
		for _, item := range value {
			call.collect(key, item)
		}
	case string:
		if slices.Contains(pathKeys, key) && value != "" {
			call.paths = append(call.paths, nativePath(value, runtime.GOOS))
		} else if slices.Contains(scriptKeys, key) {
			call.scripts = append(call.scripts, value)
		}
	}
}
