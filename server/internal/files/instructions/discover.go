package instructions

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/textfile"
	"freshet/server/internal/text/parallel"
)

// File is an instruction file that was found and read.
type File struct {
	Source
	Text string
	// Imported is set for a file that is here only because another pulls it in with @.
	Imported bool
	// Also is the folders that it governs beside its Scope, because their own files import it or link to it.
	Also []knowledge.Path
	// Companions is the other files in a skill's folder, or the folder itself if they are too many to be of use in a list.
	Companions []knowledge.Path
	// Names is where assistants find it: its own place, and each link to it. Imports is the files that it pulls in with @.
	Names   []Source
	Imports []knowledge.Path

	sharesOpening bool
}

// IsStraySkill reports whether the file is a skill that no assistant would find, such as one that the repository ships or tests with.
// Assistants look in the skills of a hidden folder, such as .claude, and follow the links there.
func (file File) IsStraySkill() bool {
	return file.Format == Skill && !slices.ContainsFunc(file.Names, func(name Source) bool {
		tool, below, _ := strings.Cut(name.Path.Below(name.Scope), "/")
		return strings.HasPrefix(tool, ".") && strings.HasPrefix(below, "skills/")
	})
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
	// Walked is the files among which All looked.
	Walked []knowledge.Path

	// seen has each file's index in Files, or unread.
	seen map[knowledge.Path]int
	// starts is the files that were found or named, by the name that was used, which may be a link's.
	starts []start
	// imports has the files that each pulls in with @.
	imports  map[knowledge.Path][]knowledge.Path
	listings map[knowledge.Path][]fs.DirEntry
}

const unread = -1

// start is a file that an assistant reads of its own accord.
type start struct {
	Source
	target knowledge.Path
}

// Found is the instruction files that some paths hold or name.
type Found struct {
	*Finder
	// Asked is those paths, resolved, and Listed all the files of the checkout.
	Asked, Listed []knowledge.Path
}

// Wants reports whether a file is among those that were asked for, and is not excluded.
func (f Found) Wants(file knowledge.Path) bool {
	return slices.ContainsFunc(f.Asked, func(asked knowledge.Path) bool { return asked.Covers(file) }) && !f.Config.Excludes(file)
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
			inner, err := found.inInnerRepository(ctx, path)
			if err != nil {
				return Found{}, err
			}
			found.AddBelow(path, slices.Concat(listed, inner))
		case reads(path):
			found.AddFile(path)
		}
	}
	found.FollowImports()
	return found, nil
}

// All finds every instruction file of a checkout, in the order of their paths. Beyond what Find gives, it has
// those of submodules and those that git ignores, since assistants read them too. It enters no ignored folder but a tool's own.
func All(ctx context.Context, in checkout.Folder) (*Finder, error) {
	config, err := in.Checkout.Config()
	if err != nil {
		return nil, err
	}
	f := &Finder{Checkout: in.Checkout, Config: config, Walked: in.Candidates}
	if f.Walked == nil {
		if f.Walked, err = f.everyCandidate(ctx, knowledge.Root); err != nil {
			return nil, err
		}
	}
	f.AddBelow(knowledge.Root, f.Walked)
	f.FollowImports()
	f.sortFiles()
	return f, nil
}

// LargeCheckout is the number of files from which a walk is too slow for every request.
const LargeCheckout = 2000

// Candidates returns as much of Walked as a later All needs to find the same files.
func (f *Finder) Candidates() []knowledge.Path {
	candidates := []knowledge.Path{}
	for _, file := range slices.Concat(f.behindLinks(f.Walked), f.Walked) {
		if _, ok := Recognize(file); ok {
			candidates = append(candidates, file)
		}
	}
	return candidates
}

// Around finds the instruction files that may govern some files or folders, which need not exist, in the order of their paths.
// It runs no git and looks only in the folders above them, so a document that is also imported elsewhere lacks that scope here.
func Around(in checkout.Checkout, paths []knowledge.Path) (*Finder, error) {
	config, err := in.Config()
	if err != nil {
		return nil, err
	}
	f := &Finder{Checkout: in, Config: config}
	var files []knowledge.Path
	visited := map[knowledge.Path]bool{}
	for _, path := range paths {
		for _, folder := range slices.Backward(path.Lineage()) {
			if isClutter(folder.Base()) {
				break
			}
			if !visited[folder] {
				visited[folder] = true
				files = append(files, f.governing(folder)...)
			}
		}
	}
	f.addRecognized(knowledge.Root, files)
	f.FollowImports()
	f.sortFiles()
	return f, nil
}

