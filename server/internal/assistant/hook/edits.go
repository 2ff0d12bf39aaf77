package hook

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"freshet/server/internal/assistant"
)

// fileEdit is what a tool is about to do to one file.
type fileEdit struct {
	// path is as the tool has it. movedFrom is set if the file's text is now in another.
	path, movedFrom string
	changes         []change
}

// change is one step of an edit.
type change struct {
	kind     changeKind
	old, new string
}

type changeKind int

const (
	replaceOnce changeKind = iota
	replaceAll
	// overwrite gives the whole file a text. A deletion gives it none.
	overwrite
	// merge is a sketch of part of the new file, with some of the old lines in it to show where it goes.
	merge
)

// patches returns the scripts that may be patches. A shell command is not read, but for a patch in it.
func (call toolCall) patches() (patches []string) {
	for _, script := range call.scripts {
		mayPatch := call.action == assistant.Edit || (call.action == assistant.Shell && strings.Contains(script, "apply_patch"))
		if mayPatch && strings.Contains(script, "*** ") {
			patches = append(patches, script)
		}
	}
	return patches
}

// edits returns what the call is about to do to files.
func (call toolCall) edits() (edits []fileEdit) {
	for _, patch := range call.patches() {
		edits = append(edits, parsePatch(patch)...)
	}
	if call.action != assistant.Edit {
		return edits
	}
	// A tool with several steps has a list of them. Each may name its own file.
	steps := []arguments{call.input}
	for _, key := range []string{"edits", "replacements"} {
		if list, ok := call.input[key].([]any); ok {
			for _, item := range list {
				steps = append(steps, argumentsOf(item))
			}
		}
	}
	common, _ := call.input.text(pathKeys...)
	for _, step := range steps {
		own, _ := step.text(pathKeys...)
		path := nativePath(cmp.Or(own, common), runtime.GOOS)
		if path == "" {
			continue
		}
		at := slices.IndexFunc(edits, func(edit fileEdit) bool { return edit.path == path })
		if at < 0 {
			at = len(edits)
			edits = append(edits, fileEdit{path: path})
		}
		edits[at].changes = append(edits[at].changes, step.changes()...)
	}
	return edits
}

// changes reads one step of an edit. There are none if it has no text, as when it deletes the file.
func (a arguments) changes() []change {
	if replacement, ok := a.text("newstring", "newstr", "inserttext"); ok {
		c := change{kind: replaceOnce, new: replacement}
		c.old, _ = a.text("oldstring", "oldstr")
		if a["replaceall"] == true || a["allowmultiple"] == true {
			c.kind = replaceAll
		}
		return []change{c}
	}
	if text, ok := a.text("content", "contents", "filetext"); ok {
		return []change{{kind: overwrite, new: text}}
	}
	if sketch, ok := a.text("code", "newcode", "newsource"); ok {
		return []change{{kind: merge, new: sketch}}
	}
	return nil
}

// apply returns the texts to compare, given the file's own. Assistants match loosely, so a passage
// that is not found may still be replaced: it is then added to one text, and its replacement to the other.
func (edit fileEdit) apply(text string) (before, after string) {
	before, after = text, text
	for _, c := range edit.changes {
		old, replacement := strings.ReplaceAll(c.old, "\r\n", "\n"), c.new
		switch {
		case c.kind == overwrite:
			after = replacement
		case c.kind == merge:
			after += "\n" + linesNotIn(sourceOf(edit.path, text), replacement)
		case old == "" || !strings.Contains(after, old):
			before += "\n" + old
			after += "\n" + replacement
		case c.kind == replaceAll:
			after = strings.ReplaceAll(after, old, replacement)
		default:
			after = strings.Replace(after, old, replacement, 1)
		}
	}
	return before, after
}

func linesNotIn(text, sketch string) string {
	known := map[string]bool{}
	for line := range strings.Lines(text) {
		known[strings.TrimSpace(line)] = true
	}
	added := slices.DeleteFunc(slices.Collect(strings.Lines(sketch)), func(line string) bool { return known[strings.TrimSpace(line)] })
	return strings.Join(added, "")
}

// sourceOf returns a file's text as its edits give it, which for a notebook is that of its cells.
func sourceOf(path, text string) string {
	var notebook struct{ Cells []struct{ Source any } }
	if filepath.Ext(path) != ".ipynb" || json.Unmarshal([]byte(text), &notebook) != nil {
		return text
	}
	var source strings.Builder
	for _, cell := range notebook.Cells {
		lines, isList := cell.Source.([]any)
		if !isList {
			lines = []any{cell.Source}
		}
		for _, line := range lines {
			written, _ := line.(string)
			source.WriteString(written)
		}
		source.WriteString("\n")
	}
	return source.String()
}
