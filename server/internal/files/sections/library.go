package sections

import (
	"context"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/cache"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
	"freshet/server/internal/text/parallel"
)

// Library is the sections that one request has read. It reads each file once, and is for one goroutine.
type Library struct {
	home   *home.Home
	folder checkout.Folder
	store  api.Workspace
	// Wait runs work that asks git, and reports whether it ended in time. If it is nil, there is no hurry.
	Wait func(ctx context.Context, work func(context.Context)) bool

	// Unread says which files gave no sections, and why.
	Unread []string
	// Dismissed is the findings that rejected tasks have settled in the files that were read.
	Dismissed []string

	reading
	unlock func()
}

// reading is what a library has learnt since it last forgot.
type reading struct {
	files map[knowledge.Path]*File
	// byID has each section under its own id, its copy's and its open task's.
	byID map[string]*Section
	// everything is set once all the files have been found.
	everything *instructions.Finder
	known      *knownFiles
	personal   map[knowledge.Path]bool
	// edits and deleted are nil until they have been read.
	edits, deleted *[]Edit
}

// Open returns the library of a checkout. It reads nothing until it is asked.
func Open(h *home.Home, folder checkout.Folder, store api.Workspace) *Library {
	l := &Library{home: h, folder: folder, store: store}
	l.Forget()
	return l
}

// Forget has the files, their tasks and the journal read again when they are next needed.
func (l *Library) Forget() {
	l.reading = reading{files: map[knowledge.Path]*File{}, byID: map[string]*Section{}}
	l.Unread, l.Dismissed = nil, nil
}

// Lock makes the calls that depend on what a section says take turns, and forgets what was read before this one's.
// It lasts until Unlock, however often it is asked for.
func (l *Library) Lock(ctx context.Context) (err error) {
	if l.unlock == nil {
		l.unlock, err = l.Journal().lock(ctx)
		l.Forget()
	}
	return err
}

// Unlock gives up the lock, if the library has it.
func (l *Library) Unlock() {
	if l.unlock != nil {
		l.unlock()
		l.unlock = nil
	}
}

// Edits returns the worktree's saved edits, oldest first.
func (l *Library) Edits() ([]Edit, error) {
	if l.edits == nil {
		edits, err := l.Journal().edits()
		if err != nil {
			return nil, err
		}
		l.edits = &edits
	}
	return *l.edits, nil
}

// Around returns the files that may govern some paths. It lists no others, so its cost does not grow with the repository.
func (l *Library) Around(ctx context.Context, paths []knowledge.Path) ([]*File, error) {
	finder, err := instructions.Around(l.folder.Checkout, paths)
	return l.useFound(ctx, finder, err)
}

// All returns every instruction file.
func (l *Library) All(ctx context.Context) ([]*File, error) {
	if l.everything != nil {
		return l.Use(ctx, l.everything.Files)
	}
	finder, err := instructions.All(ctx, l.folder)
	if err == nil {
		l.everything = finder
	}
	return l.useFound(ctx, finder, err)
}

// useFound goes on without the files that cannot be read, so that they do not cost the caller the rest, or the entries.
func (l *Library) useFound(ctx context.Context, finder *instructions.Finder, err error) ([]*File, error) {
	if err != nil {
		l.noteUnread("No instruction file was read. " + err.Error())
		return nil, ctx.Err()
	}
	for _, problem := range finder.Problems {
		if problem.Code != "" {
			l.noteUnread(problem.File + ": " + problem.Message)
		}
	}
	return l.Use(ctx, finder.Files)
}

func (l *Library) noteUnread(message string) {
	if !slices.Contains(l.Unread, message) {
		l.Unread = append(l.Unread, message)
	}
}

// Use takes files that the caller has read, such as a tab's text. If the store fails, they still come back, paired with nothing.
func (l *Library) Use(ctx context.Context, found []instructions.File) ([]*File, error) {
	type outcome struct {
		file *File
		err  error
	}
	known := l.home.CacheOf(l.folder.Checkout)
	unused := slices.DeleteFunc(slices.Clone(found), func(file instructions.File) bool { return l.files[file.Path] != nil })
	outcomes := parallel.Map(unused, func(file instructions.File) (o outcome) {
		o.file, o.err = cut(file, known)
		return o
	})
	var added []*File
	for _, o := range outcomes {
		if o.err != nil {
			l.noteUnread(o.file.Path.Rel() + ": " + o.err.Error())
		}
		if l.files[o.file.Path] == nil {
			l.add(o.file)
			added = append(added, o.file)
		}
	}
	files := make([]*File, len(found))
	for i, file := range found {
		files[i] = l.files[file.Path]
	}
	return files, l.pair(ctx, added)
}

func (l *Library) add(file *File) {
	l.files[file.Path] = file
	for _, section := range file.Sections {
		l.byID[section.ID()] = section
	}
}

// cut returns a file with its sections, or with none if it cannot be parsed.
func cut(found instructions.File, known *cache.Cache) (*File, error) {
	file := &File{File: found}
	parsed, err := found.CachedSections(known)
	conflicts := conflictsIn(found.Text)
	line, counted := 1, 0
	for _, located := range parsed {
		line += strings.Count(found.Text[counted:located.HeadingStart], "\n")
		counted = located.HeadingStart
		section := &Section{Located: located, File: file, Line: line}
		section.isInConflict = overlaps(conflicts, startOf(found.Source, located), located.End)
		file.Sections = append(file.Sections, section)
	}
	return file, err
}

// File returns one file, or nil if it cannot be read. governs is where it is thought to apply, which is where to look for its importer.
func (l *Library) File(ctx context.Context, path, governs knowledge.Path) (*File, error) {
	if l.files[path] != nil || !l.folder.Checkout.Has(path) {
		return l.files[path], nil
	}
	if _, err := l.Around(ctx, []knowledge.Path{path, governs}); err != nil || l.files[path] != nil {
		return l.files[path], err
	}
	finder := &instructions.Finder{Checkout: l.folder.Checkout}
	finder.AddFile(path)
	files, err := l.useFound(ctx, finder, nil)
	if len(files) == 0 {
		return nil, err
	}
	files[0].IsUnread = true
	return files[0], err
}

// Files returns the files that have been read so far. Nothing changes them afterwards, so another goroutine may look at them.
func (l *Library) Files() map[knowledge.Path]*File { return maps.Clone(l.files) }

// Paired returns the section that has been read for the id of a section, its copy or its open task, or nil.
func (l *Library) Paired(id string) *Section { return l.byID[id] }

// ask puts a question to git. It reports false if git failed, or was too slow, in which case the work goes on for the next request.
func ask[T any](ctx context.Context, l *Library, question func(*evidence.View) T) (T, bool) {
	var answer T
	var isSound bool
	work := func(ctx context.Context) {
		view := l.home.Evidence(l.folder.Checkout).View(ctx)
		defer view.Close()
		isSound = view.Try(func() { answer = question(view) })
	}
	if l.Wait == nil {
		work(ctx)
	} else if !l.Wait(ctx, work) {
		var none T
		return none, false
	}
	return answer, isSound
}
