// Package delivery fits what the service found into what an assistant can be given.
package delivery

import (
	"fmt"
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

// Budget is the most bytes that context, a list or a search may take. Past about 8 KiB, some clients put a result in a file.
const Budget = 7900

// MostEntries is more than could ever fit in the budget, even by title, so no more need be loaded.
const MostEntries = 110

// Context is what an assistant is told before it works: bodies, then titles, then counts.
type Context struct {
	Paths    []knowledge.Path  `json:"paths"`
	Entries  []api.Candidate   `json:"entries"`
	Sections []api.FileSection `json:"sections"`
	More     []Listed          `json:"more"`
	// Omitted counts what did not fit even by title.
	Omitted           knowledge.Counts `json:"omitted"`
	OpenRefreshes     int              `json:"open_refreshes"`
	ReferencesChecked bool             `json:"references_checked"`
	// Unread says which instruction files gave no sections, and why.
	Unread []string `json:"unread,omitzero"`
	Note   string   `json:"note,omitzero"`
}

// Listed is an entry that is given by title alone.
type Listed struct {
	knowledge.Label
	Why string `json:"why"`
}

const (
	// noteRoom is kept free for the note and the counts.
	noteRoom = 420
	// While other entries wait, bodies leave this much room for their titles.
	titleRoom = 1100
	// A caller may name a hundred long paths, and their echo must leave room for the answer.
	pathsRoom  = 2000
	unreadRoom = 600
)

// Fit chooses which of what Merge has listed go whole, and which by title. High-priority rules
// are given their titles before anything has a body, so that none is crowded out.
func Fit(gathered api.Gathered, budget int) Context {
	context := Context{
		Paths: FirstThatFit(gathered.Paths, pathsRoom), Entries: []api.Candidate{}, Sections: []api.FileSection{}, More: []Listed{},
		Unread:  FirstThatFit(gathered.Unread, unreadRoom),
		Omitted: gathered.Counts, OpenRefreshes: gathered.OpenRefreshes, ReferencesChecked: gathered.ReferencesChecked,
	}
	plan := newPlan(gathered.Entries, budget-noteRoom-Size(context))
	for i, candidate := range gathered.Entries {
		if candidate.Tier() == knowledge.HighRuleTier {
			plan.upgrade(i, byTitle, 0)
		}
	}
	for i, candidate := range gathered.Entries {
		if candidate.Activation == knowledge.Auto && plan.upgrade(i, whole, plan.roomForTitlesAfter(i)) {
			continue
		}
		plan.upgrade(i, byTitle, 0)
	}
	omittedHighRules := gathered.HighPriorityRules
	for i, candidate := range gathered.Entries {
		switch plan.forms[i] {
		case leftOut:
			continue
		case whole:
			context.addWhole(candidate)
		case byTitle:
			context.More = append(context.More, listed(candidate))
		}
		context.Omitted.Add(candidate.Kind, -1)
		if candidate.Tier() == knowledge.HighRuleTier {
			omittedHighRules--
		}
	}
	context.Note = note(context, omittedHighRules)
	return context
}

func (c *Context) addWhole(candidate api.Candidate) {
	if candidate.IsSection() {
		c.Sections = append(c.Sections, api.LeanSection(candidate.Entry))
	} else {
		c.Entries = append(c.Entries, candidate)
	}
}

// IsEmpty reports whether nothing is delivered, whole or by title.
func (c Context) IsEmpty() bool { return len(c.Entries)+len(c.Sections)+len(c.More) == 0 }

// HasWhole reports whether an entry or section is delivered with its text.
func (c Context) HasWhole(id string) bool {
	return slices.ContainsFunc(c.Entries, func(sent api.Candidate) bool { return sent.ID == id }) ||
		slices.ContainsFunc(c.Sections, func(sent api.FileSection) bool { return sent.ID == id })
}

func wholeSize(candidate api.Candidate) int {
	if candidate.IsSection() {
		return Size(api.LeanSection(candidate.Entry))
	}
	return Size(candidate)
}

func listed(candidate api.Candidate) Listed {
	return Listed{Label: candidate.Label(), Why: candidate.Why}
}

func note(context Context, omittedHighRules int) string {
	switch {
	case omittedHighRules > 0:
		return fmt.Sprintf("%d more high-priority rules apply here and did not fit. "+
			"Find them with pathrule_get_tree, and read those under more with pathrule_read_rule.", omittedHighRules)
	case slices.ContainsFunc(context.More, func(l Listed) bool { return l.Priority == knowledge.High }):
		return "A high-priority rule is under more, by title only. Read it with pathrule_read_rule before you act."
	case context.Omitted.Total() > 0:
		return "Not everything fitted. Read an entry under more by its id, or find the omitted ones with pathrule_search."
	}
	return ""
}

// form is how much of an entry is delivered.
type form int

const (
	leftOut form = iota
	byTitle
	whole
)

// plan spends a number of bytes on candidates.
type plan struct {
	candidates []api.Candidate
	forms      []form
	// spent is the bytes that each candidate takes in its present form.
	spent, titleSizes []int
	room              int
}

func newPlan(candidates []api.Candidate, room int) *plan {
	p := &plan{candidates: candidates, forms: make([]form, len(candidates)), spent: make([]int, len(candidates)), room: room}
	for _, candidate := range candidates {
		p.titleSizes = append(p.titleSizes, Size(listed(candidate)))
	}
	return p
}

// upgrade gives a candidate a fuller form if that leaves at least reserve bytes.
func (p *plan) upgrade(i int, to form, reserve int) bool {
	available := p.room + p.spent[i] - reserve
	size := p.titleSizes[i]
	if to == whole {
		// Most bodies that cannot fit are known by their length, without encoding them.
		size = len(p.candidates[i].Content)
		if size <= available {
			size = wholeSize(p.candidates[i])
		}
	}
	if size > available {
		return false
	}
	p.room -= size - p.spent[i]
	p.forms[i], p.spent[i] = to, size
	return true
}

func (p *plan) roomForTitlesAfter(i int) int {
	if p.candidates[i].Tier() == knowledge.HighRuleTier {
		return 0
	}
	room := 0
	for j := i + 1; j < len(p.candidates) && room < titleRoom; j++ {
		room += p.titleSizes[j] - p.spent[j]
	}
	return min(room, titleRoom)
}

// Size is the bytes that a value takes as an item of a JSON list.
func Size(value any) int { return len(wire.Marshal(value)) + 1 }

// FirstThatFit returns as many items as fit in room, and always the first.
func FirstThatFit[T any](items []T, room int) []T {
	for i, item := range items {
		room -= Size(item)
		if room < 0 {
			return items[:max(i, 1)]
		}
	}
	return items
}
