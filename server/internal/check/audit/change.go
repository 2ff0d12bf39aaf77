package audit

import (
	"cmp"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// BrokenBy returns the statements of some texts with a citation that a change broke: one that held before it, or that it made itself.
// Each has only those among its ChangedCites. Of the cited files, it reads the changed ones alone.
func (r *Record) BrokenBy(change evidence.Change, files []evidence.ChangedFile, subjects []knowledge.Subject) []Statement {
	past := newPast(r.code, change, files)
	isNew := past.newCitations(r.shared)
	broken := map[string][]string{}
	statements := r.among(subjects, func(e entry) bool {
		for _, cited := range e.Cites {
			isOwn := isNew[e.Words+cited.Digest]
			if !isOwn && !past.touches(cited) {
				continue
			}
			if now, holds := r.code.check(cited); !holds && (isOwn || past.held(cited)) {
				broken[e.line] = append(broken[e.line], now.String())
			}
		}
		return len(broken[e.line]) > 0
	})
	for i, s := range statements {
		statements[i].ChangedCites = broken[r.latest()[s.key].line]
	}
	return statements
}

// past is the files that a change touched, as they were before it.
type past struct {
	code   *code
	change evidence.Change
	// byOldName has those that were there, and added the names that were not.
	byOldName map[knowledge.Path]evidence.ChangedFile
	added     map[knowledge.Path]bool
	// folders are those in or below which a file came or went.
	folders map[knowledge.Path]bool
	texts   map[knowledge.Path]string
}

func newPast(code *code, change evidence.Change, files []evidence.ChangedFile) *past {
	p := &past{
		code: code, change: change, byOldName: map[knowledge.Path]evidence.ChangedFile{}, added: map[knowledge.Path]bool{},
		folders: map[knowledge.Path]bool{}, texts: map[knowledge.Path]string{},
	}
	// A turn may have edited what no commit has, or put a file back as its commit has it.
	for path, text := range change.Edited {
		if text != "" {
			p.byOldName[path], p.texts[path] = evidence.ChangedFile{Path: path, Old: path}, text
			p.noteFolders(path)
		}
	}
	for _, file := range files {
		if _, wasThere := p.byOldName[file.Path]; file.Old != file.Path && !wasThere {
			p.added[file.Path] = true
		}
		if file.Old != "" {
			p.byOldName[file.Old] = file
		}
		if file.Old != file.Path || file.IsRemoved {
			p.noteFolders(file.Path)
			p.noteFolders(cmp.Or(file.Old, file.Path))
		}
	}
	return p
}

func (p *past) noteFolders(file knowledge.Path) {
	for _, folder := range file.Dir().Lineage() {
		p.folders[folder] = true
	}
}

// nameOf returns what a citation's path was called when the change began, or "" if the change has left it alone.
func (p *past) nameOf(cited Citation) knowledge.Path {
	names, _ := p.code.view.NamesOf(cited.path())
	for _, name := range names {
		if _, isChanged := p.byOldName[name]; isChanged || (cited.isFolder() && p.folders[name]) {
			return name
		}
	}
	return ""
}

func (p *past) touches(cited Citation) bool { return p.nameOf(cited) != "" }

func (p *past) text(name knowledge.Path) string {
	text, isRead := p.texts[name]
	if file, wasThere := p.byOldName[name]; !isRead && wasThere {
		text = p.code.view.WithTexts(p.change, []evidence.ChangedFile{file})[0].Before
		p.texts[name] = text
	}
	return text
}

func (p *past) held(cited Citation) bool {
	name := p.nameOf(cited)
	if !cited.isFolder() {
		_, holds := cited.findIn(newSource(p.text(name)))
		return holds
	}
	files := slices.Clone(p.code.filesBelow(name))
	for old := range p.byOldName {
		if name.Covers(old) {
			files = append(files, old)
		}
	}
	wasThere := func(file knowledge.Path) bool {
		_, isChanged := p.byOldName[file]
		return isChanged || (!p.added[file] && p.code.isThere(file))
	}
	return citeFolder(name, namesIn(name, files, wasThere)).Digest == cited.Digest
}

// newCitations returns those that the change added to the committed record, each as its statement's digest and its own.
func (p *past) newCitations(shared ledger) map[string]bool {
	path, isNew := knowledge.FromRoot(RecordFile), map[string]bool{}
	if _, isEdited := p.byOldName[path]; !isEdited && !p.added[path] {
		return nil
	}
	note := func(l ledger, value bool) {
		for _, e := range l.entries {
			for _, cited := range e.Cites {
				isNew[e.Words+cited.Digest] = value
			}
		}
	}
	note(shared, true)
	note(parseLedger(RecordFile, p.text(path)), false)
	return isNew
}
