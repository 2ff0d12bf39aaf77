// Package delivery fits what the service found into what an assistant can be given.
package delivery

import (
	"fmt"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
)

// Budget is the most bytes that context, a list or a search may take. Past about 8 KiB, some clients put a result in a file.
const Budget = 7950

// MostEntries is more than could ever fit in the budget, even by title, so no more need be loaded.
const MostEntries = 110

// Context is what an assistant is told before it works: text, then titles, then counts.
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
	// Sent says how much of each text all that is.
	Sent []Sent `json:"-"`
}

// Sent is a candidate that a context has: by title if it has no passages.
type Sent struct {
	api.Candidate
	Passages []string
	// IsComplete is set if that leaves none of its text unsent.
	IsComplete bool
}

// Listed is an entry that is given by title alone.
type Listed struct {
	knowledge.Label
	Why string `json:"why"`
}

const (
	// A caller may name a hundred long paths, and their echo must leave room for the answer.
	pathsRoom  = 2000
	unreadRoom = 600
	// noteRoom is kept free for the note, and for what every result is wrapped in.
	noteRoom = 200
)

// Earlier is what a conversation has had already.
type Earlier interface {
	WasSent(passage string) bool
	// IsLeftOver reports whether a text has had its chance. Of such a one, only what plainly bears on the work is sent.
	IsLeftOver(api.Candidate) bool
	// ComesFirst reports whether a text goes ahead of all but the high-priority rules.
	ComesFirst(api.Candidate) bool
}

// Fit chooses what goes whole, in part and by title, of what Merge has listed. earlier may be nil.
func Fit(gathered api.Gathered, budget int, earlier Earlier) Context {
	context := Context{
		Paths: FirstThatFit(gathered.Paths, pathsRoom), Entries: []api.Candidate{}, Sections: []api.FileSection{}, More: []Listed{},
		Unread:  FirstThatFit(gathered.Unread, unreadRoom),
		Omitted: gathered.Counts, OpenRefreshes: gathered.OpenRefreshes, ReferencesChecked: gathered.ReferencesChecked,
	}
	passages := passagesOf(gathered.Entries)
	plan := newPlan(gathered.Entries, passages, budget-noteRoom-Size(context))
	rank(passages, gathered)
	if earlier != nil {
		passages = plan.after(earlier, passages)
	}
	plan.fill(passages)

	omittedHighRules := gathered.HighPriorityRules
	for _, item := range plan.chosen {
		context.add(item)
		context.Omitted.Add(item.Kind, -1)
		if item.Tier() == knowledge.HighRuleTier {
			omittedHighRules--
		}
	}
	context.Note = note(context, omittedHighRules)
	return context
}

func (c *Context) add(it *item) {
	switch shown := it.shown().(type) {
	case api.Candidate:
		c.Entries = append(c.Entries, shown)
	case api.FileSection:
		c.Sections = append(c.Sections, shown)
	case Listed:
		c.More = append(c.More, shown)
	}
	c.Sent = append(c.Sent, Sent{Candidate: it.Candidate, Passages: it.texts(), IsComplete: len(it.spans)+it.sentBefore == it.passages})
}

// DeliveredIDs lists what has some of its text in the context, with its copies.
func (c Context) DeliveredIDs() (ids []string) {
	for _, sent := range c.Sent {
		if len(sent.Passages) > 0 {
			ids = append(ids, sent.IDs()...)
		}
	}
	return ids
}

// IsEmpty reports whether nothing is delivered, whole or by title.
func (c Context) IsEmpty() bool { return len(c.Entries)+len(c.Sections)+len(c.More) == 0 }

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
	case context.Omitted.Total() > 0 || slices.ContainsFunc(context.Sections, func(s api.FileSection) bool { return s.Part }):
		return "Not everything fitted. Read a part or a title whole by its id, or find what is omitted with pathrule_search."
	}
	return ""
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
