package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

const maxTreeDepth = 32

// ListNodesParams asks for a path's node and those up to Depth levels below it.
type ListNodesParams struct {
	Path  string `json:"path,omitzero"`
	Depth int    `json:"depth"`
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
		return badCursor(p.Cursor)
	}
	p.Path = cmp.Or(p.Path, knowledge.Root)
	return cmp.Or(cleanScope(&p.Path), knowledge.CheckEnum("kind", p.Kind), p.check())
}

// Node is a place in the tree of entries.
type Node struct {
	store.Node
	// Flagged counts the entries at or below the path that have an open task.
	Flagged int `json:"flagged"`
}

// NodeList is a page of nodes, by path.
type NodeList struct {
	Path       string `json:"path"`
	Nodes      []Node `json:"nodes"`
	NextCursor string `json:"next_cursor,omitzero"`
}

// nodeSource lists the nodes in a range, from the store's counts or from the flags.
type nodeSource func(filter store.NodeFilter, after string, limit int) ([]store.Node, error)

func (u *unit) listNodes(p ListNodesParams) (NodeList, error) {
	flags, err := u.tx.Flags(store.EntryFilter{Path: p.Path, Kind: p.Kind})
	if err != nil {
		return NodeList{}, err
	}
	flagged := countFlags(flags)
	source := nodeSource(u.tx.Nodes)
	if p.Flagged {
		source = flagged.nodes
	}
	depth := knowledge.Depth(p.Path)
	filter := store.NodeFilter{Path: p.Path, MinDepth: depth, MaxDepth: depth + p.Depth, Kind: p.Kind}
	if p.Children {
		filter.MinDepth++
	}
	nodes, err := source(filter, p.Cursor, p.probe())
	if err != nil {
		return NodeList{}, err
	}
	list := NodeList{Path: p.Path, Nodes: []Node{}}
	nodes, list.NextCursor = cutPage(p.Page, nodes, func(n store.Node) string { return n.Path })
	for _, node := range nodes {
		if p.Compact {
			if node, err = source.compact(node, p.Kind); err != nil {
				return NodeList{}, err
			}
		}
		list.Nodes = append(list.Nodes, Node{Node: node, Flagged: flagged[node.Path].Total})
	}
	return list, nil
}

func (source nodeSource) compact(node store.Node, kind knowledge.Kind) (store.Node, error) {
	for node.Counts.Total() == 0 {
		below := knowledge.Depth(node.Path) + 1
		children, err := source(store.NodeFilter{Path: node.Path, MinDepth: below, MaxDepth: below, Kind: kind}, "", 2)
		if err != nil || len(children) != 1 {
			return node, err
		}
		node = children[0]
	}
	return node, nil
}

// flagTree is the tree that the flagged entries alone would make.
type flagTree map[string]store.Node

func countFlags(flags []store.Flag) flagTree {
	tree := flagTree{}
	for _, flag := range flags {
		for _, path := range knowledge.Lineage(flag.NodePath) {
			node := tree[path]
			node.Path, node.Total = path, node.Total+1
			if path == flag.NodePath {
				node.Counts.Add(flag.Kind, 1)
			}
			tree[path] = node
		}
	}
	return tree
}

func (tree flagTree) nodes(filter store.NodeFilter, after string, _ int) ([]store.Node, error) {
	nodes := slices.DeleteFunc(slices.Collect(maps.Values(tree)), func(n store.Node) bool {
		depth := knowledge.Depth(n.Path)
		return n.Path <= after || depth < filter.MinDepth || depth > filter.MaxDepth || !knowledge.Covers(filter.Path, n.Path)
	})
	slices.SortFunc(nodes, func(a, b store.Node) int { return cmp.Compare(a.Path, b.Path) })
	return nodes, nil
}