// AddBelow adds the instruction files at or below a folder. listed is the checkout's files.
func (f *Finder) AddBelow(folder knowledge.Path, listed []knowledge.Path) {
	// An assistant also reads what git does not list: ignored files, and those behind a link to a folder of rules.
	f.addRecognized(folder, slices.Concat(f.inUsualPlaces(knowledge.Root), f.behindLinks(listed), listed))
}

func (f *Finder) addRecognized(folder knowledge.Path, files []knowledge.Path) {
	var sources []Source
	for _, file := range files {
		if source, ok := Recognize(file); ok && folder.Covers(file) {
			sources = append(sources, source)
		}
	}
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Path, b.Path) })
	// git still lists a file whose deletion is not staged.
	sources = slices.DeleteFunc(slices.Compact(sources), func(source Source) bool {
		return f.Config.Excludes(source.Path) || !f.Checkout.Has(source.Path) || f.serenaIgnores(source)
	})
	targets := parallel.Map(sources, func(source Source) knowledge.Path {
		target, _ := f.Checkout.Follow(source.Path)
		return target
	})
	var links []Source
	for i, source := range sources {
		if targets[i] == source.Path {
			f.addStart(source, source.Path)
		} else {
			links = append(links, source)
		}
	}
	for _, link := range links {
		f.addLink(link)
	}
	f.markSharedOpenings()
}

// AddFile adds a file that the user named, whatever it is called and even if it is excluded.
func (f *Finder) AddFile(file knowledge.Path) { f.addLink(SourceOf(file)) }

// addLink adds a file whose name may be a link.
func (f *Finder) addLink(source Source) {
	if target, inside := f.follow(source.Path); inside {
		f.addStart(source, target)
	}
}

func (f *Finder) addStart(source Source, target knowledge.Path) {
	if file := f.read(source, target); file != nil {
		file.Imported = false
		file.Names = append(file.Names, source)
		file.govern(source.Scope)
		f.starts = append(f.starts, start{source, target})
	}
}

// follow resolves the links in a file's path, and remarks on one that may not be read.
func (f *Finder) follow(file knowledge.Path) (target knowledge.Path, inside bool) {
	target, inside = f.Checkout.Follow(file)
	if !inside {
		f.remark(file, checkout.ErrOffLimits.Error())
	}
	return target, inside
}

// read returns the file at target, which source names or links to, or nil if it cannot be read. The next call may move it.
func (f *Finder) read(source Source, target knowledge.Path) *File {
	if f.seen == nil {
		f.seen = map[knowledge.Path]int{}
	}
	if _, ok := f.seen[target]; !ok {
		f.seen[target] = f.load(source, target)
	}
	if f.seen[target] == unread {
		return nil
	}
	return &f.Files[f.seen[target]]
}

func (f *Finder) load(source Source, target knowledge.Path) (index int) {
	text, err := textfile.Read(f.Checkout.File(target))
	if err != nil {
		f.report(NewProblem(source.Path.Rel(), err))
		return unread
	}
	// A link does not decide how an instruction file is read.
	if own, known := Recognize(target); known {
		source = own
	}
	source.Path = target
	f.Files = append(f.Files, File{Source: source, Text: text.Content, Imported: true, Companions: f.companions(source)})
	return len(f.Files) - 1
}

// govern widens the file's scope to a folder.
func (file *File) govern(folder knowledge.Path) {
	coversIt := func(governed knowledge.Path) bool { return governed.Covers(folder) }
	if coversIt(file.Scope) || slices.ContainsFunc(file.Also, coversIt) {
		return
	}
	file.Also = append(slices.DeleteFunc(file.Also, folder.Covers), folder)
	slices.Sort(file.Also)
}

func (f *Finder) sortFiles() {
	slices.SortFunc(f.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	for i, file := range f.Files {
		f.seen[file.Path] = i
	}
}

func (f *Finder) remark(file knowledge.Path, message string) {
	f.report(Problem{File: file.Rel(), Message: message})
}

func (f *Finder) report(problem Problem) {
	if !slices.Contains(f.Problems, problem) {
		f.Problems = append(f.Problems, problem)
	}
}
