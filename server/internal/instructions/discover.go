package instructions

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
	"freshet/server/internal/textfile"
)

// Claude Code follows @ imports four hops deep, and Gemini CLI five.
const maxImportDepth = 5

// File is an instruction file that was found and read.
type File struct {
	Source
	Text string
	// Imported is set for a file that is here only because another pulls it in with @.
	Imported bool
}

// Problem is a file that could not be used, in whole or in part, and why.
type Problem struct {
	File    string         `json:"file"`
	Code    knowledge.Code `json:"code,omitzero"`
	Message string         `json:"message"`
}

// NewProblem describes something that failed with err. A Problem with no code is only a remark.
func NewProblem(name string, err error) Problem {
	return Problem{File: name, Code: knowledge.CodeOf(err), Message: err.Error()}
}

// Finder finds a checkout's instruction files, each once.
type Finder struct {
	Checkout checkout.Checkout
	Config   checkout.Config

	Files    []File
	Problems []Problem
	seen     map[knowledge.Path]bool
}

// Found is the instruction files that some paths hold or name.
type Found struct {
	*Finder
	// Asked is those paths, resolved, and Listed all the files of the checkout.
	Asked, Listed []knowledge.Path
}

// Find reads the instruction files below some paths, or with none below the root, and what they import.
// A path that names a file is read if reads agrees.
func Find(ctx context.Context, in checkout.Folder, paths []string, reads func(knowledge.Path) bool) (Found, error) {
	config, err := in.Checkout.Config()
	if err != nil {
		return Found{}, err
	}
	listed, err := in.Checkout.Files(ctx)
	if err != nil {
		return Found{}, err
	}
	found := Found{Finder: &Finder{Checkout: in.Checkout, Config: config}, Listed: listed}
	if len(paths) == 0 {
		paths = []string{"/"}
	}
	for _, raw := range paths {
		path, err := in.Resolve(ctx, cmp.Or(raw, "/"))
		if err != nil {
			return Found{}, err
		}
		found.Asked = append(found.Asked, path)
		info, err := os.Stat(in.Checkout.File(path))
		switch {
		case err != nil:
			return Found{}, fmt.Errorf("%s: %w", raw, textfile.ReadError(err))
		case info.IsDir():
			found.AddBelow(path, listed)
		case reads(path):
			found.AddFile(path)
		}
	}
	found.FollowImports()
	return found, nil
}

// AddBelow adds the instruction files at or below a folder. listed is the checkout's files.
func (f *Finder) AddBelow(folder knowledge.Path, listed []knowledge.Path) {
	var sources, links []Source
	for _, file := range f.candidates(listed) {
		source, ok := Recognize(file)
		// git still lists a file whose deletion is not staged.
		if !ok || !folder.Covers(file) || f.Config.Excludes(file) || !f.Checkout.Has(file) || f.serenaIgnores(source) {
			continue
		}
		if target, _ := f.Checkout.Follow(file); target == file {
			sources = append(sources, source)
		} else {
			links = append(links, source)
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return cmp.Compare(a.Path, b.Path) })
	// Real files come first, so that a link to one does not decide how it is read.
	for _, source := range append(sources, links...) {
		f.add(source, false)
	}
}

// candidates adds to the listed files those that git does not list, and an assistant reads all the same:
// ignored ones in the root's usual places, and those behind a link to a folder of rules.
func (f *Finder) candidates(listed []knowledge.Path) (files []knowledge.Path) {
	var ruleFolders []string
	for _, r := range table {
		for _, place := range slices.Concat(r.files, r.folders) {
			files = f.expand(files, knowledge.FromRoot(place), 0)
		}
		if r.format != Skill {
			ruleFolders = append(ruleFolders, r.folders...)
		}
	}
	for _, file := range listed {
		isInside := func(folder string) bool { return strings.Contains(string(file)+"/", "/"+folder+"/") }
		if file.Contains("/.") && path.Ext(string(file)) == "" && slices.ContainsFunc(ruleFolders, isInside) {
			files = f.expand(files, file, 0)
		} else {
			files = append(files, file)
		}
	}
	return files
}

// expand appends a file, or the files below a folder, following links that stay in the repository.
func (f *Finder) expand(files []knowledge.Path, place knowledge.Path, depth int) []knowledge.Path {
	const maxDepth = 8 // also ends a loop of links
	if !f.Checkout.Has(place) {
		return files
	}
	if _, inside := f.Checkout.Follow(place); !inside || depth == maxDepth || place.Base() == "node_modules" {
		return append(files, place)
	}
	children, err := os.ReadDir(f.Checkout.File(place))
	if err != nil {
		return append(files, place)
	}
	for _, child := range children {
		files = f.expand(files, place.Join(child.Name()), depth+1)
	}
	return files
}

// Companions returns the other files in a skill's folder, or the folder itself if they are too many to be of use in a list.
func (f *Finder) Companions(skill Source) []knowledge.Path {
	const most = 12
	folder := skill.Path.Dir()
	if skill.Format != Skill || folder == knowledge.Root {
		return nil
	}
	files := slices.DeleteFunc(f.expand(nil, folder, 0), func(file knowledge.Path) bool {
		_, err := file.Clean()
		isHidden := strings.Contains("/"+file.Below(folder), "/.")
		return file == skill.Path || err != nil || isHidden || file.Contains("/__pycache__/")
	})
	if len(files) > most {
		return []knowledge.Path{folder}
	}
	return files
}

// AddFile adds a file that the user named, whatever it is called and even if it is excluded.
func (f *Finder) AddFile(file knowledge.Path) { f.add(SourceOf(file), false) }

// FollowImports adds the documents that the files found so far pull in with @. They govern what their importer does.
func (f *Finder) FollowImports() {
	done := 0
	for range maxImportDepth {
		importers := f.Files[done:]
		done = len(f.Files)
		for _, importer := range importers {
			if !importer.Format.row().followsImports || !strings.Contains(importer.Text, "@") {
				continue
			}
			for _, written := range markdown.ParseFile(importer.Text).Imports() {
				f.followImport(importer, written)
			}
		}
	}
}

func (f *Finder) followImport(importer File, written string) {
	target, inside := importer.Path.Dir().Reach(written)
	isOutside := !inside || strings.HasPrefix(written, "~") || path.IsAbs(written)
	if _, err := os.Stat(f.Checkout.File(target)); isOutside || err != nil {
		f.remark(importer.Path, fmt.Sprintf("Its import @%s was not followed: that file is not in the repository.", written))
		return
	}
	if f.Config.Excludes(target) {
		return
	}
	source, known := Recognize(target)
	if !known {
		source.Scope = importer.Scope
	}
	f.add(source, true)
}

func (f *Finder) add(source Source, imported bool) {
	target, inside := f.Checkout.Follow(source.Path)
	if !inside {
		target = source.Path
	}
	if f.seen[target] {
		return
	}
	if f.seen == nil {
		f.seen = map[knowledge.Path]bool{}
	}
	f.seen[target] = true
	if !inside {
		f.remark(source.Path, "It links to a file outside the repository, and was not read.")
		return
	}
	text, err := textfile.Read(f.Checkout.File(target))
	if err != nil {
		f.Problems = append(f.Problems, NewProblem(source.Path.Rel(), err))
		return
	}
	source.Path = target
	f.Files = append(f.Files, File{Source: source, Text: text.Content, Imported: imported})
}

func (f *Finder) remark(file knowledge.Path, message string) {
	f.Problems = append(f.Problems, Problem{File: file.Rel(), Message: message})
}
