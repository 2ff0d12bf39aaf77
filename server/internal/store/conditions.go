package store

import (
	"fmt"
	"math"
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
	c.clauses = append(c.clauses, clause)
	c.args = append(c.args, args...)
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
		limit = math.MaxInt32
	}
	return append(slices.Clip(c.args), limit)
}

// idsWithPrefix lists a few ids of a table that start with prefix. "{" is the character after "z".
func (tx *Tx) idsWithPrefix(table, prefix string) ([]string, error) {
	query := "SELECT id FROM " + table + " WHERE workspace_id = ? AND id >= ? AND id < ? ORDER BY id LIMIT 5"
	return queryColumn[string](tx, query, tx.workspace, prefix, prefix+"{")
}
