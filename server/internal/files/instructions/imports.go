package instructions

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/text/lazy"
	"freshet/server/internal/text/markdown"
)

const mostImports = 1000

// visit is a file that an assistant has loaded for a folder, and how many more imports deep it will go.
type visit struct {
	file, scope knowledge.Path
	hopsLeft    int
}

// FollowImports adds the documents that the files found so far pull in with @. They govern what their importers do.
func (f *Finder) FollowImports() {
	var queue []visit
	queued := map[visit]bool{}
	enqueue := func(v visit) {
		if v.hopsLeft > 0 && !queued[v] {
			queued[v] = true
			queue = append(queue, v)
		}
	}
	for _, s := range f.starts {
		enqueue(visit{s.target, s.Scope, s.Format.row().importHops})
	}
	for i := 0; i < len(queue); i++ {
		importer := queue[i]
		for _, target := range f.importsOf(importer.file) {
			file := f.read(Source{Path: target, Format: Markdown, Scope: importer.scope}, target)
			if file == nil {
				continue
			}
			file.govern(importer.scope)
			if file.Format.row().importHops > 0 {
				enqueue(visit{target, importer.scope, importer.hopsLeft - 1})
			}
		}
	}
}

// importsOf returns the real paths of the documents that a file imports.
func (f *Finder) importsOf(importer knowledge.Path) []knowledge.Path {
	targets, known := f.imports[importer]
	text := f.Files[f.seen[importer]].Text
	if known || !f.mayImport(importer, text) {
		return targets
	}
	all := markdown.ParseFile(text).Imports()
	if len(all) > mostImports {
		tooMany := knowledge.Errorf(knowledge.TooLarge, "It has over %d imports, and the rest were not followed.", mostImports)
		f.report(NewProblem(importer.Rel(), tooMany))
	}
	for _, written := range all[:min(len(all), mostImports)] {
		if target, ok := f.resolveImport(importer, written); ok {
			targets = append(targets, target)
		}
	}
	if f.imports == nil {
		f.imports = map[knowledge.Path][]knowledge.Path{}
	}
	f.imports[importer] = targets
	f.Files[f.seen[importer]].Imports = targets
	return targets
}

// mayImport spares most texts a parse, since nearly every word with an @ and no extension is a package or a person.
func (f *Finder) mayImport(importer knowledge.Path, text string) bool {
	return slices.ContainsFunc(markdown.PossibleImports(text), func(written string) bool {
		target, inside := importer.Dir().Reach(written)
		return path.Ext(written) != "" || (inside && f.Checkout.Has(target))
	})
}

func (f *Finder) resolveImport(importer knowledge.Path, written string) (knowledge.Path, bool) {
	target, inside := importer.Dir().Reach(written)
	isOutside := !inside || strings.HasPrefix(written, "~") || path.IsAbs(written)
	if path.Ext(written) == "" && (isOutside || !f.isProse(target)) {
		return "", false
	}
	if _, err := os.Stat(f.Checkout.File(target)); isOutside || err != nil {
		f.remark(importer, fmt.Sprintf("Its import @%s was not followed: that file is not in the repository.", written))
		return "", false
	}
	if f.Config.Excludes(target) {
		return "", false
	}
	return f.follow(target)
}

// isProse tells a file with no extension, such as README, from a script or a Makefile, whose comments would pass for headings.
func (f *Finder) isProse(file knowledge.Path) bool {
	if !f.Checkout.Has(file) || strings.HasSuffix(file.Base(), "file") {
		return false
	}
	text, err := f.Checkout.Read(file)
	return err == nil && !strings.HasPrefix(text.Content, "#!")
}

var (
	onlyImports = lazy.Regexp(`^\s*(@\S+\.md\s*)+$`)
	// pointers also allows comments, which no assistant is shown, and documents of any name.
	pointers = lazy.Regexp(`^(?:\s|@\S+\.(?:mdc?|markdown|txt)\b|@(?:\S*/)?[A-Z]+\b)*$`)
	// Where git cannot make links, it checks one out as a file that holds the target's name.
	linkText = lazy.Regexp(`^[\w./-]+\.(?:mdc?|markdown|txt)$`)
)

// onlyPoints reports whether a section says nothing of its own, as when a CLAUDE.md is just "@AGENTS.md".
func (s Source) onlyPoints(document *markdown.Document, section span) bool {
	shown := strings.TrimSpace(document.WithoutComments(markdown.Span{Start: section.start, End: section.end}))
	return shown == "" || (s.Format.row().importHops > 0 && pointers().MatchString(shown))
}

// isCounted reports whether a section takes a number among those of its heading, even if it is left out.
// Stored origins hold those numbers, so this must not change.
func (s Source) isCounted(content string) bool {
	return s.Format == Agents || s.Format.row().importHops == 0 || !onlyImports().MatchString(content)
}
