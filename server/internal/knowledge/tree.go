package knowledge

import (
	"cmp"
	"maps"
	"slices"
)

// Tree counts some entries at each path, and at those above it.
type Tree map[Path]NodeCounts

// Add counts an entry of a kind at a path.
func (t Tree) Add(place Path, kind Kind) {
	for _, path := range place.Lineage() {
		node := t[path]
		node.Path = path
		node.Total++
		if path == place {
			node.Counts.Add(kind, 1)
		}
		t[path] = node
	}
}

// Nodes lists by path the nodes at or below one, within a range of depths, that come after another.
func (t Tree) Nodes(below Path, minDepth, maxDepth int, after Path) []NodeCounts {
	nodes := slices.DeleteFunc(slices.Collect(maps.Values(t)), func(n NodeCounts) bool {
		depth := n.Path.Depth()
		return n.Path <= after || depth < minDepth || depth > maxDepth || !below.Covers(n.Path)
	})
	slices.SortFunc(nodes, func(a, b NodeCounts) int { return cmp.Compare(a.Path, b.Path) })
	return nodes
}
