package api

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
)

// GetEntryParams names one entry. Kind, when given, must be its kind.
type GetEntryParams struct {
	ID   string         `json:"id"`
	Kind knowledge.Kind `json:"kind,omitzero"`
}

// EntryResult is one entry.
type EntryResult struct {
	knowledge.Entry
	References
}

// AddWarnings implements Delivery.
func (r *EntryResult) AddWarnings(judge Judge) { judge.warn(&r.Entry) }

// ListEntriesParams chooses the entries at or below Path, or with Exact only those at it.
type ListEntriesParams struct {
	Path     knowledge.Path `json:"path,omitzero"`
	Exact    bool           `json:"exact,omitzero"`
	Kind     knowledge.Kind `json:"kind,omitzero"`
	Archived bool           `json:"archived,omitzero"`
	Flagged  bool           `json:"flagged,omitzero"`
	Page
}

func (p *ListEntriesParams) clean() error {
	return cmp.Or(cleanScope(&p.Path), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// EntryList is a page of entries. In a checkout, the sections follow them.
type EntryList struct {
	Entries    []knowledge.Entry `json:"entries"`
	Sections   []FileSection     `json:"sections,omitzero"`
	NextCursor string            `json:"next_cursor,omitzero"`
	// VisibleTo is set after a write.
	VisibleTo knowledge.Audience `json:"visible_to,omitzero"`
	// Notes says what a write left undone.
	Notes []string `json:"notes,omitzero"`
	References
}

// AddWarnings implements Delivery.
func (l *EntryList) AddWarnings(judge Judge) {
	for i := range l.Entries {
		judge.warn(&l.Entries[i])
	}
	judge.warnSections(l.Sections)
}

const maxQueryBytes = 64 << 10

// SearchParams finds the live entries that have every word of Query.
type SearchParams struct {
	Query string         `json:"query"`
	Kind  knowledge.Kind `json:"kind,omitzero"`
	Path  knowledge.Path `json:"path,omitzero"`
	// Partial lets the last word be unfinished, for search as you type.
	Partial bool `json:"partial,omitzero"`
	Page
}

func (p *SearchParams) clean() error {
	if len(p.Query) > maxQueryBytes {
		return knowledge.Errorf(knowledge.TooLarge, "The query is over the limit of 64 KiB. Search for a few words.")
	}
	return cmp.Or(cleanScope(&p.Path), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// Match is an entry that a search found.
type Match struct {
	knowledge.Entry
	Snippet string `json:"snippet"`
}

// SearchResult is a page of matches, best first. Its cursor is a SearchCursor.
type SearchResult struct {
	Entries  []Match       `json:"entries"`
	Sections []FileSection `json:"sections,omitzero"`
	// Near has the best entries and sections with some of the words, if nothing has them all.
	Near       []Match        `json:"near,omitzero"`
	Path       knowledge.Path `json:"path,omitzero"`
	NextCursor string         `json:"next_cursor,omitzero"`
	References
}

// MostNear is how many a search gives under Near.
const MostNear = 5

// AddWarnings implements Delivery.
func (r *SearchResult) AddWarnings(judge Judge) {
	for i := range r.Entries {
		judge.warn(&r.Entries[i].Entry)
	}
	for i := range r.Near {
		judge.warn(&r.Near[i].Entry)
	}
	judge.warnSections(r.Sections)
}

const maxTreeDepth = 32

// ListNodesParams asks for a path's node and those up to Depth levels below it.
type ListNodesParams struct {
	Path  knowledge.Path `json:"path,omitzero"`
	Depth int            `json:"depth"`
	// Children leaves out the node at Path itself.
	Children bool `json:"children,omitzero"`
	// Compact replaces a node that has no entries and one child by that child.
	Compact bool           `json:"compact,omitzero"`
	Kind    knowledge.Kind `json:"kind,omitzero"`
	Flagged bool           `json:"flagged,omitzero"`
	Page
}

func (p *ListNodesParams) clean() error {
	if p.Depth < 0 || p.Depth > maxTreeDepth {
		return knowledge.Errorf(knowledge.InvalidArgs, "The depth must be from 0 to %d.", maxTreeDepth)
	}
	if p.Cursor != "" && !strings.HasPrefix(p.Cursor, "/") {
		return BadCursor(p.Cursor)
	}
	p.Path = cmp.Or(p.Path, knowledge.Root)
	return cmp.Or(cleanScope(&p.Path), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// Node is a place in the tree of entries.
type Node struct {
	knowledge.NodeCounts
	// Flagged counts the entries at or below the path that have an open task.
	Flagged int `json:"flagged"`
}

// NodeList is a page of nodes, by path.
type NodeList struct {
	Path       knowledge.Path `json:"path"`
	Nodes      []Node         `json:"nodes"`
	NextCursor string         `json:"next_cursor,omitzero"`
}
