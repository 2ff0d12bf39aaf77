package sections

import (
	"context"
	"os"
	"slices"

	"freshet/server/internal/files/instructions"
	"freshet/server/internal/knowledge"
)

// MoveOut plans to take some sections out of their files, and returns the edit of each. They must be saved as they were read.
func (c *Change) MoveOut(leaving []*Section) ([]*Edit, error) {
	origins := make([]knowledge.Origin, len(leaving))
	for i, section := range leaving {
		origins[i] = section.Origin
	}
	edits, err := c.Delete(origins...)
	if err != nil {
		return nil, err
	}
	byID := map[string]*Edit{}
	for _, edit := range edits {
		byID[edit.SectionID()] = edit
	}
	for i, section := range leaving {
		if edits[i] = byID[section.ID()]; edits[i].Before.Origin.Hash != section.Origin.Hash {
			return nil, knowledge.Errorf(knowledge.Conflict,
				"%s has unsaved changes in the editor, so nothing was moved. Save it, and try again.", section.File.Path.Rel())
		}
	}
	for i, section := range leaving {
		// An empty CLAUDE.md would still keep Claude Code from reading AGENTS.md.
		if d := c.drafts[section.File.Path]; d.exists && d.text == "" && !c.library.isPointedAt(section.File) {
			if info, err := os.Stat(d.file.Location); err == nil {
				d.goesIfEmpty, edits[i].EmptiedMode = true, info.Mode().Perm()
			}
		}
	}
	return edits, nil
}

// isPointedAt reports whether an import or a link leads to a file.
func (l *Library) isPointedAt(file *File) bool {
	for _, other := range l.files {
		if slices.Contains(other.Imports, file.Path) {
			return true
		}
	}
	return slices.ContainsFunc(file.Names, func(name instructions.Source) bool { return name.Path != file.Path })
}

// TakeBack undoes a change that has just been written.
func (c *Change) TakeBack(ctx context.Context) error {
	undo := c.library.NewChange()
	for _, edit := range slices.Backward(c.Edits) {
		if _, err := undo.Undo(*edit); err != nil {
			return err
		}
	}
	return undo.Write(ctx)
}

// Current returns a section that has just been written, as its file has it, or as far as it is known if that is an unsaved tab.
func (l *Library) Current(ctx context.Context, ref knowledge.SectionRef) knowledge.Entry {
	edits, _ := l.editsOf(ref.SectionID()) // the section stands without the number of its version
	if last := len(edits) - 1; last >= 0 && edits[last].After != nil {
		return l.written(ctx, edits[last])
	}
	return l.written(ctx, Edit{After: &knowledge.Section{Fields: ref.Entry().Fields, Origin: ref.Origin}})
}

// Move is the edit with which one of some texts left its owner.
type Move struct {
	Edit
	Index int
}

// MovesOf returns, oldest first, the moves that the restoring of some texts has half taken back.
func (l *Library) MovesOf(restored []knowledge.Entry) (moves []Move) {
	edits, _ := l.Edits() // then no move is known
	undoneLast := map[string]int{}
	for _, edit := range edits {
		undoneLast[edit.SectionID()] = edit.Undoes
	}
	indexOf, byUndone := map[string]int{}, map[int]int{}
	for i, text := range restored {
		indexOf[text.ID], byUndone[undoneLast[text.ID]] = i, i
	}
	for _, edit := range edits {
		if edit.Moved == nil {
			continue
		}
		if i, isUndone := byUndone[edit.Number]; isUndone && edit.After == nil {
			moves = append(moves, Move{edit, i})
		}
		// The move archived the entry with one version, and the restore is the next.
		if i, isBack := indexOf[edit.Moved.ID]; isBack && edit.After != nil && restored[i].Version == edit.Moved.Version+2 {
			moves = append(moves, Move{edit, i})
		}
	}
	return moves
}

// AddedBy returns the section that an edit added, or nil if that has gone. A namesake may have taken its id, or given it another.
func (l *Library) AddedBy(ctx context.Context, addition Edit) (*Section, error) {
	origin := addition.After.Origin
	file, err := l.File(ctx, origin.File, addition.After.NodePath)
	if file == nil {
		return nil, err
	}
	for _, s := range slices.Backward(file.Sections) {
		if s.Origin.Hash == origin.Hash && slices.Equal(s.Origin.Heading, origin.Heading) {
			return s, err
		}
	}
	return l.Paired(addition.SectionID()), err
}
