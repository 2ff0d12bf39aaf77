package store

import (
	"context"
	"errors"
	"slices"

	"freshet/server/internal/knowledge"
)

// PathruleEntry is a memory, rule or skill in Pathrule's local store. Paths are the nodes that it is attached to.
type PathruleEntry struct {
	Kind                                                                    knowledge.Kind
	ID, Title, Content, Status, CreatedAt, UpdatedAt, Priority, Description string
	Paths                                                                   []string
}

// PathruleTask is one of its refresh tasks.
type PathruleTask struct{ SubjectType, SubjectID, Kind, Reason, Status, Note, CreatedAt string }

// readPathrule opens another product's store, which is never written to.
func readPathrule(ctx context.Context, file string, read func(*Tx) error) error {
	pool := newSQLitePool(fileURI(file, "mode=ro&_query_only=true&_busy_timeout=5000"), 1)
	err := newDB(&sqlite{path: file, reader: pool}).transact(ctx, readOnly, "", read)
	err = errors.Join(err, pool.Close())
	if err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"%s cannot be read as a Pathrule store (%v). Close Pathrule and try again.", file, err)
	}
	return nil
}

// queryIfPresent runs a query on a table that older schema versions lack.
func queryIfPresent[T any](tx *Tx, table string, columns func(*T) []any, selection string) ([]T, error) {
	exists, err := queryValue[bool](tx, "SELECT count(*) > 0 FROM sqlite_schema WHERE name = ?", table)
	if err != nil || !exists {
		return nil, err
	}
	return queryRows(tx, columns, selection+" FROM "+table)
}

// PathruleRoots lists the folders that a Pathrule store serves.
func PathruleRoots(ctx context.Context, file string) (roots []string, err error) {
	const selection = "SELECT ifnull(local_root_path, '')"
	columns := func(folder *string) []any { return []any{folder} }
	err = readPathrule(ctx, file, func(tx *Tx) error {
		main, err := queryRows(tx, columns, selection+" FROM workspaces")
		if err != nil {
			return err
		}
		worktrees, err := queryIfPresent(tx, "workspace_worktree_paths", columns, selection)
		roots = slices.Concat(main, worktrees)
		return err
	})
	return roots, err
}

// pathruleTable says where Pathrule keeps one kind of entry.
type pathruleTable struct {
	kind knowledge.Kind
	name string
	// columns selects the title, the priority and the description.
	columns string
	// nodeLinks selects the pairs of an entry_id and a node_id.
	nodeLinks string
}

var pathruleTables = []pathruleTable{
	{knowledge.Memory, "memories", "ifnull(title, ''), '', ''", "SELECT id AS entry_id, node_id FROM memories"},
	{
		knowledge.Rule, "rules", "ifnull(name, ''), ifnull(priority, ''), ''",
		"SELECT rule_id AS entry_id, node_id FROM node_rules JOIN rules r ON r.id = rule_id WHERE r.scope_type IS NOT 'project'",
	},
	{knowledge.Skill, "skills", "ifnull(name, ''), '', ifnull(description, '')", "SELECT skill_id AS entry_id, node_id FROM node_skills"},
}

// ReadPathrule reads all of a Pathrule store, from one snapshot. It has no foreign keys, so links to nothing are dropped.
func ReadPathrule(ctx context.Context, file string) (entries []PathruleEntry, tasks []PathruleTask, err error) {
	err = readPathrule(ctx, file, func(tx *Tx) (err error) {
		for _, table := range pathruleTables {
			found, err := table.entries(tx)
			if err != nil {
				return err
			}
			entries = append(entries, found...)
		}
		tasks, err = pathruleTasks(tx)
		return err
	})
	return entries, tasks, err
}

func pathruleTasks(tx *Tx) ([]PathruleTask, error) {
	const selection = `SELECT ifnull(subject_type, ''), ifnull(subject_id, ''), ifnull(kind, ''), ifnull(reason, ''),
		ifnull(status, ''), ifnull(resolved_note, ''), ifnull(created_at, '')`
	columns := func(t *PathruleTask) []any {
		return []any{&t.SubjectType, &t.SubjectID, &t.Kind, &t.Reason, &t.Status, &t.Note, &t.CreatedAt}
	}
	return queryIfPresent(tx, "refresh_tasks", columns, selection)
}

func (t pathruleTable) entries(tx *Tx) ([]PathruleEntry, error) {
	query := "SELECT id, ifnull(content, ''), ifnull(status, ''), ifnull(created_at, ''), ifnull(updated_at, ''), " + t.columns +
		" FROM " + t.name + " ORDER BY created_at, id"
	columns := func(e *PathruleEntry) []any {
		return []any{&e.ID, &e.Content, &e.Status, &e.CreatedAt, &e.UpdatedAt, &e.Title, &e.Priority, &e.Description}
	}
	entries, err := queryRows(tx, columns, query)
	if err != nil {
		return nil, err
	}
	paths, err := t.pathsByEntry(tx)
	if err != nil {
		return nil, err
	}
	for i := range entries {
		entries[i].Kind = t.kind
		entries[i].Paths = paths[entries[i].ID]
	}
	return entries, nil
}

// pathsByEntry lists each entry's nodes, shortest first, and then a memory's related paths.
func (t pathruleTable) pathsByEntry(tx *Tx) (map[string][]string, error) {
	type link struct{ entryID, path string }
	columns := func(l *link) []any { return []any{&l.entryID, &l.path} }
	query := "SELECT entry_id, ifnull(n.relative_path, '') FROM (" + t.nodeLinks + ") JOIN nodes n ON n.id = node_id" +
		" ORDER BY length(n.relative_path), n.relative_path"
	nodes, err := queryRows(tx, columns, query)
	if err != nil {
		return nil, err
	}
	paths := map[string][]string{}
	for _, node := range nodes {
		paths[node.entryID] = append(paths[node.entryID], node.path)
	}
	if t.kind != knowledge.Memory {
		return paths, nil
	}
	related, err := queryIfPresent(tx, "memory_related_paths", columns, "SELECT memory_id, ifnull(path, '')")
	for _, r := range related {
		if len(paths[r.entryID]) == 0 {
			paths[r.entryID] = []string{string(knowledge.Root)}
		}
		paths[r.entryID] = append(paths[r.entryID], r.path)
	}
	return paths, err
}
