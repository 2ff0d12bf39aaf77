package store

import (
	"context"
	"database/sql"
	"errors"
)

// querier is a transaction, or for a lone query a pool.
type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	PrepareContext(context.Context, string) (*sql.Stmt, error)
}

// Tx is a transaction on one workspace. No query of it can see another's rows.
type Tx struct {
	ctx       context.Context
	engine    engine
	sql       querier
	workspace string
	// prepared statements are closed with the transaction, and kept ones outlast it.
	prepared, kept map[string]*sql.Stmt

	// The rest is what a write has yet to save.
	firstCursor, changeCursor int64
	nodeDeltas                map[nodeKey]nodeCounts
	terms                     termQueue
	termDeltas                termTotals
	purged                    bool
}

func (db *DB) transact(ctx context.Context, pool *sql.DB, options *sql.TxOptions, workspaceID string, work func(*Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }() // only returns it to the pool
	sqlTx, err := conn.BeginTx(db.engine.driverContext(ctx), options)
	if err != nil {
		return err
	}
	defer func() { _ = sqlTx.Rollback() }() // a no-op after Commit; it also frees the lock in a panic
	if err := work(&Tx{ctx: ctx, engine: db.engine, sql: sqlTx, workspace: workspaceID}); err != nil {
		return err
	}
	return sqlTx.Commit()
}

func (tx *Tx) beginWriting(kept map[string]*sql.Stmt) error {
	version, cursor, err := tx.engine.lock(tx)
	if err != nil {
		return err
	}
	tx.firstCursor, tx.changeCursor = cursor, cursor
	tx.nodeDeltas = map[nodeKey]nodeCounts{}
	tx.kept, tx.prepared = kept, map[string]*sql.Stmt{}
	// A newer release may have migrated the database since this process opened it.
	return refuseNewer(version, migrationCount())
}

func (tx *Tx) finishWriting() error {
	if err := tx.flushTerms(); err != nil {
		return err
	}
	if err := tx.saveNodeCounts(); err != nil {
		return err
	}
	if err := tx.engine.finishIndexing(tx); err != nil || tx.changeCursor == tx.firstCursor {
		return err
	}
	return tx.exec("UPDATE workspaces SET change_cursor = ? WHERE id = ?", tx.changeCursor, tx.workspace)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.run(query, args)
	return err
}

func (tx *Tx) run(query string, args []any) (_ sql.Result, err error) {
	if err := tx.ctx.Err(); err != nil {
		return nil, err
	}
	ctx := tx.engine.driverContext(tx.ctx)
	// With no arguments it may be a script, which cannot be prepared.
	if query, args = tx.engine.adapt(query, args); len(args) == 0 || tx.kept == nil {
		return tx.sql.ExecContext(ctx, query, args...)
	}
	statement := tx.prepared[query]
	if statement == nil {
		if kept := tx.kept[query]; kept != nil {
			statement = tx.sql.(*sql.Tx).StmtContext(ctx, kept)
		} else if statement, err = tx.sql.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
		tx.prepared[query] = statement
	}
	return statement.ExecContext(ctx, args...)
}

// collect runs a query and scans each row into the places that columns gives for a T.
func collect[T any](tx *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	if err := tx.ctx.Err(); err != nil {
		return nil, err
	}
	query, args = tx.engine.adapt(query, args)
	rows, err := tx.sql.QueryContext(tx.engine.driverContext(tx.ctx), query, args...)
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
