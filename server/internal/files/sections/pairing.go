package sections

import (
	"cmp"
	"context"
	"os"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/evidence"
)

// knownFiles is the files that the workspace has imports from or tasks about, and where this checkout has them.
type knownFiles struct {
	api.SourceFiles
	// movedTo has the present name of each that has another.
	movedTo map[knowledge.Path]knowledge.Path
	// isSure is false if git could not say where the missing ones went.
	isSure bool
}

func (k *knownFiles) placeOf(file knowledge.Path) knowledge.Path {
	return cmp.Or(k.movedTo[file], file)
}

// ErrOldServer is a team's server of release 0.1.0, where only imports can be flagged, and nothing can be paired.
var ErrOldServer = knowledge.Errorf(knowledge.NotFound,
	"The team's server is too old to know of sections. Ask its admin to update it.")

func (l *Library) knownFiles(ctx context.Context) (*knownFiles, error) {
	if l.known != nil {
		return l.known, nil
	}
	known := &knownFiles{isSure: true}
	id, err := l.store.ID(ctx)
	if id != "" {
		known.SourceFiles, err = api.ListSourceFiles.Call(ctx, l.store, api.NoParams{})
	}
	if knowledge.CodeOf(err) == knowledge.NotFound {
		return nil, ErrOldServer
	}
	if err != nil {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(known.Files), func(file knowledge.Path) bool {
		info, err := os.Lstat(l.folder.Checkout.File(file))
		return err == nil && info.Mode().IsRegular()
	})
	if len(missing) > 0 {
		known.movedTo, known.isSure = ask(ctx, l, func(view *evidence.View) map[knowledge.Path]knowledge.Path {
			places := map[knowledge.Path]knowledge.Path{}
			for _, file := range missing {
				places[file] = view.PlaceOf(file)
			}
			return places
		})
	}
	l.known = known
	return known, nil
}

// pair gives the sections of some files their imports and tasks, which may name a file as it was called before.
func (l *Library) pair(ctx context.Context, files []*File) error {
	if len(files) == 0 {
		return nil
	}
	known, err := l.knownFiles(ctx)
	if err != nil {
		return err
	}
	names := slices.DeleteFunc(slices.Clone(known.Files), func(name knowledge.Path) bool {
		return !slices.ContainsFunc(files, func(file *File) bool { return file.Path == known.placeOf(name) })
	})
	records, err := l.records(ctx, names)
	if err != nil {
		return err
	}
	for _, file := range files {
		isElsewhere := func(name knowledge.Path) bool { return known.placeOf(name) != file.Path }
		imports := slices.DeleteFunc(slices.Clone(records.Imports), func(i knowledge.Import) bool { return isElsewhere(i.Origin.File) })
		tasks := slices.DeleteFunc(slices.Clone(records.Tasks), func(t knowledge.Task) bool { return isElsewhere(t.Section.File) })
		l.pairImports(file, imports)
		l.pairTasks(ctx, file, tasks)
		for _, s := range file.Sections {
			s.wasPurged = len(known.PurgedOrigins) > 0 && slices.Contains(known.PurgedOrigins, s.Origin.Key())
		}
	}
	return nil
}

func (l *Library) records(ctx context.Context, names []knowledge.Path) (api.FileRecords, error) {
	if len(names) == 0 {
		return api.FileRecords{}, nil
	}
	records, err := api.GetFileRecords.Call(ctx, l.store, api.FilesParams{Files: names})
	l.Dismissed = append(l.Dismissed, records.Dismissed...)
	for i, imported := range records.Imports {
		l.imports[imported.ID] = &records.Imports[i]
	}
	return records, err
}

// pairAll calls join with each section of a file and the entry that it pairs with.
func pairAll(file *File, entries []knowledge.Entry, join func(s *Section, entryID string)) {
	if len(entries) == 0 {
		return
	}
	sections := file.plainSections()
	for i, pair := range knowledge.PairSections(sections, entries)[:len(sections)] {
		if pair.Entry != nil {
			join(file.Sections[i], pair.Entry.ID)
		}
	}
}

func (l *Library) pairImports(file *File, imports []knowledge.Import) {
	entries := make([]knowledge.Entry, len(imports))
	for i, imported := range imports {
		entries[i] = imported.Entry
	}
	pairAll(file, entries, func(s *Section, id string) {
		s.Import = l.imports[id]
		asRead := s.Fields
		// Its file may have moved out of the folder that it was imported for.
		if s.Import.Origin.File != file.Path && s.Import.NodePath == instructions.SourceOf(s.Import.Origin.File).Scope {
			asRead.NodePath = s.Import.NodePath
		}
		s.IsFollowed = !s.Import.Archived && s.Import.IsUnedited(asRead)
		l.byID[id] = s
	})
}

