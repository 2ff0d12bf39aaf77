package drift

import (
	"cmp"
	"slices"
	"strings"

	"freshet/server/internal/check/mentions"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/markdown"
)

// Document is a subject that has been read for its mentions.
type Document struct {
	*mentions.Text
	Subject knowledge.Subject

	// source is the file that the text is in, or came from.
	source instructions.Source
	// scope is the folder that the text governs.
	scope knowledge.Path
}

// FileDocument prepares an instruction file for checking.
func FileDocument(source instructions.Source, text string) *Document {
	return &Document{
		Text: mentions.Read(markdown.ParseFile(text), ""), Subject: knowledge.FileSubject(source.Path, text), source: source,
		scope: source.Scope,
	}
}

// EntryDocument prepares an entry for checking.
func EntryDocument(entry knowledge.Entry) *Document {
	d := &Document{Text: mentions.Read(markdown.Parse(entry.Content), entry.Title), Subject: knowledge.EntrySubject(entry)}
	if entry.Origin != nil {
		d.source = instructions.SourceOf(entry.Origin.File)
	}
	d.scope = cmp.Or(entry.NodePath, knowledge.Root)
	if name := d.scope.Base(); mentions.HasExtension(name) && !strings.HasPrefix(name, ".") {
		d.scope = d.scope.Dir()
	}
	return d
}

// ofWords returns a document for a title or a description, which has the place of the text that it belongs to.
func (d *Document) ofWords(words string) *Document {
	line := *d
	line.Text = mentions.Read(markdown.Parse(words), "")
	line.Subject.Text = words
	return &line
}

// hasFile reports whether git can say when the text was written.
func (d *Document) hasFile() bool { return d.source.Path != "" }

// folder is where the text's own links start from.
func (d *Document) folder() knowledge.Path {
	if !d.hasFile() {
		return d.scope
	}
	return d.source.Path.Dir()
}

// bases are the folders that a relative path in the text may start from, nearest first.
func (d *Document) bases() []knowledge.Path {
	return slices.Compact(append([]knowledge.Path{d.folder()}, d.scope.Lineage()...))
}

// reading is one thing that a mention may mean: the path, and the folder that it starts from.
type reading struct{ base, path knowledge.Path }

// readings lists what a mention means from each folder that a reader would start from.
func (d *Document) readings(m mentions.Mention) (found []reading) {
	bases := d.bases()
	if m.IsFromOwnFolder {
		bases = bases[:1]
	}
	if m.IsRooted {
		bases = slices.Compact([]knowledge.Path{knowledge.Root, d.scope})
	}
	for _, base := range bases {
		if path, inside := base.Reach(m.Path); inside && path != knowledge.Root {
			found = append(found, reading{base, path})
		}
	}
	// A tree's first row is often the project's own name.
	if _, below, ok := strings.Cut(m.Path, "/"); ok && m.Form == mentions.InTree {
		found = append(found, reading{d.scope, d.scope.Join(below)})
	}
	return found
}

// comesAfter reports whether some words are shortly before an offset, or in its heading.
func (d *Document) comesAfter(offset int, words string) bool {
	return strings.Contains(d.HeadingText(offset)+"\n"+d.Subject.Text[max(0, offset-600):offset], words)
}

// hasTakenUp reports whether the text names a folder by itself, and did not before a commit. Whoever moves a project into a
// package often says so once, as in "paths start from apps/web/", and leaves the other lines as they are.
func (d *Document) hasTakenUp(view *evidence.View, folder knowledge.Path, commit string) bool {
	isFolder := func(m mentions.Mention) bool { return m.Path == folder.Rel() && m.Form != mentions.InTree }
	return d.hasFile() && slices.ContainsFunc(d.Paths, isFolder) && !view.HadTextBefore(d.source.Path, commit, folder.Rel())
}

// target returns the path that a mention plainly names, or "" if none of them exists.
func (d *Document) target(m mentions.Mention, exists func(knowledge.Path) bool) knowledge.Path {
	for _, r := range d.readings(m) {
		if exists(r.path) {
			return r.path
		}
	}
	return ""
}

// isForOtherProjects reports whether the text is likely to describe its reader's project rather than this one: a skill
// that is shipped, not installed under a tool's folder such as .claude, or instructions that are part of a template.
func (d *Document) isForOtherProjects() bool {
	return (d.source.Format == instructions.Skill && !d.source.Path.Contains("/.")) || isInSample(d.source.Path.Dir())
}

// isForPeople reports whether the text is one of the project's ordinary documents, which has tutorials, logs and comparisons.
func (d *Document) isForPeople() bool {
	return d.Subject.IsFile() && d.source.Format == instructions.Markdown && !d.source.Path.Contains("/.")
}

func (d *Document) isInSample() bool { return isInSample(d.source.Path.Dir()) }

// isInSample reports whether a folder is part of a project within the project.
func isInSample(folder knowledge.Path) bool { return evidence.IsInSample(folder) }

func hasSegment(path knowledge.Path, names []string) bool {
	return slices.ContainsFunc(strings.Split(string(path), "/"), func(segment string) bool { return slices.Contains(names, segment) })
}

// filesIn lists each name in each folder, nearest folder first and each once.
func filesIn(folders []knowledge.Path, names []string) (files []knowledge.Path) {
	for _, folder := range folders {
		for _, name := range names {
			if file := folder.Join(name); !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
