package store

import (
	"context"
	"errors"
	"fmt"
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
	pool := newPool(fileURI(file, "mode=ro&_query_only=true&_busy_timeout=5000"), 1)
	if err := errors.Join(newDB(&sqlite{path: file, reader: pool}).transact(ctx, reading, "", read), pool.Close()); err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs, "%s cannot be read as a Pathrule store (%v). Close Pathrule and try again.", file, err)
	}
	return nil
}

// optional runs a query on a table that older schema versions lack.
func optional[T any](tx *Tx, table string, columns func(*T) []any, query string) ([]T, error) {
	if exists, err := scalar[bool](tx, "SELECT count(*) > 0 FROM sqlite_schema WHERE name = ?", table); !exists {
		return nil, err
	}
	return collect(tx, columns, query+" FROM "+table)
}

// PathruleRoots lists the folders that a Pathrule store serves.
func PathruleRoots(ctx context.Context, file string) (roots []string, err error) {
	err = readPathrule(ctx, file, func(tx *Tx) error {
		columns := func(folder *string) []any { return []any{folder} }
		main, mainErr := collect(tx, columns, "SELECT ifnull(local_root_path, '') FROM workspaces")
		worktrees, err := optional(tx, "workspace_worktree_paths", columns, "SELECT ifnull(local_root_path, '')")
		roots = slices.Concat(main, worktrees)
		return errors.Join(mainErr, err)
	})
	return roots, err
}

// Each kind's table, its title, priority and description, and how it is tied to nodes.
var pathruleTables = []struct {
	kind                      knowledge.Kind
	table, columns, nodeLinks string
}{
	{knowledge.Memory, "memories", "ifnull(title, ''), '', ''", "(SELECT id AS entry_id, node_id FROM memories)"},
	{knowledge.Rule, "rules", "ifnull(name, ''), ifnull(priority, ''), ''", "(SELECT rule_id AS entry_id, node_id FROM node_rules JOIN rules r ON r.id = rule_id WHERE r.scope_type IS NOT 'project')"},
	{knowledge.Skill, "skills", "ifnull(name, ''), '', ifnull(description, '')", "(SELECT skill_id AS entry_id, node_id FROM node_skills)"},
}

// ReadPathrule reads all of a Pathrule store, from one snapshot. It has no foreign keys, so links to nothing are dropped.
func ReadPathrule(ctx context.Context, file string) (entries []PathruleEntry, tasks []PathruleTask, err error) {
	err = readPathrule(ctx, file, func(tx *Tx) (err error) {
		for _, t := range pathruleTables {
			found, err := collect(tx, func(e *PathruleEntry) []any {
				return []any{&e.Kind, &e.ID, &e.Content, &e.Status, &e.CreatedAt, &e.UpdatedAt, &e.Title, &e.Priority, &e.Description}
			}, fmt.Sprintf("SELECT '%s', id, ifnull(content, ''), ifnull(status, ''), ifnull(created_at, ''), ifnull(updated_at, ''), %s FROM %s ORDER BY created_at, id", t.kind, t.columns, t.table))
			if err == nil {
				err = placePathrule(tx, found, t.kind, t.nodeLinks)
			}
			if err != nil {
				return err
			}
			entries = append(entries, found...)
		}
		tasks, err = optional(tx, "refresh_tasks", func(t *PathruleTask) []any {
			return []any{&t.SubjectType, &t.SubjectID, &t.Kind, &t.Reason, &t.Status, &t.Note, &t.CreatedAt}
		}, "SELECT ifnull(subject_type, ''), ifnull(subject_id, ''), ifnull(kind, ''), ifnull(reason, ''), ifnull(status, ''), ifnull(resolved_note, ''), ifnull(created_at, '')")
		return err
	})
	return entries, tasks, err
}

func placePathrule(tx *Tx, entries []PathruleEntry, kind knowledge.Kind, nodeLinks string) error {
	pair := func(p *[2]string) []any { return []any{&p[0], &p[1]} }
	links, err := collect(tx, pair, "SELECT entry_id, ifnull(n.relative_path, '') FROM "+nodeLinks+" JOIN nodes n ON n.id = node_id ORDER BY length(n.relative_path), n.relative_path")
	paths := map[string][]string{}
	for _, link := range links {
		paths[link[0]] = append(paths[link[0]], link[1])
	}
	if err == nil && kind == knowledge.Memory {
		links, err = optional(tx, "memory_related_paths", pair, "SELECT memory_id, ifnull(path, '')")
		for _, link := range links {
			if len(paths[link[0]]) == 0 {
				paths[link[0]] = []string{string(knowledge.Root)}
			}
			paths[link[0]] = append(paths[link[0]], link[1])
		}
	}
	for i := range entries {
		entries[i].Paths = paths[entries[i].ID]
	}
	return err
}
