package store

import (
	"context"
	"errors"
	"fmt"
	"math/bits"

	"github.com/jackc/pgx/v5"
)

const (
	// mostQueued bounds the memory of statements that are held back.
	mostQueued = 512
	// firstReplan is how many statements a write runs before its plans are renewed, as they are again at each doubling.
	firstReplan = 512
)

var errDiedIdle = errors.New("the connection was lost before it was used")

// postgresLink holds statements back until an answer is needed, and sends them in one round trip.
type postgresLink struct {
	ctx    context.Context
	pool   *postgresPool
	conn   *pooledConn
	access access
	queued *pgx.Batch
	// awaitsRows is set while a query is queued.
	awaitsRows bool
	// execs counts the statements of a write.
	execs int
	// answered is set once the database has answered anything.
	answered, committed bool
	// failure is kept, since PostgreSQL would take a later COMMIT for a ROLLBACK and report no error.
	failure error
}

func (p *postgres) begin(ctx context.Context, kind access) (_ link, err error) {
	l := &postgresLink{ctx: ctx, pool: p.reader, access: kind, queued: &pgx.Batch{}}
	if kind == writing {
		l.pool = p.writer
	}
	if l.conn, err = l.pool.Acquire(ctx); err != nil {
		return nil, err
	}
	if isInTransaction(l.conn) {
		l.queued.Queue("COMMIT")
	}
	if kind != peeking {
		l.queued.Queue("BEGIN")
	}
	return l, nil
}

func (l *postgresLink) exec(statement string, args []any) error {
	if len(args) == 0 {
		return l.runScript(statement)
	}
	l.queued.Queue(inPostgresWords(statement), withArrays(args)...)
	// A plan that suited a table while it was empty may read all of it for each row that an import adds.
	if l.execs++; l.execs >= firstReplan && bits.OnesCount(uint(l.execs)) == 1 {
		l.queued.Queue("DISCARD PLANS")
	}
	if l.access != writing || l.queued.Len() >= mostQueued {
		return l.flush()
	}
	return l.failure
}

// runScript has a round trip of its own: a script cannot be prepared.
func (l *postgresLink) runScript(script string) error {
	if l.flush() == nil {
		_, l.failure = l.conn.Value().Exec(l.ctx, script)
	}
	return l.failure
}

func (l *postgresLink) query(query string, args []any, read func(rows) error) error {
	l.awaitsRows = true
	l.queued.Queue(inPostgresWords(query), withArrays(args)...).Query(func(rows pgx.Rows) error { return read(rows) })
	return l.failure
}

func (l *postgresLink) insertNumbered(statement string, args []any) (number int64, err error) {
	l.queued.Queue(inPostgresWords(statement+" RETURNING number"), args...).QueryRow(func(row pgx.Row) error { return row.Scan(&number) })
	err = l.flush()
	return number, err
}

func (l *postgresLink) flush() error {
	if l.failure != nil || l.queued.Len() == 0 {
		return l.failure
	}
	batch := l.queued
	l.queued, l.awaitsRows = &pgx.Batch{}, false
	if l.failure = l.conn.Value().SendBatch(l.ctx, batch).Close(); !l.answered && l.ctx.Err() == nil && l.conn.Value().IsClosed() && isUnreachable(l.failure) {
		l.failure = fmt.Errorf("%w: %w", errDiedIdle, l.failure)
	}
	l.answered = true
	return l.failure
}

func (l *postgresLink) commit() error {
	if l.access == writing {
		// An answer that cannot be read must stop the commit.
		if l.awaitsRows {
			_ = l.flush() // a failure is kept
		}
		l.queued.Queue("COMMIT")
	}
	err := l.flush()
	l.committed = err == nil
	return err
}

func (l *postgresLink) release() {
	if l.committed && isInTransaction(l.conn) {
		l.pool.leaveOpen(l.conn)
	} else {
		endAndRelease(l.conn, "ROLLBACK")
	}
}
