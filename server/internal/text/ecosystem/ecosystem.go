// Package ecosystem knows the tools that projects are built with: what their manifests declare, and what their command lines ask for.
// It does no I/O.
package ecosystem

import (
	"path"
	"slices"
	"strings"
)

// all lists every ecosystem. A new one is a file that declares it, and a line here.
// A finding's id holds the first manifest that disagrees with a version, so new ones go last.
var all = []Ecosystem{
	pins, javascript, golang, rust, python, ruby, php,
	gnuMake, just, taskfile, mise, nox, tox, gradle, maven, dotnet, compose,
}

// Ecosystem is all that is known of one language's or tool's projects.
type Ecosystem struct {
	Formats []*Format
	Runners []*Runner
	// Managers are package managers, of which a project uses one.
	Managers []Manager
	// Platforms are named in manifests only to pin them, so one that leaves may be used as much as ever.
	Platforms []string
	// Aliases has the name in a manifest for some names in prose.
	Aliases map[string]string
	// SteppedByMinor make their large steps in a version's second number.
	SteppedByMinor []string
}

// Format is one kind of manifest.
type Format struct {
	// Names are what it is called, from the folder of its project. One may start with a *.
	Names []string
	Holds Content
	read  func(m *Manifest, text string) error
}

// Content is what a format declares beside targets. Each includes those before it.
type Content int

// The contents.
const (
	OnlyTargets Content = iota
	Versions
	Packages
)

// Runner is a program that runs what manifests declare.
type Runner struct {
	Programs []string
	// Noun is its word for a target.
	Noun string
	// Manifests declare its targets, and Kin are other files in which one may live on.
	Manifests, Kin []string
	// Key starts its targets' names in a manifest that it shares with other runners.
	Key string
	// FilesOf, if set, returns globs for the files that declare a target just by being there, beside a manifest or none.
	FilesOf func(target string, m *Manifest) []string
	// PackageFiles are the manifests that give their names to a workspace's packages.
	PackageFiles []string
	// HasWildcards is set if a target's name may be made from a pattern.
	HasWildcards bool
	// RunsPackages is set if it runs a dependency's program when there is no target of that name.
	RunsPackages bool
	read         func(c *Call, args []Word)
}

// Manager is a package manager, which is known by its program and its lock files.
type Manager struct {
	Program string
	Locks   []string
	// Manifest may name it too.
	Manifest string
}

func collect[T any](of func(Ecosystem) []T) (items []T) {
	for _, e := range all {
		items = append(items, of(e)...)
	}
	return items
}

var (
	formats = collect(func(e Ecosystem) []*Format { return e.Formats })
	runners = collect(func(e Ecosystem) []*Runner { return e.Runners })
)

// FormatOf returns the format that a file's path gives it, or nil.
func FormatOf(file string) *Format {
	for _, format := range formats {
		if slices.ContainsFunc(format.Names, func(name string) bool { return IsCalled(file, name) }) {
			return format
		}
	}
	return nil
}

// IsCalled reports whether a path, which starts with a slash, ends in one of a format's names.
func IsCalled(file, name string) bool {
	if ending, isPattern := strings.CutPrefix(name, "*"); isPattern {
		return strings.HasSuffix(file, ending)
	}
	folder, ok := strings.CutSuffix(file, name)
	return ok && strings.HasSuffix(folder, "/")
}

// FilesWith lists the names of the manifests that declare some content.
func FilesWith(content Content) (names []string) {
	for _, format := range formats {
		if format.Holds >= content {
			names = append(names, format.Names...)
		}
	}
	return names
}

// NamesPackages reports whether a file is a manifest that lists dependencies.
func NamesPackages(file string) bool {
	format := FormatOf(file)
	return format != nil && format.Holds == Packages
}

// IsPlatform reports whether a name is that of a runtime or a package manager.
func IsPlatform(name string) bool {
	return slices.ContainsFunc(all, func(e Ecosystem) bool { return slices.Contains(e.Platforms, name) })
}

// IsSteppedByMinor reports whether readers would call 1.2 and 1.3 of something different versions.
func IsSteppedByMinor(name string) bool {
	return slices.ContainsFunc(all, func(e Ecosystem) bool { return slices.Contains(e.SteppedByMinor, name) })
}

// Spellings lists what a manifest may call something that prose names in lower case.
func Spellings(name string) []string {
	spellings := []string{name}
	for _, e := range all {
		if alias := e.Aliases[name]; alias != "" {
			spellings = append(spellings, alias)
		}
	}
	return slices.Compact(append(spellings, strings.TrimSuffix(name, ".js")))
}

// ManagerOf returns the package manager that a program is, and the others that a project could use in its place.
func ManagerOf(program string) (own Manager, rivals []Manager) {
	for _, e := range all {
		if at := slices.IndexFunc(e.Managers, func(m Manager) bool { return m.Program == program }); at >= 0 {
			return e.Managers[at], slices.Delete(slices.Clone(e.Managers), at, at+1)
		}
	}
	return Manager{}, nil
}

// Programs lists every program that ReadCall knows.
func Programs() (programs []string) {
	for _, runner := range runners {
		programs = append(programs, runner.Programs...)
	}
	return programs
}

// ReadCall reads a command line that is run in a folder. It reports false for a program that no ecosystem knows.
func ReadCall(words []Word, folder string) (Call, bool) {
	c := Call{Program: path.Base(words[0].Value), Folder: folder}
	at := slices.IndexFunc(runners, func(r *Runner) bool { return slices.Contains(r.Programs, c.Program) })
	if at < 0 {
		return Call{}, false
	}
	c.Runner = runners[at]
	c.Runner.read(&c, words[1:])
	return c, true
}
