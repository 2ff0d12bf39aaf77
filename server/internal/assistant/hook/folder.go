package hook

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"

	"freshet/server/internal/assistant"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/lazy"
)

var slashBeforeDrive = lazy.Regexp(`^/([A-Za-z])(?::[/\\]|/)`)

// workingFolder picks, among an editor's several roots, the one that has the tool's file.
func workingFolder(p assistant.Payload, tool toolCall) string {
	var roots []string
	if p.Has("workspaceroots") {
		_ = json.Unmarshal(p["workspaceroots"], &roots) // anything but a list names no root
	}
	for i, root := range roots {
		roots[i] = nativePath(root, runtime.GOOS)
	}
	cwd := nativePath(p.Text("cwd"), runtime.GOOS)
	for _, file := range tool.paths {
		at := slices.IndexFunc(roots, func(root string) bool { return isWithin(root, file) })
		if at >= 0 && !isWithin(roots[at], cwd) {
			return roots[at]
		}
	}
	return cmp.Or(append([]string{cwd}, roots...)...)
}

// nativePath turns /c:/work, which is the path of a file URL, and /c/work, which is Git Bash's, into c:/work.
func nativePath(path, system string) string {
	if system != "windows" {
		return path
	}
	return slashBeforeDrive().ReplaceAllString(path, "$1:/")
}

func isWithin(folder, location string) bool {
	relative, err := filepath.Rel(folder, location)
	return err == nil && filepath.IsLocal(relative)
}

// from resolves a path that may be relative to a folder.
func from(folder, path string) string {
	return filepath.Clean(textfile.Locate(folder, nativePath(path, runtime.GOOS)))
}
