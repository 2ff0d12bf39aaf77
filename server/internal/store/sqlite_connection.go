package store

import (
	"context"
	"database/sql"
	"errors"
)

// sqliteConnection checks its context between statements. Given to the driver, a context would cost a goroutine for every row.
type sqliteConnection struct {
	ctx  context.Context
	conn *sql.Conn
	// tx is nil with noTransaction.
	tx *sql.Tx
	// prepared has the transaction's writes, since the driver caches only reads. They are closed with it.
	prepared map[string]*sql.Stmt
}

func (s *sqlite) begin(ctx context.Context, mode txMode) (connection, error) {
	pool := s.reader
	if mode == readWrite {
		pool = s.writer
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if mode == noTransaction {
		return &sqliteConnection{ctx: ctx, conn: conn}, nil
	}
	tx, err := conn.BeginTx(context.Background(), nil)
	if err != nil {
		_ = conn.Close() // only returns it to the pool
		return nil, err
	}
	return &sqliteConnection{ctx: ctx, conn: conn, tx: tx, prepared: map[string]*sql.Stmt{}}, nil
}

func (c *sqliteConnection) exec(statement string, args []any) error {
	_, err := c.run(statement, args)
	return err
}

// insertNumbered avoids RETURNING: it opens a savepoint, which would flush the search index at every row of an import.
func (c *sqliteConnection) insertNumbered(statement string, args []any) (int64, error) {
	result, err := c.run(statement, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (c *sqliteConnection) run(statement string, args []any) (sql.Result, error) {
	if err := c.ctx.Err(); err != nil {
		return nil, err
	}
	if len(args) == 0 {
		// It may be a script, which cannot be prepared.
		return c.tx.ExecContext(context.Background(), statement)
	}
	if c.prepared[statement] == nil {
		prepared, err := c.tx.PrepareContext(context.Background(), statement)
		if err != nil {
			return nil, err
		}
		c.prepared[statement] = prepared
	}
	return c.prepared[statement].ExecContext(context.Background(), args...)
}

func (c *sqliteConnection) query(query string, args []any, read func(rows) error) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	send := c.conn.QueryContext
	if c.tx != nil {
		send = c.tx.QueryContext
	}
	result, err := send(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = result.Close() }() // Err has told of any failure
	return errors.Join(read(result), result.Err())
}

// batch has no round trips to save.
func (*sqliteConnection) batch(work func() error) error { return work() }

func (c *sqliteConnection) commit() error {
	if c.tx == nil {
		return nil
	}
	return c.tx.Commit()
}

func (c *sqliteConnection) release() {
	if c.tx != nil {
		_ = c.tx.Rollback() // a no-op after Commit
	}
	_ = c.conn.Close() // only returns it to the pool
}
