package sections

import (
	"cmp"
	"context"
	"os"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/repo/evidence"
)

// knownFiles is the files that the workspace has tasks about or entries from, and where this checkout has them.
type knownFiles struct {
	api.SourceFiles
	// movedTo has the present name of each that has another.
	movedTo map[knowledge.Path]knowledge.Path
}

func (k *knownFiles) placeOf(file knowledge.Path) knowledge.Path {
	return cmp.Or(k.movedTo[file], file)
}

// GoesOnWithoutTeam reports whether a failure is that of a team which refuses the caller, or is out of reach with no copy.
// The files are the checkout's own, so they are then read without their tasks, and Unread says so.
func (l *Library) GoesOnWithoutTeam(err error) bool {
	if code := knowledge.CodeOf(err); code != knowledge.AuthRequired && code != knowledge.Offline {
		return false
	}
	l.noteUnread("The team's entries and tasks were left out. " + err.Error())
	return true
}

func (l *Library) knownFiles(ctx context.Context) (*knownFiles, error) {
	if l.known != nil {
		return l.known, nil
	}
	known := &knownFiles{}
	id, err := l.store.ID(ctx)
	if id != "" {
		known.SourceFiles, err = api.ListSourceFiles.Call(ctx, l.store, api.NoParams{})
	}
	if err != nil && !l.GoesOnWithoutTeam(err) {
		return nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(known.Files), func(file knowledge.Path) bool {
		info, err := os.Lstat(l.folder.Checkout.File(file))
		return err == nil && info.Mode().IsRegular()
	})
	if len(missing) > 0 {
		// If git cannot say where they went, they are taken to be gone.
		known.movedTo, _ = ask(ctx, l, func(view *evidence.View) map[knowledge.Path]knowledge.Path {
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

// pair gives the sections of some files their tasks and copies, which may name a file as it was called before.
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
	if len(names) == 0 {
		return nil
	}
	records, err := api.GetFileRecords.Call(ctx, l.store, api.FilesParams{Files: names})
	if err != nil {
		return err
	}
	l.Dismissed = append(l.Dismissed, records.Dismissed...)
	for _, file := range files {
		isElsewhere := func(name knowledge.Path) bool { return known.placeOf(name) != file.Path }
		entries := slices.DeleteFunc(slices.Clone(records.Entries), func(e knowledge.Entry) bool { return isElsewhere(e.Origin.File) })
		tasks := slices.DeleteFunc(slices.Clone(records.Tasks), func(t knowledge.Task) bool { return isElsewhere(t.Section.File) })
		l.pairCopies(ctx, file, entries)
		l.pairTasks(ctx, file, tasks)
	}
	return nil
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
			if at := counterparts(then, now)[flagged]; at >= 0 {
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

// SectionOf finds the section that a task is about in this checkout, or nil.
func (l *Library) SectionOf(ctx context.Context, task knowledge.Task) (*Section, error) {
	if !task.IsOnSection() {
		return nil, nil
	}
	known, err := l.knownFiles(ctx)
	if err != nil {
		return nil, err
	}
	file, err := l.File(ctx, known.placeOf(task.Section.File), task.Section.NodePath)
	if file == nil || task.Status.IsOpen() {
		return l.byID[task.ID], err
	}
	var found *Section
	pairAll(file, []knowledge.Entry{{Origin: originIn(file, task.Section.Origin)}}, func(s *Section, _ string) { found = s })
	return found, err
}