func (l *Library) pairTasks(ctx context.Context, file *File, tasks []knowledge.Task) {
	open := map[string]*knowledge.Task{}
	var flagged []knowledge.Entry
	for i := range tasks {
		task := &tasks[i]
		if task.Status.IsOpen() && task.IsOnSection() {
			open[task.ID] = task
			flagged = append(flagged, knowledge.Entry{ID: task.ID, Origin: originIn(file, task.Section.Origin)})
		} else if s := awaitingRepair(file, task); s != nil {
			s.Repaired = task
		}
	}
	pairAll(file, flagged, func(s *Section, id string) {
		s.Task = open[id]
		l.byID[id] = s
	})
	for _, entry := range flagged {
		if task := open[entry.ID]; l.byID[task.ID] == nil {
			l.pairByItsText(ctx, file, task)
		}
	}
}

// pairByItsText finds a task's section after both its heading and its text have changed. The task has no text to compare, but git may.
func (l *Library) pairByItsText(ctx context.Context, file *File, task *knowledge.Task) {
	now := file.plainSections()
	key, _ := ask(ctx, l, func(view *evidence.View) string {
		return view.Derive(func() string {
			if !view.HasCommit(task.FlaggedBy.Commit) {
				return ""
			}
			var then []knowledge.Section
			for revision, text := range view.Texts([]evidence.Revision{{Commit: task.FlaggedBy.Commit, Path: task.Section.File}}) {
				revision.Path = file.Path
				then = sectionsAt(revision, text)
			}
			flagged := slices.IndexFunc(then, func(s knowledge.Section) bool { return s.Origin.ReadsAs(&task.Section.Origin) })
			if flagged < 0 {
				return ""
			}
			if at := counterpart(then, flagged, now); at >= 0 {
				return now[at].Origin.SectionID()
			}
			return ""
		}, "section of a task", task.ID, string(file.Path), file.Text)
	})
	if s := l.byID[key]; s != nil && s.Task == nil {
		s.Task = task
		l.byID[task.ID] = s
	}
}

// originIn returns an origin as if it had always been in a file, which may have been renamed since.
func originIn(file *File, origin knowledge.Origin) *knowledge.Origin {
	origin.File = file.Path
	return &origin
}

// awaitingRepair returns the section that still says what a task repaired elsewhere, or nil.
func awaitingRepair(file *File, task *knowledge.Task) *Section {
	if task.Section.Repair == nil {
		return nil
	}
	// Its text under another heading is the same section only if nothing here shows the repair. Otherwise it is a twin.
	repaired := task.Section.Repair.Hash
	mayHaveMoved := repaired != "" && !slices.ContainsFunc(file.Sections, func(s *Section) bool { return s.Origin.Hash == repaired })
	for _, s := range file.Sections {
		if (mayHaveMoved || slices.Equal(s.Origin.Heading, task.Section.Heading)) && task.AwaitsRepair(s.Origin) {
			return s
		}
	}
	return nil
}

// SectionOf finds the section that a task is about in this checkout, or nil. A task on an entry has one only if the entry follows it.
func (l *Library) SectionOf(ctx context.Context, task knowledge.Task) (*Section, error) {
	known, err := l.knownFiles(ctx)
	if err != nil {
		return nil, err
	}
	if !task.IsOnSection() {
		return l.followedBy(ctx, known, task.SubjectID)
	}
	file, err := l.File(ctx, known.placeOf(task.Section.File), task.Section.NodePath)
	if file == nil || task.Status.IsOpen() {
		return l.byID[task.ID], err
	}
	var found *Section
	pairAll(file, []knowledge.Entry{{Origin: originIn(file, task.Section.Origin)}}, func(s *Section, _ string) { found = s })
	return found, err
}

func (l *Library) followedBy(ctx context.Context, known *knownFiles, entryID string) (*Section, error) {
	if l.byID[entryID] == nil && len(known.Files) > 0 {
		entry, err := api.GetEntry.Call(ctx, l.store, api.GetEntryParams{ID: entryID})
		if err == nil {
			err = l.Locate(ctx, entry.Entry)
		}
		if err != nil {
			return nil, err
		}
	}
	return l.Followed(entryID), nil
}
