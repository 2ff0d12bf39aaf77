package hook

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
	"freshet/server/internal/text/lazy"
)

const (
	maxPaths = 20
	// A pasted log or a long script is not searched to its end.
	maxWords, maxSearchedBytes = 200, 20_000
)

var (
	wordOrQuoted = lazy.Regexp("\"([^\"\n]+)\"|'([^'\n]+)'|`([^`\n]+)`|[^\\s\"'`;&|<>,=]+")
	// As in cd ../web and git -C ../web.
	entersFolder = lazy.Regexp(`(?:\bcd|\bpushd|\s-C)\s+("[^"\n]+"|'[^'\n]+'|[^\s;&|)]+)`)
	// As in a.ts:12, a.ts:12:5, a.ts#L1-2, a.ts(12) and a.py::test.
	placeInFile = lazy.Regexp(`(#.*|:\d.*|::.*|\(\d+\)?)$`)
)

// touch is a file or folder that an event is about, and what is done to it.
type touch struct {
	// location is absolute.
	location string
	action   assistant.Action
}

// touches returns what an event is about, for an assistant at work in dir, below root.
func (e Event) touches(dir, root string) []touch {
	var all []touch
	if e.kind == prompted {
		// The assistant will read what a prompt names, so what it loads on reading need not be sent.
		for _, location := range promptPaths(e.prompt, dir, root) {
			all = append(all, touch{location, assistant.Read})
		}
	} else {
		all = e.tool.touches(dir)
	}
	var distinct []touch
	for _, t := range all {
		if !slices.Contains(distinct, t) && len(distinct) < maxPaths {
			distinct = append(distinct, t)
		}
	}
	return distinct
}

func (call toolCall) touches(dir string) (touches []touch) {
	dir = from(dir, call.folder)
	for _, script := range call.scripts {
		patched := parsePatch(script)
		for _, edit := range patched {
			touches = append(touches, touch{from(dir, edit.path), assistant.Edit})
		}
		if len(patched) == 0 && call.action != assistant.Edit {
			touches = append(touches, commandTouches(script, dir)...)
		}
	}
	for _, path := range call.paths {
		t := touch{from(dir, path), call.action}
		if isFolder(t.location) {
			t.action = assistant.Other // listing a folder loads nothing
		}
		touches = append(touches, t)
	}
	return touches
}

// writtenFolders returns where a call may have written: in the folders of the files that it edits, and those that its commands enter.
func (call toolCall) writtenFolders(dir string) []string {
	dir = from(dir, call.folder)
	folders := []string{dir}
	for _, edit := range call.edits() {
		folders = append(folders, filepath.Dir(from(dir, edit.path)))
	}
	for _, script := range call.scripts {
		if call.action != assistant.Shell {
			break
		}
		for _, match := range entersFolder().FindAllStringSubmatch(script[:min(len(script), maxSearchedBytes)], maxPaths) {
			folders = append(folders, from(dir, strings.Trim(match[1], `"'`)))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// promptPaths finds the files that a prompt names, from the working folder or the root. One may be a new file in a folder that is there.
func promptPaths(prompt, dir, root string) (locations []string) {
	for _, word := range wordsOf(prompt) {
		location := onDisk(word, dir, root)
		if name := bareName(word); location == "" && filepath.Ext(name) != "" && strings.Contains(filepath.ToSlash(name), "/") {
			if folder := onDisk(filepath.Dir(name)+"/", dir, root); folder != "" {
				location = filepath.Join(folder, filepath.Base(name))
			}
		}
		if location != "" {
			locations = append(locations, location)
		}
	}
	return locations
}

// onDisk returns the file that a word names from one of some folders, or "". Only a word with a slash is taken for a folder.
func onDisk(word string, folders ...string) string {
	for _, name := range slices.Compact([]string{word, bareName(word)}) {
		for _, folder := range slices.Compact(slices.Clone(folders)) {
			location := from(folder, name)
			if info, err := os.Stat(location); err == nil && (info.Mode().IsRegular() || strings.ContainsAny(name, `/\`)) {
				return location
			}
		}
	}
	return ""
}

// bareName removes what people put around a file's name: brackets, a mention's @, a link's text, a line and punctuation.
func bareName(word string) string {
	if _, target, isLink := strings.Cut(word, "]("); isLink {
		word = target
	}
	word = strings.TrimLeft(word, `([{*@"'`+"`")
	word = strings.TrimPrefix(word, "#file:")
	word = placeInFile().ReplaceAllString(word, "")
	return strings.TrimRight(word, `.,:;?!)]}*"'`+"`")
}

// wordsOf returns the words of a text that may be paths. What is in quotes may be one path, or more words.
func wordsOf(text string) (words []string) {
	for _, match := range wordOrQuoted().FindAllStringSubmatch(text[:min(len(text), maxSearchedBytes)], -1) {
		if quoted := match[1] + match[2] + match[3]; quoted != "" {
			words = append(append(words, quoted), wordsOf(quoted)...)
		} else {
			words = append(words, match[0])
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool {
		return !strings.ContainsAny(strings.TrimRight(word, ".:"), `./\:@#`) && !strings.Contains(word, "file")
	})
	return words[:min(len(words), maxWords)]
}

func isFolder(location string) bool {
	info, err := os.Stat(location)
	return err == nil && info.IsDir()
}
