package mcp

import (
	"cmp"
	"context"

	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

const (
	defaultTreeDepth = 3
	titlesPerNode    = 10
	nodesPerPage     = 80
)

type treeParams struct {
	RootPath string `json:"root_path"`
	Depth    *int   `json:"depth"`
	Cursor   string `json:"cursor"`
}

type treeNode struct {
	api.Node
	Entries  []knowledge.Label `json:"entries"`
	Sections []knowledge.Label `json:"sections,omitzero"`
	// MoreEntries counts the entries and sections at the path that are not listed.
	MoreEntries int `json:"more_entries,omitzero"`
}

type tree struct {
	RootPath          string     `json:"root_path"`
	Nodes             []treeNode `json:"nodes"`
	NextCursor        string     `json:"next_cursor,omitzero"`
	ReferencesChecked bool       `json:"references_checked"`
}

// getTree pages through nodes with a few titles each, or at depth 0 through all the titles of one.
func getTree(ctx context.Context, s Workspace, p treeParams) (any, error) {
	root, err := s.Resolve(ctx, cmp.Or(p.RootPath, "/"))
	if err != nil {
		return nil, err
	}
	depth := *cmp.Or(p.Depth, new(defaultTreeDepth))
	nodePage, titlePage := api.Page{Cursor: p.Cursor, Limit: nodesPerPage}, api.Page{Limit: titlesPerNode}
	if depth == 0 {
		nodePage, titlePage = api.Page{}, api.Page{Cursor: p.Cursor, Limit: delivery.MostEntries}
	}
	list, err := api.ListNodes.Call(ctx, s, api.ListNodesParams{Path: root, Depth: depth, Page: nodePage})
	if err != nil {
		return nil, err
	}
	result := tree{RootPath: string(root), Nodes: []treeNode{}, NextCursor: list.NextCursor, ReferencesChecked: true}
	room := delivery.Budget - delivery.Size(result)
	for i, node := range list.Nodes {
		titled, err := result.withTitles(ctx, s, node, titlePage, room-2*delivery.Size(node))
		if err != nil {
			return nil, err
		}
		// The node's path may also be needed as the cursor.
		room -= delivery.Size(titled)
		if room < len(node.Path)+len(`"next_cursor":"",`) && i > 0 {
			result.NextCursor = string(list.Nodes[i-1].Path)
			break
		}
		result.Nodes = append(result.Nodes, titled)
	}
	return result, nil
}

func (t *tree) withTitles(ctx context.Context, s Workspace, node api.Node, page api.Page, room int) (treeNode, error) {
	titled := treeNode{Node: node, Entries: []knowledge.Label{}}
	if node.Counts.Total() == 0 {
		return titled, nil
	}
	list, err := api.ListEntries.Call(ctx, s, api.ListEntriesParams{Path: node.Path, Exact: true, Page: page})
	t.ReferencesChecked = t.ReferencesChecked && list.ReferencesChecked
	var labels []knowledge.Label
	for _, entry := range list.Entries {
		labels = append(labels, entry.Label())
	}
	for _, section := range list.Sections {
		labels = append(labels, section.Label())
	}
	shown := delivery.FirstThatFit(labels, room)
	for _, label := range shown {
		if label.File == "" {
			titled.Entries = append(titled.Entries, label)
		} else {
			titled.Sections = append(titled.Sections, label)
		}
	}
	if page.Limit == titlesPerNode {
		titled.MoreEntries = node.Counts.Total() - len(shown)
	} else if list.NextCursor != "" || len(shown) < len(labels) {
		t.NextCursor = shown[len(shown)-1].ID
	}
	return titled, err
}
