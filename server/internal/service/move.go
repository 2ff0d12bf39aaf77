package service

import (
	"cmp"
	"path"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// Branch moves all the entries at or below From, so that they keep their places relative to To.
type Branch struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// MoveParams moves the entries IDs to the path To, and whole Branches of the tree. All move, or none.
type MoveParams struct {
	IDs      []string `json:"ids,omitzero"`
	To       string   `json:"to,omitzero"`
	Branches []Branch `json:"branches,omitzero"`
}

func (p *MoveParams) clean() error {
	if len(p.IDs)+len(p.Branches) == 0 || (len(p.IDs) > 0 && p.To == "") {
		return knowledge.Errorf(knowledge.InvalidArgs, "Give the ids of some entries and the path to move them to, or a branch to move.")
	}
	for i := range p.Branches {
		branch := &p.Branches[i]
		if branch.From == "" || branch.To == "" {
			return knowledge.Errorf(knowledge.InvalidArgs, "A branch needs the path that it is at, and the path to move it to.")
		}
		if err := cmp.Or(cleanScope(&branch.From), cleanScope(&branch.To)); err != nil {
			return err
		}
	}
	return cleanScope(&p.To)
}

// Span is a run of an entry's versions: those after Before, up to After. Before is 0 if the run made the entry.
type Span struct {
	ID     string `json:"id"`
	Before int    `json:"before"`
	After  int    `json:"after"`
}

// Spans is what some change did, in the form that undoChanges takes.
type Spans struct {
	Spans []Span `json:"spans"`
}

func (u *unit) moveEntries(p MoveParams) (Spans, error) {
	moved := Spans{Spans: []Span{}}
	var entries []knowledge.Entry
	targets := map[string]string{}
	plan := func(entry knowledge.Entry, target string) {
		if targets[entry.ID] == "" {
			entries, targets[entry.ID] = append(entries, entry), target
		}
	}
	for _, branch := range p.Branches {
		below, err := u.tx.Entries(store.EntryFilter{Path: branch.From}, "", 0)
		if err != nil {
			return moved, err
		}
		for _, entry := range below {
			plan(entry, path.Join(branch.To, strings.TrimPrefix(entry.NodePath, branch.From)))
		}
	}
	for _, id := range p.IDs {
		entry, err := u.entry(id, "")
		if err != nil {
			return moved, err
		}
		plan(entry, p.To)
	}
	for _, entry := range entries {
		// Namesakes that were together already, as imports make them, may travel together.
		travelsWithItsPlace := targets[entry.ID] != p.To
		result, err := u.updateEntry(UpdateParams{ID: entry.ID, Patch: knowledge.Patch{NodePath: new(targets[entry.ID])}, AllowDuplicate: travelsWithItsPlace})
		if err != nil {
			return moved, err
		}
		if result.Changed {
			moved.Spans = append(moved.Spans, Span{ID: entry.ID, Before: entry.Version, After: result.Version})
		}
	}
	return moved, nil
}
