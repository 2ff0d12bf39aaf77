package hook

import (
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// maxImportHops is beyond any assistant's.
const maxImportHops = 8

// dropForeign leaves out the sections that are not meant for this assistant: those that exclude it, and another
// assistant's always-on files if it has root instructions of its own. Such files are often copies that nobody has kept up.
func (n *nativeFiles) dropForeign(gathered *api.Gathered) {
	own := n.ownAtRoot()
	hasOwn := false
	for path, file := range n.read {
		hasOwn = hasOwn || (own[path] && len(file.Sections) > 0 && isAlwaysOn(file.Sections[0].Fields))
	}
	// AGENTS.md is every assistant's.
	for _, file := range n.withImports(n.byName["/AGENTS.md"], maxImportHops) {
		own[file.Path] = true
	}
	gathered.Sections = slices.DeleteFunc(gathered.Sections, func(c api.Candidate) bool {
		file := n.read[c.Origin.File]
		if file != nil && n.Excludes != nil && file.Format == instructions.CopilotRule && n.Excludes(file.Text) {
			return true
		}
		return hasOwn && isAlwaysOn(c.Fields) && !own[c.Origin.File]
	})
}

// ownAtRoot returns the files at the root that are meant for the assistant, whether or not this conversation was given them.
func (n *nativeFiles) ownAtRoot() map[knowledge.Path]bool {
	own := map[knowledge.Path]bool{}
	// An imported file is meant for it even where it is started too deep to follow it.
	fromRoot := *n.folderFiles
	fromRoot.ImportsStayInside = false
	files, _ := fromRoot.in(knowledge.Root)
	for _, file := range files {
		for _, meant := range fromRoot.withImports(file, maxImportHops) {
			own[meant.Path] = true
		}
	}
	for path, file := range n.read {
		if slices.ContainsFunc(file.Names, func(name instructions.Source) bool { return slices.Contains(n.Formats, name.Format) }) {
			own[path] = true
		}
	}
	return own
}

func isAlwaysOn(f knowledge.Fields) bool {
	isEverywhere := f.NodePath == knowledge.Root || slices.Contains(f.RelatedPaths, knowledge.Root)
	return isEverywhere && len(f.Globs) == 0 && f.Activation == knowledge.Auto && f.Kind != knowledge.Skill
}
