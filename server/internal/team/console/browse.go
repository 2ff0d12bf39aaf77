package console

import (
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/text/search"
)

const pageSize = 50

// branch is a place in the sidebar. Only those on the way to the current one have their children loaded.
type branch struct {
	api.Node
	Label     string
	IsCurrent bool
	Children  []branch
	HasMore   bool
}

// placed is a page's data, beside the tree opened at its place.
type placed struct {
	Tree    branch
	Path    knowledge.Path
	Content any
}

func (v *visit) renderAt(path knowledge.Path, name, title string, content any) error {
	root := branch{Label: "Everywhere"}
	root.Path = knowledge.Root
	if err := v.open(&root, path); err != nil {
		return err
	}
	return v.render(name, title, placed{root, path, content})
}

func (v *visit) open(b *branch, current knowledge.Path) error {
	b.IsCurrent = b.Path == current
	if current == "" {
		current = knowledge.Root
	}
	if !b.Path.Covers(current) {
		return nil
	}
	children := api.ListNodesParams{Path: b.Path, Depth: 1, Children: true, Compact: true, Page: api.Page{Limit: 4 * pageSize}}
	list, err := call(v, api.ListNodes, children)
	if err != nil {
		return err
	}
	b.HasMore = list.NextCursor != ""
	for _, node := range list.Nodes {
		child := branch{Node: node, Label: node.Path.Below(b.Path)}
		if err := v.open(&child, current); err != nil {
			return err
		}
		b.Children = append(b.Children, child)
	}
	return nil
}

// Crumbs lists the places above the page's own, from the root.
func (p placed) Crumbs() (crumbs []branch) {
	for _, place := range slices.Backward(p.Path.Lineage()) {
		if place == knowledge.Root {
			continue
		}
		crumb := branch{Label: place.Base()}
		crumb.Path = place
		crumbs = append(crumbs, crumb)
	}
	return crumbs
}

func (v *visit) page() api.Page { return api.Page{Cursor: v.field("after"), Limit: pageSize} }

// showHome is the queue. An address with a path is from when the knowledge was here.
func showHome(v *visit) error {
	if v.r.URL.Query().Has("path") {
		v.goTo(v.Base() + "knowledge?" + v.r.URL.RawQuery)
		return nil
	}
	return showQueue(v)
}

// HasNoEntries reports whether all the team's knowledge is in files, as far as the server can tell.
func (v *visit) HasNoEntries() bool {
	list, err := call(v, api.ListEntries, api.ListEntriesParams{Page: api.Page{Limit: 1}})
	return err == nil && len(list.Entries) == 0
}

// showPlace lists the entries at a path and below it.
func showPlace(v *visit) error {
	path, err := knowledge.CleanPath(v.field("path"))
	if err != nil {
		return err
	}
	list, err := call(v, api.ListEntries, api.ListEntriesParams{Path: path, Page: v.page()})
	if err != nil {
		return err
	}
	title := path
	if path == knowledge.Root {
		title = "Knowledge"
	}
	return v.renderAt(path, "place", string(title), list)
}

func showSearch(v *visit) error {
	found, err := call(v, api.Search, api.SearchParams{Query: v.Query(), Partial: true, Page: v.page()})
	if err != nil {
		return err
	}
	// A snippet of the Markdown would start and end inside its marks.
	query := search.ParseTyped(v.Query(), true)
	for i, hit := range found.Entries {
		found.Entries[i].Snippet = query.Snippet(plainText(hit.Content))
	}
	return v.renderAt("", "search", "Search", found)
}

// Query is what was searched for.
func (v *visit) Query() string { return v.field("q") }

func showEntry(v *visit) error {
	history, err := call(v, api.GetHistory, api.HistoryParams{ID: v.id(), Page: api.Page{Limit: 1}})
	if err != nil {
		return err
	}
	return v.renderAt(history.Current.NodePath, "entry", history.Current.Title, history)
}
