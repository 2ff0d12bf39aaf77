package drift

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"freshet/server/internal/formats"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/markdown"
)

// Document is a text to check: an instruction file, or an entry's content.
type Document struct {
	Text string
	// File is root-relative, and is empty for an entry. Entry has no id for a file.
	File  string
	Entry knowledge.Entry

	// source is the file that the text is in, or was imported from.
	source formats.Source
	// scope is the folder that the text governs.
	scope string
	// bodyStart is past the front matter.
	bodyStart int
	code      markdown.CodeRanges

	// What the text claims, which reading it settles with no evidence.
	paths    []mention
	commands []command
	versions []versionClaim
}

func (d *Document) read() *Document {
	d.code = markdown.FindCode(d.Text)
	d.paths, d.commands, d.versions = d.readMentions(), d.readCommands(), d.readVersionClaims()
	return d
}

// FileDocument prepares an instruction file for checking.
func FileDocument(source formats.Source, text string) *Document {
	_, bodyStart := markdown.FrontMatter(text)
	return (&Document{Text: text, File: source.Path, source: source, scope: source.Scope, bodyStart: bodyStart}).read()
}

// EntryDocument prepares an entry for checking.
func EntryDocument(entry knowledge.Entry) *Document {
	d := &Document{Text: entry.Content, Entry: entry, scope: string(entry.NodePath)}
	if entry.Origin != nil {
		d.source, _ = formats.Recognize(string(entry.Origin.File))
	}
	if hasExtension(path.Base(d.scope)) && !strings.HasPrefix(path.Base(d.scope), ".") {
		d.scope = path.Dir(d.scope)
	}
	return d.read()
}

// matchesInLines yields a pattern's submatch offsets in the body. The pattern is slow, so it sees only the lines that mayMatch.
func (d *Document) matchesInLines(pattern *regexp.Regexp, mayMatch func(line string) bool) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		end := d.bodyStart
		for line := range strings.Lines(d.Text[d.bodyStart:]) {
			if end += len(line); !mayMatch(line) {
				continue
			}
			for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
				for i := range match {
					if match[i] >= 0 {
						match[i] += end - len(line)
					}
				}
				if !yield(match) {
					return
				}
			}
		}
	}
}

func containsAny(phrases ...string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
	}
}

// lineAt returns the line that holds an offset, without the space around it.
func (d *Document) lineAt(offset int) string {
	return strings.TrimSpace(d.Text[markdown.LineStart(d.Text, offset):markdown.LineEnd(d.Text, offset)])
}

// folder is where the text's own links start from.
func (d *Document) folder() string {
	if d.source.Path == "" {
		return d.scope
	}
	return path.Dir(d.source.Path)
}

// bases are the folders that a relative path in the text may start from, nearest first.
func (d *Document) bases() []string {
	return slices.Compact(append([]string{d.folder()}, knowledge.Names(cmp.Or(knowledge.Path(d.scope), knowledge.Root).Lineage()...)...))
}

// isForOtherProjects reports whether the text is likely to describe its reader's project rather than this one: a skill
// that is shipped, not installed under a tool's folder such as .claude, or instructions that are part of a template.
func (d *Document) isForOtherProjects() bool {
	return (d.source.Format == formats.Skill && !strings.Contains(d.source.Path, "/.")) || isSample(d.source.Path)
}

var sampleFolders = []string{"example", "examples", "demo", "demos", "sample", "samples", "template", "templates", "fixture", "fixtures", "__fixtures__", "testdata", "playground", "references", "vendor", "node_modules"}

// isSample reports whether a path is part of a project within the project.
func isSample(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return slices.Contains(sampleFolders, folder) })
}
