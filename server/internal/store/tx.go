package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/wire"
)

// Tx is a transaction on one workspace. No query of it can see another's rows.
type Tx struct {
	// ctx is checked between statements. It is not handed to the driver,
	// which would start a goroutine for every row to watch it.
	ctx       context.Context
	sql       *sql.Tx
	workspace string
	// prepared statements are closed with the transaction.
	prepared map[string]*sql.Stmt

	changeCursor int64
	nodeDeltas   map[nodeKey]nodeCounts
	purged       bool
}

func transact(ctx context.Context, pool *sql.DB, workspaceID string, work func(*Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }() // only returns it to the pool
	sqlTx, err := conn.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer func() { _ = sqlTx.Rollback() }() // a no-op after Commit; it also frees the lock in a panic
	if err := work(&Tx{ctx: ctx, sql: sqlTx, workspace: workspaceID, prepared: map[string]*sql.Stmt{}}); err != nil {
		return err
	}
	return sqlTx.Commit()
}

func (tx *Tx) beginWriting() (err error) {
	// A newer release may have migrated the file since this process opened it.
	if _, err = tx.schemaVersion(len(migrations())); err != nil {
		return err
	}
	tx.nodeDeltas = map[nodeKey]nodeCounts{}
	tx.changeCursor, err = tx.ChangeCursor()
	return err
}

func (tx *Tx) finishWriting() error {
	if err := tx.saveNodeCounts(); err != nil {
		return err
	}
	if tx.purged {
		// A deleted word stays in the index until its segments are merged.
		if err := tx.exec("INSERT INTO entry_terms (entry_terms) VALUES ('optimize')"); err != nil {
			return err
		}
	}
	return tx.exec("UPDATE workspaces SET change_cursor = ?1 WHERE id = ?2 AND change_cursor <> ?1", tx.changeCursor, tx.workspace)
}

func (tx *Tx) exec(query string, args ...any) error {
	if err := tx.ctx.Err(); err != nil {
		return err
	}
	if len(args) == 0 {
		_, err := tx.sql.Exec(query) // it may be a script, which cannot be prepared
		return err
	}
	// The driver keeps prepared reads but not writes, and an import repeats the same few.
	statement := tx.prepared[query]
	if statement == nil {
		var err error
		if statement, err = tx.sql.Prepare(query); err != nil {
			return err
		}
		tx.prepared[query] = statement
	}
	_, err := statement.Exec(args...)
	return err
}

// collect runs a query and scans each row into the places that columns gives for a T.
func collect[T any](tx *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	if err := tx.ctx.Err(); err != nil {
		return nil, err
	}
	rows, err := tx.sql.Query(query, args...)
	if err != nil {
		return nil, err
	}
	items := []T{}
	var item, zero T
	targets := columns(&item)
	for err == nil && rows.Next() {
		item = zero
		err = rows.Scan(targets...)
		items = append(items, item)
	}
	return items, errors.Join(err, rows.Err(), rows.Close())
}

// first returns the first of items, if there is one.
func first[T any](items []T, err error) (item T, found bool, _ error) {
	if err != nil || len(items) == 0 {
		return item, false, err
	}
	return items[0], true, nil
}

func column[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return collect(tx, func(value *T) []any { return []any{value} }, query, args...)
}

// scalar returns the one value of a query, or the zero value when it has no row.
func scalar[T any](tx *Tx, query string, args ...any) (T, error) {
	value, _, err := first(column[T](tx, query, args...))
	return value, err
}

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
func (c *conditions) within(pathColumn, scope string) *conditions {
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

// limited returns the arguments followed by one for LIMIT, where 0 means no limit.
func (c *conditions) limited(limit int) []any {
	if limit <= 0 {
		limit = 1<<31 - 1
	}
	return append(c.args[:len(c.args):len(c.args)], limit)
}

// inList tests membership of a list passed as one JSON argument, so the statement is the same for any length.
const inList = " IN (SELECT value FROM json_each(?))"

func toJSON(value any) string { return string(wire.Marshal(value)) }

// nullableJSON is toJSON for a column where nil is NULL.
func nullableJSON[T any](value *T) any {
	if value == nil {
		return nil
	}
	return toJSON(value)
}

// fromJSON scans a JSON column into target, and leaves it alone for NULL.
type fromJSON struct{ target any }

func (j fromJSON) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return nil
	}
	return json.Unmarshal([]byte(text), j.target)
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// fromMillis scans a time column, where 0 is no time.
type fromMillis struct{ target *time.Time }

func (m fromMillis) Scan(value any) error {
	if millis, _ := value.(int64); millis != 0 {
		*m.target = time.UnixMilli(millis).UTC()
	}
	return nil
}

// idsWithPrefix lists a few ids of a table that start with prefix. "{" is the character after "z".
func (tx *Tx) idsWithPrefix(table, prefix string) ([]string, error) {
	return column[string](tx, "SELECT id FROM "+table+" WHERE workspace_id = ? AND id >= ? AND id < ? ORDER BY id LIMIT 5", tx.workspace, prefix, prefix+"{")
}
