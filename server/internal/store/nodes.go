package store

import "freshet/server/internal/knowledge"

type nodeKey struct {
	path knowledge.Path
	kind knowledge.Kind
}

type nodeCounts struct{ own, total int }

// countAtNodes notes a change to the counts at an entry's path and above it.
// They are summed in memory so that a bulk import seldom writes a node twice.
func (tx *Tx) countAtNodes(f knowledge.Fields, change int) {
	for i, path := range f.NodePath.Lineage() {
		key := nodeKey{path, f.Kind}
		counts := tx.nodeDeltas[key]
		counts.total += change
		if i == 0 {
			counts.own += change
		}
		tx.nodeDeltas[key] = counts
	}
}

func (tx *Tx) saveNodeCounts() error {
	for key, delta := range tx.nodeDeltas {
		if err := tx.addToNode(key, delta); err != nil {
			return err
		}
	}
	clear(tx.nodeDeltas)
	return nil
}

// addToNode changes a node's counts, and removes a node that is left empty.
func (tx *Tx) addToNode(key nodeKey, delta nodeCounts) error {
	if delta == (nodeCounts{}) {
		return nil
	}
	node := []any{tx.workspace, key.path.Depth(), key.path, key.kind}
	err := tx.exec(`INSERT INTO nodes (workspace_id, depth, path, kind, own, total) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (workspace_id, depth, path, kind) DO UPDATE SET own = nodes.own + excluded.own, total = nodes.total + excluded.total`,
		append(node, delta.own, delta.total)...)
	if err != nil || delta.total >= 0 {
		return err
	}
	return tx.exec("DELETE FROM nodes WHERE workspace_id = ? AND depth = ? AND path = ? AND kind = ? AND total = 0", node...)
}

// NodeFilter chooses the nodes at or below Path whose depth is in a range.
type NodeFilter struct {
	Path               knowledge.Path
	MinDepth, MaxDepth int
	Kind               knowledge.Kind
}

// Nodes returns a page of nodes by path, starting after the path after.
func (tx *Tx) Nodes(filter NodeFilter, after knowledge.Path, limit int) ([]knowledge.NodeCounts, error) {
	c := where("workspace_id = ?", tx.workspace)
	if filter.MinDepth == filter.MaxDepth {
		c.and("depth = ?", filter.MinDepth)
	} else {
		// A list, unlike a range, lets the index go on to the path.
		var depths []int
		for depth := filter.MinDepth; depth <= filter.MaxDepth; depth++ {
			depths = append(depths, depth)
		}
		c.and("depth"+tx.dialect.inList, tx.dialect.list(depths))
	}
	if after != "" {
		c.and("path > ?", after)
	}
	c.within("path", filter.Path).ofKind("kind", filter.Kind)
	columns := func(n *knowledge.NodeCounts) []any {
		return []any{&n.Path, &n.Counts.Rules, &n.Counts.Memories, &n.Counts.Skills, &n.Total}
	}
	const selection = `SELECT path, sum(CASE kind WHEN 'rule' THEN own ELSE 0 END), sum(CASE kind WHEN 'memory' THEN own ELSE 0 END),
		sum(CASE kind WHEN 'skill' THEN own ELSE 0 END), sum(total) FROM nodes`
	return queryRows(tx, columns, selection+c.String()+"GROUP BY path ORDER BY path"+limitClause, c.limited(limit)...)
}
