package store

import (
	"fmt"
	"slices"
	"strings"

	"freshet/server/internal/knowledge"
)

// conditions builds a WHERE clause. Values only ever travel as arguments.
type conditions struct {
	clauses []string
	args    []any
}

func where(clause string, args ...any) *conditions { return new(conditions).and(clause, args...) }

func (c *conditions) and(clause string, args ...any) *conditions {
	c.clauses, c.args = append(c.clauses, clause), append(c.args, args...)
	return c
}

// within keeps the rows whose path column is scope or below it.
func (c *conditions) within(pathColumn string, scope knowledge.Path) *conditions {
	if scope == "" || scope == knowledge.Root {
		return c
	}
	// "0" is the character after "/", so an index can serve this range.
	return c.and(fmt.Sprintf("%[1]s >= ? AND %[1]s < ? AND (%[1]s = ? OR %[1]s > ?)", pathColumn), scope, scope+"0", scope, scope+"/")
}

func (c *conditions) ofKind(kindColumn string, kind knowledge.Kind) *conditions {
	if kind == "" {
		return c
	}
	return c.and(kindColumn+" = ?", kind)
}

func (c *conditions) String() string { return " WHERE " + strings.Join(c.clauses, " AND ") + " " }

// limitClause has a cast because SQLite prepares a statement anew whenever a bare LIMIT is bound.
const limitClause = " LIMIT CAST(? AS BIGINT)"

// limited returns the arguments followed by one for limitClause, where 0 means no limit.
func (c *conditions) limited(limit int) []any {
	if limit <= 0 {
		limit = 1<<31 - 1
	}
	return append(c.args[:len(c.args):len(c.args)], limit)
}

// inList tests membership of a list passed as one argument, so the statement is the same for any length.
const inList = " IN (SELECT value FROM json_each(?))"

// inTexts is inList for a few ids or paths. It hides their number from PostgreSQL, which would otherwise plan the query anew at each call.
const inTexts = " IN (SELECT value FROM json_each(?) AS texts)"

// list is the argument of inList or inTexts.
type list struct{ slice any }

// withLists returns arguments with each list in the form that an engine takes.
func withLists(args []any, form func(slice any) any) []any {
	for i, arg := range args {
		if items, ok := arg.(list); ok {
			args = slices.Clone(args)
			args[i] = form(items.slice)
		}
	}
	return args
}

// idsWithPrefix lists a few ids of a table that start with prefix. "{" is the character after "z".
func (tx *Tx) idsWithPrefix(table, prefix string) ([]string, error) {
	return column[string](tx, "SELECT id FROM "+table+" WHERE workspace_id = ? AND id >= ? AND id < ? ORDER BY id LIMIT 5", tx.workspace, prefix, prefix+"{")
}
