package drift

import (
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/repo/evidence"
)

// Move is the renaming of a file or folder, as an editor told of it.
type Move struct {
	From knowledge.Path `json:"from"`
	To   knowledge.Path `json:"to"`
}

// Moves is some of those, oldest first.
type Moves struct {
	List []Move
}

// mover says where some moves take each path of a checkout.
type mover struct {
	Moves
	view *evidence.View
	// parents has, for each name on the way to something that moves, the folders that hold it.
	parents map[string][]knowledge.Path
}

func newMover(view *evidence.View, moves Moves) mover {
	m := mover{Moves: moves, view: view, parents: map[string][]knowledge.Path{}}
	for _, move := range moves.List {
		for _, path := range move.From.Lineage() {
			if !slices.Contains(m.parents[path.Base()], path.Dir()) {
				m.parents[path.Base()] = append(m.parents[path.Base()], path.Dir())
			}
		}
	}
	return m
}

// Destination returns where a path has gone. It reports false for one that stays, or that is nowhere.
func (moves Moves) Destination(view *evidence.View, path knowledge.Path) (knowledge.Path, bool) {
	// A name can be used again, so the latest move that leads somewhere is the one that counts.
	for i, move := range slices.Backward(moves.List) {
		switch {
		case !move.From.Covers(path):
		case view.Exists(path):
			return "", false
		default:
			if end := after(moves.List[i:], path); view.Exists(end) {
				return end, true
			}
		}
	}
	return "", false
}

func after(moves []Move, path knowledge.Path) knowledge.Path {
	for _, move := range moves {
		if move.From.Covers(path) {
			path = move.To.Join(path.Below(move.From))
		}
	}
	return path
}

// destination also takes a glob, which moves with the folder that it starts in.
func (m mover) destination(path knowledge.Path) (knowledge.Path, bool) {
	if moved, ok := m.Destination(m.view, path); ok {
		return moved, true
	}
	folder := knowledge.Path(fixedFolder(string(path)))
	if folder == path {
		return "", false
	}
	moved, ok := m.Destination(m.view, folder)
	return moved.Join(path.Below(folder)), ok
}

// place is where a path is after the moves, whether or not they touch it.
func (m mover) place(path knowledge.Path) knowledge.Path {
	if moved, ok := m.destination(path); ok {
		return moved
	}
	return path
}

// onlyEndingIn finds the path that some words such as billing/invoice.ts give by its end, if it moves and has no namesake.
func (m mover) onlyEndingIn(words string) (reading, bool) {
	first, _, _ := strings.Cut(words, "/")
	for _, base := range m.parents[first] {
		path := base.Join(words)
		moved, ok := m.destination(path)
		isNamesake := func(file knowledge.Path) bool {
			hasName := strings.HasSuffix(string(file), "/"+words) || file.Contains("/"+words+"/")
			return hasName && !path.Covers(file)
		}
		// Words that are the end of the new path too are as true as they were.
		if ok && !strings.HasSuffix(string(moved), "/"+words) && !m.view.HasFile(isNamesake) {
			return reading{base, path}, true
		}
	}
	return reading{}, false
}
