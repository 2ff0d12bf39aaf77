package service

import (
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/store"
)

// nodeSource lists the nodes in a range, from the store's counts or from the flags.
type nodeSource func(filter store.NodeFilter, after knowledge.Path, limit int) ([]knowledge.NodeCounts, error)

func (u *unit) listNodes(p api.ListNodesParams) (api.NodeList, error) {
	flags, err := u.tx.Flags(store.EntryFilter{Path: p.Path, Kind: p.Kind})
	if err != nil {
		return api.NodeList{}, err
	}
	flagged := knowledge.Tree{}
	for _, flag := range flags {
		flagged.Add(flag.NodePath, flag.Kind)
	}
	source := nodeSource(u.tx.Nodes)
	if p.Flagged {
		source = func(filter store.NodeFilter, after knowledge.Path, _ int) ([]knowledge.NodeCounts, error) {
			return flagged.Nodes(filter.Path, filter.MinDepth, filter.MaxDepth, after), nil
		}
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
	nodes, list.NextCursor = api.CutPage(p.Page, nodes, func(n knowledge.NodeCounts) string { return string(n.Path) })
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
