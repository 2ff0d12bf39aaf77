package hook

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/lazy"
)

const (
	maxPaths = 20
	// A pasted log or a long script is not searched to its end.
	maxWords = 200
)

var (
	fileTool    = lazy.Regexp(`(?i)read|write|edit|create|replace|patch|view|bash|shell|exec|terminal`)
	pathKey     = lazy.Regexp(`(?i)^(file_?paths?|paths?|notebook_path|absolute_path|target_file)$`)
	patchedFile = lazy.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)
	shellWord   = lazy.Regexp("\"([^\"\n]+)\"|'([^'\n]+)'|[^\\s\"'`;&|<>,=@]+")
)

// paths returns the files that an event is about, as absolute paths.
func (e Event) paths(dir string) (paths []string) {
	var named, texts []string
	switch {
	case e.kind == prompted:
		texts = []string{e.prompt}
	case fileTool().MatchString(e.tool) && !strings.HasPrefix(strings.ToLower(e.tool), "mcp"):
		named, texts = toolArguments(e.toolInput)
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	for _, text := range texts {
		if patched := patchedFile().FindAllStringSubmatch(text, maxPaths); patched != nil {
			for _, match := range patched {
				named = append(named, match[1])
			}
			continue
		}
		// In a command or a prompt, only a word that is a file on disk is taken for one.
		for _, word := range wordsOf(text) {
			if info, err := os.Stat(absolute(word)); err == nil && (info.Mode().IsRegular() || strings.Contains(word, "/")) {
				named = append(named, word)
			}
		}
	}
	for _, path := range named {
		path = absolute(path)
		if !slices.Contains(paths, path) && len(paths) < maxPaths {
			paths = append(paths, path)
		}
	}
	return paths
}

func wordsOf(text string) (words []string) {
	for _, match := range shellWord().FindAllStringSubmatch(text[:min(len(text), 20_000)], maxWords) {
		if quoted := match[1] + match[2]; quoted != "" {
			words = append(append(words, quoted), strings.Fields(quoted)...)
		} else {
			words = append(words, strings.TrimRight(match[0], ".:?!)"))
		}
	}
	return slices.DeleteFunc(words[:min(len(words), maxWords)], func(word string) bool { return !strings.ContainsAny(word, `./\`) })
}

// toolArguments finds, at any depth, the arguments that are paths and those that are commands or patches.
func toolArguments(input json.RawMessage) (paths, texts []string) {
	var value any
	_ = json.Unmarshal(input, &value) // no input has no paths
	if encoded, ok := value.(string); ok && json.Unmarshal([]byte(encoded), &value) != nil {
		return nil, []string{encoded}
	}
	var walk func(key string, value any)
	walk = func(key string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(key, value[key])
			}
		case []any:
			for _, item := range value {
				walk(key, item)
			}
		case string:
			if pathKey().MatchString(key) && value != "" {
				paths = append(paths, value)
			} else if slices.Contains([]string{"command", "cmd", "input", "patch"}, key) {
				texts = append(texts, value)
			}
		}
	}
	walk("", value)
	return paths, texts
}
