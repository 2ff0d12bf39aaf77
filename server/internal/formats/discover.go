package formats

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"freshet/server/internal/checkout"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/lazy"
)

// File is an instruction file that was found and read.
type File struct {
	Source
	Text Text
	// Imported is set for a file that is here only because another pulls it in with @.
	Imported bool
}

// Problem is a file that could not be used, in whole or in part, and why.
type Problem struct {
	File    string         `json:"file"`
	Code    knowledge.Code `json:"code,omitzero"`
	Message string         `json:"message"`
}

// NewProblem describes a file that failed with err. A Problem with no code is only a remark.
func NewProblem(file string, err error) Problem {
	return Problem{File: strings.TrimPrefix(file, "/"), Code: knowledge.CodeOf(err), Message: err.Error()}
}

// Finder finds a checkout's instruction files, each once.
type Finder struct {
	Checkout checkout.Checkout
	Config   Config

	Files    []File
	Problems []Problem
	seen     map[string]bool
}

// Teams often keep these out of git, and their assistants read them all the same.
var rootLocations = []string{
	"AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", ".cursorrules", ".windsurfrules", ".clinerules",
	".claude/CLAUDE.md", ".claude/rules", ".claude/skills", ".cursor/rules", ".cursor/skills", ".agents/skills", ".codex/skills", ".gemini/skills",
	".github/copilot-instructions.md", ".github/instructions", ".windsurf/rules", ".devin/rules", ".serena/memories",
}

var mayBeLinkedFolder = lazy.Regexp(`/\.(claude|cursor|github|windsurf|devin)/(rules|instructions)(/[^.]+)?$`)

// AddBelow adds the instruction files at or below a folder. listed is the checkout's files.
func (f *Finder) AddBelow(folder string, listed []string) {
	var candidates []string
	for _, location := range rootLocations {
		candidates = f.expand(candidates, "/"+location, 0)
	}
	for _, file := range listed {
		if file = "/" + file; strings.Contains(file, "/.") && mayBeLinkedFolder().MatchString(file) {
			candidates = f.expand(candidates, file, 0)
		} else {
			candidates = append(candidates, file)
		}
	}
	var sources, links []Source
	for _, file := range candidates {
		source, ok := Recognize(file)
		if !ok || !knowledge.Path(folder).Covers(knowledge.Path(file)) || f.Config.Excludes(file) || f.serenaIgnores(source) {
			continue
		}
		if _, err := os.Lstat(f.Checkout.File(file)); err != nil {
			continue // git still lists a file whose deletion is not staged
		}
		if target, _ := f.Checkout.Follow(file); target == file {
			sources = append(sources, source)
		} else {
			links = append(links, source)
		}
	}
	slices.SortStableFunc(sources, func(a, b Source) int { return strings.Compare(a.Path, b.Path) })
	// Real files come first, so that a link to one does not decide how it is read.
	for _, source := range append(sources, links...) {
		f.add(source, false)
	}
}

// expand appends a file, or the files below a folder, following links that stay in the repository.
func (f *Finder) expand(files []string, location string, depth int) []string {
	const maxDepth = 8 // also ends a loop of links
	if _, err := os.Lstat(f.Checkout.File(location)); err != nil {
		return files
	}
	if _, inside := f.Checkout.Follow(location); inside && depth < maxDepth && path.Base(location) != "node_modules" {
		if children, err := os.ReadDir(f.Checkout.File(location)); err == nil {
			for _, child := range children {
				files = f.expand(files, path.Join(location, child.Name()), depth+1)
			}
			return files
		}
	}
	return append(files, location)
}

// Companions returns the other files in a skill's folder, or the folder itself if they are too many to be of use in a list.
func (f *Finder) Companions(skill Source) []string {
	const most = 12
	folder := path.Dir(skill.Path)
	if skill.Format != Skill || folder == string(knowledge.Root) {
		return nil
	}
	files := slices.DeleteFunc(f.expand(nil, folder, 0), func(file string) bool {
		_, err := knowledge.CleanPath(file)
		return file == skill.Path || err != nil || strings.Contains(file[len(folder):], "/.") || strings.Contains(file, "/__pycache__/")
	})
	if len(files) > most {
		return []string{folder}
	}
	return files
}

// AddFile adds a file that the user named, whatever it is called and even if it is excluded.
func (f *Finder) AddFile(file string) {
	source, _ := Recognize(file)
	f.add(source, false)
}

// FollowImports adds the documents that the files found so far pull in with @. They govern what their importer does.
func (f *Finder) FollowImports() {
	done := 0
	for range maxImportDepth {
		importers := f.Files[done:]
		done = len(f.Files)
		for _, importer := range importers {
			for _, written := range importer.imports(importer.Text.Content) {
				f.followImport(importer, written)
			}
		}
	}
}

func (f *Finder) followImport(importer File, written string) {
	target, inside := importer.importTarget(written)
	if _, err := os.Stat(f.Checkout.File(target)); !inside || err != nil {
		f.remark(importer.Path, fmt.Sprintf("Its import @%s was not followed: that file is not in the repository.", written))
	} else if !f.Config.Excludes(target) {
		source, known := Recognize(target)
		if !known {
			source.Scope = importer.Scope
		}
		f.add(source, true)
	}
}

func (f *Finder) add(source Source, imported bool) {
	target, inside := f.Checkout.Follow(source.Path)
	key := target
	if !inside {
		key = source.Path
	}
	if f.seen[key] {
		return
	}
	if f.seen == nil {
		f.seen = map[string]bool{}
	}
	if f.seen[key] = true; !inside {
		f.remark(source.Path, "It links to a file outside the repository, and was not read.")
		return
	}
	text, err := ReadText(f.Checkout.File(target))
	if err != nil {
		f.Problems = append(f.Problems, NewProblem(source.Path, err))
		return
	}
	source.Path = target
	f.Files = append(f.Files, File{Source: source, Text: text, Imported: imported})
}

func (f *Finder) remark(file, message string) {
	f.Problems = append(f.Problems, Problem{File: strings.TrimPrefix(file, "/"), Message: message})
}

// serenaIgnores leaves out Serena's own boilerplate, and the memories that its project file hides.
func (f *Finder) serenaIgnores(source Source) bool {
	if source.Format != Serena {
		return false
	}
	name := strings.TrimSuffix(strings.TrimPrefix(source.Path, path.Join(source.Scope, ".serena/memories")+"/"), ".md")
	var project struct {
		Ignored []string `yaml:"ignored_memory_patterns"`
	}
	if data, err := os.ReadFile(f.Checkout.File(path.Join(source.Scope, ".serena/project.yml"))); err == nil {
		_ = yaml.Unmarshal(data, &project) // a file that Serena cannot read hides nothing
	}
	return name == "memory_maintenance" || slices.ContainsFunc(project.Ignored, func(pattern string) bool {
		matched, _ := regexp.MatchString("^(?:"+pattern+")$", name) // nor does a broken pattern
		return matched
	})
}
