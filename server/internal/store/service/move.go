package service

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// move is an entry, and its fields at the place that it is going to.
type move struct {
	entry knowledge.Entry
	after knowledge.Fields
}

func (u *unit) moveEntries(p api.MoveParams) (api.Spans, error) {
	moved := api.Spans{Spans: []api.Span{}}
	moves, err := u.planMoves(p)
	if err != nil {
		return moved, err
	}
	if err := u.checkArrivals(moves); err != nil {
		return moved, err
	}
	for _, m := range moves {
		patch := knowledge.Patch{NodePath: &m.after.NodePath, Globs: &m.after.Globs}
		result, err := u.updateEntry(api.UpdateParams{ID: m.entry.ID, Patch: patch, AllowDuplicate: true})
		if err != nil {
			return moved, err
		}
		if result.Changed {
			moved.Spans = append(moved.Spans, api.Span{ID: m.entry.ID, Before: m.entry.Version, After: result.Version})
		}
	}
	return moved, nil
}

// planMoves lists each entry once. One that is both in a branch and named goes with its branch.
func (u *unit) planMoves(p api.MoveParams) (moves []move, err error) {
	isPlanned := map[string]bool{}
	for i, branch := range p.Branches {
		// An earlier branch has taken all of its entries, so they need not be read again.
		if slices.ContainsFunc(p.Branches[:i], func(earlier api.Branch) bool { return earlier.From.Covers(branch.From) }) {
			continue
		}
		below, err := u.tx.Entries(store.EntryFilter{Path: branch.From, Kind: p.Kind, Flagged: p.Flagged}, "", 0)
		if err != nil {
			return nil, err
		}
		for _, entry := range below {
			if !isPlanned[entry.ID] {
				isPlanned[entry.ID] = true
				moves = append(moves, move{entry, entry.WithBranchMoved(branch.From, branch.To)})
			}
		}
	}
	for _, id := range distinctIDs(p.IDs) {
		entry, err := u.entry(id, "")
		if err != nil {
			return nil, err
		}
		if isPlanned[entry.ID] {
			continue
		}
		isPlanned[entry.ID] = true
		after, err := entry.MovedTo(p.To)
		if err != nil {
			return nil, err
		}
		moves = append(moves, move{entry, after})
	}
	return moves, nil
}

// checkArrivals refuses a move that brings two entries with one title together.
// An import may have left such entries at one path already, and those may move as they are.
func (u *unit) checkArrivals(moves []move) error {
	type name struct {
		kind  knowledge.Kind
		place knowledge.Path
		title string
	}
	isMoving := map[string]bool{}
	for _, m := range moves {
		isMoving[m.entry.ID] = true
	}
	cameFrom := map[name]knowledge.Path{}
	for _, m := range moves {
		there, err := u.tx.EntriesTitled(m.after)
		if err != nil {
			return err
		}
		arrival := name{m.after.Kind, m.after.NodePath, knowledge.TitleKey(m.after.Title)}
		source, hasArrived := cameFrom[arrival]
		cameFrom[arrival] = m.entry.NodePath
		meetsResident := m.after.NodePath != m.entry.NodePath && slices.ContainsFunc(there, func(id string) bool { return !isMoving[id] })
		if meetsResident || (hasArrived && source != m.entry.NodePath) {
			return knowledge.Errorf(knowledge.Duplicate,
				"%s would have more than one %s titled %s, so nothing was moved. Rename or delete one of them first.",
				m.after.NodePath, m.after.Kind, knowledge.Quote(m.after.Title))
		}
	}
	return nil
}
