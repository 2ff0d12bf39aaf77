package store

import (
	"context"
	"database/sql"
	"errors"
)

// sqliteLink runs each statement as it comes.
type sqliteLink struct {
	engine *sqlite
	// The driver would start a goroutine for every row to watch ctx, so it is checked between statements.
	ctx  context.Context
	conn *sql.Conn
	// tx is nil for a peek.
	tx *sql.Tx
	// prepared has the statements of a write, which are closed with its transaction.
	prepared map[string]*sql.Stmt
}

func (s *sqlite) begin(ctx context.Context, kind access) (_ link, err error) {
	l, pool := &sqliteLink{engine: s, ctx: ctx}, s.reader
	if kind == writing {
		l.prepared, pool = map[string]*sql.Stmt{}, s.writer
	}
	if l.conn, err = pool.Conn(ctx); err != nil || kind == peeking {
		return l, err
	}
	if l.tx, err = l.conn.BeginTx(context.Background(), nil); err != nil {
		l.release()
	}
	return l, err
}

func (l *sqliteLink) exec(statement string, args []any) error {
	_, err := l.run(statement, args)
	return err
}

// insertNumbered avoids RETURNING: it opens a savepoint, which would flush the search index at every row of an import.
func (l *sqliteLink) insertNumbered(statement string, args []any) (int64, error) {
	result, err := l.run(statement, args)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

func (l *sqliteLink) run(statement string, args []any) (_ sql.Result, err error) {
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	unwatched := context.Background()
	if len(args) == 0 || l.prepared == nil {
		return l.tx.ExecContext(unwatched, statement, args...)
	}
	prepared := l.prepared[statement]
	if prepared == nil {
		if kept := l.engine.kept[statement]; kept != nil {
			prepared = l.tx.StmtContext(unwatched, kept)
		} else if prepared, err = l.tx.PrepareContext(unwatched, statement); err != nil {
			return nil, err
		}
		l.prepared[statement] = prepared
	}
	return prepared.ExecContext(unwatched, withJSONLists(args)...)
}

func (l *sqliteLink) query(query string, args []any, read func(rows) error) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	send := l.conn.QueryContext
	if l.tx != nil {
		send = l.tx.QueryContext
	}
	rows, err := send(context.Background(), query, withJSONLists(args)...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err has told of any failure
	return errors.Join(read(rows), rows.Err())
}

func withJSONLists(args []any) []any {
	return withLists(args, func(slice any) any { return toJSON(slice) })
}

func (*sqliteLink) flush() error { return nil }

func (l *sqliteLink) commit() error {
	if l.tx == nil {
		return nil
	}
	return l.tx.Commit()
}

func (l *sqliteLink) release() {
	if l.tx != nil {
		_ = l.tx.Rollback() // a no-op after Commit
	}
	_ = l.conn.Close() // only returns it to the pool
	// The pool has one connection, so a statement can be kept only now that the transaction has let go of it.
	for statement := range l.prepared {
		if l.engine.kept[statement] == nil {
			l.engine.kept[statement], _ = l.engine.writer.PrepareContext(l.ctx, statement) // else the next write prepares it
		}
	}
}
