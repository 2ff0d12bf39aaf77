package evidence

import (
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// IsMarkdown reports whether a file's name is that of a Markdown document.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(path.Ext(name)))
}

var sampleFolders = []string{
	"example", "examples", "demo", "demos", "sample", "samples", "template", "templates", "fixture", "fixtures", "__fixtures__",
	"testdata", "playground", "references", "vendor", "node_modules",
}

// IsInSample reports whether a folder is part of a project within the project.
func IsInSample(folder knowledge.Path) bool {
	segments := strings.Split(string(folder), "/")
	// A skill's references are its own pages.
	if slices.Contains(segments, "skills") && folder.Base() == "references" {
		segments = segments[:len(segments)-1]
	}
	return slices.ContainsFunc(segments, func(segment string) bool { return slices.Contains(sampleFolders, segment) })
}
