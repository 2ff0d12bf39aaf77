package hook

import (
	"os"
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/assistant"
	"freshet/server/internal/checkout"
	"freshet/server/internal/instructions"
	"freshet/server/internal/knowledge"
)

// nativeFiles works out whether an assistant already has an entry's text.
type nativeFiles struct {
	assistant.NativeFiles
	checkout  checkout.Checkout
	workingIn knowledge.Path
	// loaded is the files that the assistant reads for each folder, links and imports followed.
	loaded map[knowledge.Path][]knowledge.Path
}

// hasAny reports whether the assistant has a text from any of the files that say it.
func (n *nativeFiles) hasAny(c api.Candidate) bool {
	return n.has(c.Entry) || slices.ContainsFunc(c.Copies, n.has)
}

// has reports whether an entry is a section of, or an unedited import from, a file that the assistant loads.
func (n *nativeFiles) has(entry knowledge.Entry) bool {
	if entry.Origin == nil || knowledge.TextHash(entry.Content) != entry.Origin.Hash || !n.exists(entry.Origin.File) {
		return false
	}
	source := instructions.SourceOf(entry.Origin.File)
	switch {
	case source.Format == instructions.Skill:
		return slices.ContainsFunc(n.SkillFolders, func(folder string) bool {
			target, _ := n.checkout.Follow(knowledge.Root.Join(folder, "skills", source.Path.Dir().Base(), "SKILL.md"))
			return target == source.Path || source.Path.Contains("/"+folder+"/skills/")
		})
	case slices.Contains(n.Formats, source.Format):
		return true
	}
	return n.Reaches(entry.NodePath, n.workingIn) && slices.Contains(n.loadedFor(entry.NodePath), source.Path)
}

func (n *nativeFiles) exists(file knowledge.Path) bool {
	_, err := os.Stat(n.checkout.File(file))
	return err == nil
}

func (n *nativeFiles) loadedFor(folder knowledge.Path) []knowledge.Path {
	if files, known := n.loaded[folder]; known {
		return files
	}
	names := n.PerFolder
	if !slices.ContainsFunc(names, func(name string) bool { return n.exists(knowledge.FromRoot(name)) || n.exists(folder.Join(name)) }) {
		names = n.Fallback
	}
	finder := instructions.Finder{Checkout: n.checkout}
	for _, name := range names {
		finder.AddFile(folder.Join(name))
	}
	if n.FollowsImports {
		finder.FollowImports()
	}
	var files []knowledge.Path
	for _, file := range finder.Files {
		if n.MostBytes == 0 || len(file.Text) <= n.MostBytes {
			files = append(files, file.Path)
		}
	}
	n.loaded[folder] = files
	return files
}
