package instructions

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// isClutter reports whether a folder of this name holds only what tools have fetched or made.
func isClutter(name string) bool {
	return slices.Contains([]string{".git", "node_modules", ".venv", "venv", "__pycache__", ".cache"}, name)
}

// children lists a folder once. Anything else, and a folder that cannot be read, has none.
func (f *Finder) children(folder knowledge.Path) []fs.DirEntry {
	children, known := f.listings[folder]
	if !known {
		children, _ = os.ReadDir(f.Checkout.File(folder))
		if f.listings == nil {
			f.listings = map[knowledge.Path][]fs.DirEntry{}
		}
		f.listings[folder] = children
	}
	return children
}

// governing lists, from the disk alone, the files that may be a folder's instructions.
func (f *Finder) governing(folder knowledge.Path) []knowledge.Path {
	return slices.Concat(f.inUsualPlaces(folder), f.inPlace(folder, "skills"), f.inPlace(folder, ".*/skills"), f.looseSkills(folder))
}

// inUsualPlaces lists the files that a folder has in the places which the table names.
func (f *Finder) inUsualPlaces(folder knowledge.Path) (files []knowledge.Path) {
	for _, r := range table {
		for _, place := range slices.Concat(r.files, r.folders) {
			files = append(files, f.inPlace(folder, place)...)
		}
	}
	return files
}

// inPlace lists the files at or below a place in a folder. A segment of the place may end in *.
func (f *Finder) inPlace(folder knowledge.Path, place string) (files []knowledge.Path) {
	segment, rest, _ := strings.Cut(place, "/")
	prefix, isOpen := strings.CutSuffix(segment, "*")
	children := f.children(folder)
	first, _ := slices.BinarySearchFunc(children, prefix, func(child fs.DirEntry, name string) int {
		return strings.Compare(child.Name(), name)
	})
	for _, child := range children[first:] {
		name := child.Name()
		switch {
		case name != prefix && (!isOpen || !strings.HasPrefix(name, prefix)):
			return files
		case isClutter(name):
		case rest == "" && child.Type().IsRegular():
			files = append(files, folder.Join(name))
		case rest == "":
			files = f.expand(files, folder.Join(name), 0)
		case !child.Type().IsRegular():
			files = append(files, f.inPlace(folder.Join(name), rest)...)
		}
	}
	return files
}

// looseSkills lists the skills that are a folder's own subfolders. Each costs a look, so a very wide folder is not searched.
func (f *Finder) looseSkills(folder knowledge.Path) (files []knowledge.Path) {
	const mostSubfolders = 64
	for _, child := range f.children(folder) {
		if child.IsDir() && !isClutter(child.Name()) {
			files = append(files, folder.Join(child.Name(), "SKILL.md"))
		}
	}
	if len(files) > mostSubfolders {
		return nil
	}
	return slices.DeleteFunc(files, func(file knowledge.Path) bool { return !f.Checkout.Has(file) })
}

// behindLinks returns the files that listed links to a tool's folders lead to.
func (f *Finder) behindLinks(listed []knowledge.Path) (files []knowledge.Path) {
	for _, file := range listed {
		folder, ok := toolsFolderAbove(file)
		if !ok || path.Ext(strings.TrimPrefix(file.Base(), ".")) != "" {
			continue
		}
		if info, err := os.Lstat(f.Checkout.File(file)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			files = append(files, slices.DeleteFunc(f.inUsualPlaces(folder), func(p knowledge.Path) bool { return !file.Covers(p) })...)
		}
	}
	return files
}

// toolsFolderAbove returns the folder whose last hidden subfolder, such as .claude, is or holds a path.
func toolsFolderAbove(file knowledge.Path) (knowledge.Path, bool) {
	at := strings.LastIndex(string(file), "/.")
	if at < 0 {
		return "", false
	}
	return knowledge.Root.Join(string(file[:at])), true
}

// expand appends a file, or the files below a folder, following links that stay in the repository.
func (f *Finder) expand(files []knowledge.Path, place knowledge.Path, depth int) []knowledge.Path {
	if info, err := f.Checkout.Stat(place); err != nil || !info.IsDir() {
		return append(files, place)
	}
	return f.expandFolder(files, place, depth)
}

func (f *Finder) expandFolder(files []knowledge.Path, folder knowledge.Path, depth int) []knowledge.Path {
	const maxDepth = 8 // also ends a loop of links
	if depth == maxDepth || isClutter(folder.Base()) {
		return append(files, folder)
	}
	for _, child := range f.children(folder) {
		switch place := folder.Join(child.Name()); {
		case child.Type().IsRegular():
			files = append(files, place)
		case child.IsDir():
			files = f.expandFolder(files, place, depth+1)
		default:
			files = f.expand(files, place, depth+1)
		}
	}
	return files
}

func (f *Finder) companions(skill Source) []knowledge.Path {
	const most = 12
	folder := skill.Path.Dir()
	if skill.Format != Skill || folder == knowledge.Root {
		return nil
	}
	var files []knowledge.Path
	for _, file := range f.expandFolder(nil, folder, 0) {
		_, err := file.Clean()
		isHidden := strings.Contains("/"+file.Below(folder), "/.")
		if file == skill.Path || err != nil || isHidden || file.Base() == "__pycache__" {
			continue
		}
		if _, isAllowed := f.Checkout.Follow(file); isAllowed {
			files = append(files, file)
		}
		if len(files) > most {
			return []knowledge.Path{folder}
		}
	}
	return files
}
