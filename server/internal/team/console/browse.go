package console

import (
	"cmp"
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/service"
)

const pageSize = 50

// branch is a place in the sidebar. Only those on the way to the current one have their children loaded.
type branch struct {
	service.Node
	Label     string
	IsCurrent bool
	Children  []branch
	HasMore   bool
}

// placed is a page's data, beside the tree opened at its place.
type placed struct {
	Tree    branch
	Path    string
	Content any
}

func (v *visit) renderAt(path, name, title string, content any) error {
	root := branch{Label: "Everywhere"}
	root.Path = knowledge.Root
	if err := v.open(&root, path); err != nil {
		return err
	}
	return v.render(name, title, placed{root, path, content})
}

func (v *visit) open(b *branch, current string) error {
	b.IsCurrent = b.Path == current
	if current == "" {
		current = knowledge.Root
	}
	if !knowledge.Covers(b.Path, current) {
		return nil
	}
	list, err := call(v, service.ListNodes, service.ListNodesParams{Path: b.Path, Depth: 1, Children: true, Compact: true, Page: service.Page{Limit: 4 * pageSize}})
	b.HasMore = list.NextCursor != ""
	for _, node := range list.Nodes {
		child := branch{Node: node, Label: strings.TrimPrefix(node.Path[len(b.Path):], "/")}
		err = cmp.Or(err, v.open(&child, current))
		b.Children = append(b.Children, child)
	}
	return err
}

// Crumbs lists the places above the page's own, from the root.
func (p placed) Crumbs() (crumbs []branch) {
	if p.Path == knowledge.Root {
		return nil
	}
	var crumb branch
	for segment := range strings.SplitSeq(p.Path[1:], "/") {
		crumb.Path, crumb.Label = crumb.Path+"/"+segment, segment
		crumbs = append(crumbs, crumb)
	}
	return crumbs
}

func (v *visit) page() service.Page { return service.Page{Cursor: v.field("after"), Limit: pageSize} }

// showPlace lists the entries at a path and below it.
func showPlace(v *visit) error {
	path, err := knowledge.CleanPath(v.field("path"))
	if err != nil {
		return err
	}
	list, err := call(v, service.ListEntries, service.ListEntriesParams{Path: path, Page: v.page()})
	if err != nil {
		return err
	}
	title := path
	if path == knowledge.Root {
		title = "Knowledge"
	}
	return v.renderAt(path, "place", title, list)
}

func showSearch(v *visit) error {
	found, err := call(v, service.Search, service.SearchParams{Query: v.Query(), Partial: true, Page: v.page()})
	if err != nil {
		return err
	}
	return v.renderAt("", "search", "Search", found)
}

// Query is what was searched for.
func (v *visit) Query() string { return v.field("q") }

func showEntry(v *visit) error {
	history, err := call(v, service.GetHistory, service.HistoryParams{ID: v.id(), Page: service.Page{Limit: 1}})
	if err != nil {
		return err
	}
	return v.renderAt(history.Current.NodePath, "entry", history.Current.Title, history)
}
