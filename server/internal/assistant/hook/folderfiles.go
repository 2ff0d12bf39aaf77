package hook

import (
	"os"
	"path/filepath"
	"slices"

	"freshet/server/internal/assistant"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/files/sections"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
)

// readFiles are the instruction files that the request has read.
type readFiles = map[knowledge.Path]*sections.File

// folderFiles finds the files that one assistant reads in a folder, such as its CLAUDE.md and what that imports.
type folderFiles struct {
	assistant.NativeFiles
	checkout checkout.Checkout
	// began is the folder that the assistant was started in.
	began knowledge.Path
	// byPath has the files that the request has read, and byName the same under every name that leads to them.
	byPath, byName map[knowledge.Path]*instructions.File
	// startsWithOwn is set if a folder that is read at the start has one of PerFolder.
	startsWithOwn bool
}

func newFolderFiles(a assistant.Assistant, in checkout.Checkout, began knowledge.Path, read readFiles) *folderFiles {
	f := &folderFiles{
		NativeFiles: a.Native, checkout: in, began: began,
		byPath: map[knowledge.Path]*instructions.File{}, byName: map[knowledge.Path]*instructions.File{},
	}
	for _, file := range read {
		f.index(&file.File)
	}
	home, _ := os.UserHomeDir() // with none, the user has no settings
	if f.Configure != nil {
		user := filepath.Join(a.Settings.UserFolder(home), a.Settings.UserServers)
		for _, file := range []string{user, in.File(began.Join(a.Settings.ProjectServers))} {
			settings, _ := os.ReadFile(file) // most have no such file
			f.Configure(&f.NativeFiles, string(settings))
		}
	}
	if f.FallbackEnds != assistant.ThatFolder {
		f.startsWithOwn = slices.ContainsFunc(began.Lineage(), func(folder knowledge.Path) bool { return len(f.ownIn(folder)) > 0 })
	}
	if f.FallbackEnds == assistant.AllFolders && !f.startsWithOwn {
		f.startsWithOwn = f.hasOwnAboveRoot(a.Settings.UserFolder(home))
	}
	return f
}

func (f *folderFiles) index(file *instructions.File) {
	f.byPath[file.Path] = file
	for _, name := range file.Names {
		f.byName[name.Path] = file
	}
}

func (f *folderFiles) ownIn(folder knowledge.Path) (names []knowledge.Path) {
	for _, name := range f.PerFolder {
		if path, inside := folder.Reach(name); inside && isFile(f.checkout.File(path)) {
			names = append(names, path)
		}
	}
	return names
}

// hasOwnAboveRoot leaves out the user's own file, which is above most repositories and turns nothing off.
func (f *folderFiles) hasOwnAboveRoot(userFolder string) bool {
	for folder := f.checkout.Root; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		for _, name := range f.PerFolder {
			file := filepath.Join(folder, name)
			if isFile(file) && !isSameFile(filepath.Dir(file), userFolder) {
				return true
			}
		}
	}
	return false
}

// in returns the files that the assistant reads in a folder, in order, and whether they are its fallback.
func (f *folderFiles) in(folder knowledge.Path) (files []*instructions.File, isFallback bool) {
	if f.RootOnly && folder != knowledge.Root {
		return nil, false
	}
	names := f.ownIn(folder)
	isTurnedOff := f.startsWithOwn && (f.FallbackEnds == assistant.AllFolders || folder.Covers(f.began))
	if len(names) == 0 && !isTurnedOff {
		names, isFallback = f.fallbackIn(folder), true
	}
	for _, name := range names {
		hops := f.ImportHops
		if slices.Contains(f.WithoutImports, name.Base()) {
			hops = 0
		}
		files = append(files, f.withImports(f.open(name), hops)...)
	}
	return files, isFallback
}

func (f *folderFiles) fallbackIn(folder knowledge.Path) []knowledge.Path {
	for _, name := range f.Fallback {
		if path, inside := folder.Reach(name); inside && isFile(f.checkout.File(path)) {
			return []knowledge.Path{path}
		}
	}
	return nil
}

// open reads a file only if the request has not: one that is excluded, or that only the assistant's settings name.
func (f *folderFiles) open(name knowledge.Path) *instructions.File {
	if f.byName[name] == nil {
		finder := instructions.Finder{Checkout: f.checkout}
		finder.AddFile(name)
		finder.FollowImports()
		for i, file := range finder.Files {
			if f.byPath[file.Path] == nil {
				f.byPath[file.Path] = &finder.Files[i]
			}
			if len(file.Names) > 0 {
				f.byName[name] = &finder.Files[i]
			}
		}
	}
	return f.byName[name]
}

func (f *folderFiles) withImports(file *instructions.File, hops int) []*instructions.File {
	if file == nil {
		return nil
	}
	files := []*instructions.File{file}
	for followed := 0; hops > 0; hops-- {
		importers := files[followed:]
		followed = len(files)
		for _, importer := range importers {
			for _, path := range importer.Imports {
				imported := f.byPath[path]
				isLeftOut := f.ImportsStayInside && !f.began.Covers(path)
				if imported != nil && !isLeftOut && !slices.Contains(files, imported) {
					files = append(files, imported)
				}
			}
		}
	}
	return files
}

func isFile(location string) bool {
	info, err := os.Stat(location)
	return err == nil && info.Mode().IsRegular()
}

func isSameFile(one, other string) bool {
	first, err := os.Stat(one)
	second, otherErr := os.Stat(other)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
