package sections

import (
	"context"
	"slices"
	"strings"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
)

// target is a section that an id names. A deleted section's id passes to its next namesake, so both may be set.
type target struct {
	live *Section
	// deletion is the latest edit that took a section with the id out, if that has not been undone.
	deletion *Edit
}

func (t target) checkLive() error {
	if t.live == nil {
		return knowledge.Errorf(knowledge.Conflict,
			"Section %s was deleted and is in the archive. Restore it first.", t.deletion.SectionID())
	}
	return nil
}

func (t target) section() knowledge.Section {
	if t.live == nil {
		return t.deletion.Section()
	}
	return t.live.Section
}

func plainID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// find returns the one section, in its file or in the archive, whose id starts so.
func (l *Library) find(ctx context.Context, id string) (found target, err error) {
	id = plainID(id)
	live, err := l.startingWith(ctx, id)
	if err != nil {
		return found, err
	}
	deletions, err := l.Deleted(ctx)
	if err != nil {
		return found, err
	}
	var ids []string
	for _, section := range live {
		found.live = section
		ids = append(ids, section.ID())
	}
	for i, deletion := range slices.Backward(deletions) {
		if strings.HasPrefix(deletion.SectionID(), id) {
			found.deletion = &deletions[i]
			ids = append(ids, deletion.SectionID())
		}
	}
	switch ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) {
	case 0:
		return found, knowledge.Errorf(knowledge.NotFound,
			"No section of this checkout has the id %s. "+
				"Its heading may have changed, or it is on another branch. Search or list to find it.",
			knowledge.Quote(id))
	case 1:
		return found, nil
	}
	return found, knowledge.Errorf(knowledge.InvalidArgs,
		"More than one section starts with %s: %s. Give more of the id.", knowledge.Quote(id), strings.Join(ids[:min(5, len(ids))], ", "))
}

// startingWith looks in the instruction files and the other documents.
func (l *Library) startingWith(ctx context.Context, start string) ([]*Section, error) {
	if section := l.byID[start]; section != nil {
		return []*Section{section}, nil
	}
	files, err := l.All(ctx)
	if err != nil {
		return nil, err
	}
	others, err := l.otherDocuments(ctx)
	return slices.DeleteFunc(Of(slices.Concat(files, others)), func(s *Section) bool { return !strings.HasPrefix(s.ID(), start) }), err
}

// otherDocuments returns the files that no assistant is given, but that have had a task or an edit. Call it after All.
func (l *Library) otherDocuments(ctx context.Context) (files []*File, err error) {
	tried := map[knowledge.Path]bool{}
	add := func(path knowledge.Path) {
		if tried[path] {
			return
		}
		tried[path] = true
		if file, _ := l.File(ctx, path, path); file != nil && file.IsUnread { // it is read even if its tasks cannot be
			files = append(files, file)
		}
	}
	known, err := l.knownFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range known.Files {
		add(known.placeOf(path))
	}
	edits, err := l.Edits()
	for _, edit := range edits {
		add(edit.Section().Origin.File)
	}
	return files, err
}

// Live returns the section with an id, or with the start of one, and refuses one that was deleted.
func (l *Library) Live(ctx context.Context, id string) (*Section, error) {
	found, err := l.find(ctx, id)
	if err != nil {
		return nil, err
	}
	return found.live, found.checkLive()
}

// Named returns the instruction file that somebody has named, or says why it has no sections.
func (l *Library) Named(ctx context.Context, path knowledge.Path) (*File, error) {
	if _, err := l.All(ctx); err != nil {
		return nil, err
	}
	file, err := l.File(ctx, path, path)
	if err != nil || (file != nil && !file.IsUnread) {
		return file, err
	}
	if at := slices.IndexFunc(l.Unread, func(problem string) bool { return strings.HasPrefix(problem, path.Rel()+": ") }); at >= 0 {
		return nil, knowledge.Errorf(knowledge.InvalidArgs, "%s", l.Unread[at])
	}
	if file == nil {
		return nil, knowledge.Errorf(knowledge.NotFound,
			"This checkout has no file %s. Give its path from the repository's root.", path.Rel())
	}
	return nil, knowledge.Errorf(knowledge.NotFound,
		"%s is not an instruction file, and none imports it, so no assistant is given it. Edit it directly.", path.Rel())
}

// Document is Named, and also takes a Markdown file that no assistant is given, such as a linked document.
// Its sections can have tasks and versions like any others.
func (l *Library) Document(ctx context.Context, path knowledge.Path) (*File, error) {
	file, err := l.Named(ctx, path)
	if err == nil || l.files[path] == nil || !l.files[path].IsUnread || !instructions.IsDocument(path) {
		return file, err
	}
	if config, configErr := l.folder.Checkout.Config(); configErr != nil || config.Excludes(path) {
		return nil, err
	}
	return l.files[path], nil
}

// Addressable is Named, and also takes a document that has had a task or an edit, since its sections can be found by id.
func (l *Library) Addressable(ctx context.Context, path knowledge.Path) (*File, error) {
	file, err := l.Named(ctx, path)
	if err == nil {
		return file, nil
	}
	if documents, _ := l.otherDocuments(ctx); slices.Contains(documents, l.files[path]) { // if they cannot be listed, none is known
		return l.files[path], nil
	}
	return nil, err
}
