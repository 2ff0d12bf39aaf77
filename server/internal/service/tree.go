package service

import (
	"cmp"
	"maps"
	"slices"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
)

// nodeSource lists the nodes in a range, from the store's counts or from the flags.
type nodeSource func(filter store.NodeFilter, after knowledge.Path, limit int) ([]knowledge.NodeCounts, error)

func (u *unit) listNodes(p api.ListNodesParams) (api.NodeList, error) {
	flags, err := u.tx.Flags(store.EntryFilter{Path: p.Path, Kind: p.Kind})
	if err != nil {
		return api.NodeList{}, err
	}
	flagged := countFlags(flags)
	source := nodeSource(u.tx.Nodes)
	if p.Flagged {
		source = flagged.nodes
	}
	depth := p.Path.Depth()
	filter := store.NodeFilter{Path: p.Path, MinDepth: depth, MaxDepth: depth + p.Depth, Kind: p.Kind}
	if p.Children {
		filter.MinDepth++
	}
	nodes, err := source(filter, knowledge.Path(p.Cursor), queryLimit(p.Limit))
	if err != nil {
		return api.NodeList{}, err
	}
	list := api.NodeList{Path: p.Path, Nodes: []api.Node{}}
	nodes, list.NextCursor = cutPage(p.Page, nodes, func(n knowledge.NodeCounts) string { return string(n.Path) })
	for _, node := range nodes {
		if p.Compact {
			if node, err = source.compact(node, p.Kind); err != nil {
				return api.NodeList{}, err
			}
		}
		list.Nodes = append(list.Nodes, api.Node{NodeCounts: node, Flagged: flagged[node.Path].Total})
	}
	return list, nil
}

// compact follows a chain of nodes that each have no entries and one child, and returns its end.
func (source nodeSource) compact(node knowledge.NodeCounts, kind knowledge.Kind) (knowledge.NodeCounts, error) {
	for node.Counts.Total() == 0 {
		below := node.Path.Depth() + 1
		children, err := source(store.NodeFilter{Path: node.Path, MinDepth: below, MaxDepth: below, Kind: kind}, "", 2)
		if err != nil || len(children) != 1 {
			return node, err
		}
		node = children[0]
	}
	return node, nil
}

// flagTree is the tree that the flagged entries alone would make.
type flagTree map[knowledge.Path]knowledge.NodeCounts

func countFlags(flags []store.Flag) flagTree {
	tree := flagTree{}
	for _, flag := range flags {
		for _, path := range flag.NodePath.Lineage() {
			node := tree[path]
			node.Path = path
			node.Total++
			if path == flag.NodePath {
				node.Counts.Add(flag.Kind, 1)
			}
			tree[path] = node
		}
	}
	return tree
}

func (tree flagTree) nodes(filter store.NodeFilter, after knowledge.Path, _ int) ([]knowledge.NodeCounts, error) {
	nodes := slices.DeleteFunc(slices.Collect(maps.Values(tree)), func(n knowledge.NodeCounts) bool {
		depth := n.Path.Depth()
		return n.Path <= after || depth < filter.MinDepth || depth > filter.MaxDepth || !filter.Path.Covers(n.Path)
	})
	slices.SortFunc(nodes, func(a, b knowledge.NodeCounts) int { return cmp.Compare(a.Path, b.Path) })
	return nodes, nil
}
