package sections

import (
	"context"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/app/workspace"
	"freshet/server/internal/files/instructions"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/checkout"
	"freshet/server/internal/repo/evidence"
)

// Library is the sections that one request has read. It reads each file once, and is for one goroutine.
type Library struct {
	home   *home.Home
	folder checkout.Folder
	store  *workspace.Caller
	// Wait runs work that asks git, and reports whether it ended in time. If it is nil, there is no hurry.
	Wait func(ctx context.Context, work func(context.Context)) bool

	// Unread says which files gave no sections, and why.
	Unread []string
	// Dismissed is the findings that rejected tasks have settled in the files that were read.
	Dismissed []string

	files map[knowledge.Path]*File
	// byID has each section under its own id, its import's and its open task's.
	byID map[string]*Section
	// everything is set once all the files have been found.
	everything *instructions.Finder
	known      *knownFiles
	imports    map[string]*knowledge.Import
	standings  map[string]Standing
	personal   map[knowledge.Path]bool
}

// Open returns the library of a checkout. It reads nothing until it is asked.
func Open(h *home.Home, folder checkout.Folder, store *workspace.Caller) *Library {
	return &Library{
		home: h, folder: folder, store: store, files: map[knowledge.Path]*File{}, byID: map[string]*Section{},
		imports: map[string]*knowledge.Import{}, standings: map[string]Standing{},
	}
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
	files := make([]*File, len(found))
	var added []*File
	for i, file := range found {
		if l.files[file.Path] == nil {
			l.files[file.Path] = l.cut(file)
			added = append(added, l.files[file.Path])
		}
		files[i] = l.files[file.Path]
	}
	return files, l.pair(ctx, added)
}

func (l *Library) cut(found instructions.File) *File {
	file := &File{File: found}
	parsed, err := found.CachedSections(l.home.CacheOf(l.folder.Checkout))
	if err != nil {
		l.noteUnread(found.Path.Rel() + ": " + err.Error())
	}
	line, counted := 1, 0
	for _, located := range parsed {
		line += strings.Count(found.Text[counted:located.HeadingStart], "\n")
		counted = located.HeadingStart
		section := &Section{Located: located, File: file, Line: line}
		file.Sections = append(file.Sections, section)
		l.byID[section.ID()] = section
	}
	return file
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
	files[0].OnlyImports = true
	return files[0], err
}

// Files returns the files that have been read so far. Nothing changes them afterwards, so another goroutine may look at them.
func (l *Library) Files() map[knowledge.Path]*File { return maps.Clone(l.files) }

// Paired returns the section that has been read for the id of a section, an import or an open task, or nil.
func (l *Library) Paired(id string) *Section { return l.byID[id] }

// Find returns the sections whose ids start so.
func (l *Library) Find(ctx context.Context, start string) ([]*Section, error) {
	if section := l.byID[start]; section != nil {
		return []*Section{section}, nil
	}
	files, err := l.All(ctx)
	return slices.DeleteFunc(Of(files), func(s *Section) bool { return !strings.HasPrefix(s.ID(), start) }), err
}

// IsPrivate reports whether a file that has been read is personal and the workspace a team's, which must learn nothing of it.
func (l *Library) IsPrivate(ctx context.Context, file knowledge.Path) (bool, error) {
	if joined, err := l.folder.Checkout.Team(); joined.URL == "" {
		return false, err
	}
	if l.personal == nil {
		finder, err := instructions.All(ctx, l.folder)
		if err != nil {
			return false, err
		}
		// That search leaves out the folders that git ignores, and a request may have read in one.
		for path, read := range l.files {
			if !read.Imported {
				finder.AddFile(path)
			}
		}
		finder.FollowImports()
		if l.personal, err = finder.Personal(ctx); err != nil {
			return false, err
		}
	}
	return l.personal[file], nil
}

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
