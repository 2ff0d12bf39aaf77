package app

import (
	"context"
	"maps"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// listNodes counts the sections with the entries.
func (s *Session) listNodes(ctx context.Context, p api.ListNodesParams) (api.NodeList, error) {
	entries, err := s.allSections(ctx, false)
	if err != nil {
		return api.NodeList{}, err
	}
	if len(entries) == 0 {
		return api.ListNodes.Call(ctx, s.Workspace, p)
	}
	tree := sectionTree{counted: knowledge.Tree{}, flagged: knowledge.Tree{}}
	for _, entry := range entries {
		if passes(entry, p.Kind, p.Flagged) {
			tree.counted.Add(entry.NodePath, entry.Kind)
		}
		if passes(entry, p.Kind, true) {
			tree.flagged.Add(entry.NodePath, entry.Kind)
		}
	}
	list, err := s.mergeNodes(ctx, tree, p)
	for i := 0; p.Compact && err == nil && i < len(list.Nodes); i++ {
		list.Nodes[i], err = s.compact(ctx, tree, p, list.Nodes[i])
	}
	return list, err
}

type sectionTree struct{ counted, flagged knowledge.Tree }

func (s *Session) mergeNodes(ctx context.Context, tree sectionTree, p api.ListNodesParams) (api.NodeList, error) {
	p.Compact = false
	list, err := api.ListNodes.Call(ctx, s.Workspace, p)
	if err != nil {
		return list, err
	}
	nodes := map[knowledge.Path]api.Node{}
	for _, node := range list.Nodes {
		nodes[node.Path] = node
	}
	minDepth := p.Path.Depth()
	if p.Children {
		minDepth++
	}
	for _, counted := range tree.counted.Nodes(p.Path, minDepth, p.Path.Depth()+p.Depth, knowledge.Path(p.Cursor)) {
		node := nodes[counted.Path]
		node.Path = counted.Path
		node.Total += counted.Total
		node.Counts.Rules += counted.Counts.Rules
		node.Counts.Memories += counted.Counts.Memories
		node.Counts.Skills += counted.Counts.Skills
		node.Flagged += tree.flagged[node.Path].Total
		nodes[node.Path] = node
	}
	list.Nodes = []api.Node{}
	for _, path := range slices.Sorted(maps.Keys(nodes)) {
		// Past the limit, a node may lack the counts of the store's next page.
		if p.Limit > 0 && len(list.Nodes) == p.Limit {
			list.NextCursor = string(list.Nodes[p.Limit-1].Path)
			break
		}
		list.Nodes = append(list.Nodes, nodes[path])
	}
	return list, nil
}

// compact follows a chain of nodes that each have nothing of their own and one child, and returns its end.
func (s *Session) compact(ctx context.Context, tree sectionTree, p api.ListNodesParams, node api.Node) (api.Node, error) {
	for node.Counts.Total() == 0 {
		below := api.ListNodesParams{Path: node.Path, Depth: 1, Children: true, Kind: p.Kind, Flagged: p.Flagged, Page: api.Page{Limit: 2}}
		children, err := s.mergeNodes(ctx, tree, below)
		if err != nil || len(children.Nodes) != 1 {
			return node, err
		}
		node = children.Nodes[0]
	}
	return node, nil
}
