package store

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// maxQueued bounds the memory of a batch.
	maxQueued = 512
	// firstReplan is how many statements a batch runs before its plans are renewed, as they are again at each doubling.
	firstReplan     = 512
	rollbackTimeout = 2 * time.Second
)

// postgresRunner is what a pool and a transaction have in common.
type postgresRunner interface {
	Exec(ctx context.Context, statement string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, query string, args ...any) (pgx.Rows, error)
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

type postgresConnection struct {
	ctx    context.Context
	runner postgresRunner
	// tx is nil with noTransaction.
	tx pgx.Tx
	// openBatch is nil outside Tx.Batch.
	openBatch *postgresBatch
}

// postgresBatch has the statements that are yet to be sent. They go when there are many, or together with the next query.
type postgresBatch struct {
	queued *pgx.Batch
	// count includes those that were sent.
	count, replanAt int
}

func (p *postgres) begin(ctx context.Context, mode txMode) (connection, error) {
	if mode == noTransaction {
		return &postgresConnection{ctx: ctx, runner: p.reader}, nil
	}
	pool := p.reader
	if mode == readWrite {
		pool = p.writer
	}
	tx, err := pool.Begin(ctx)
	if err != nil {
		return nil, err
	}
	return &postgresConnection{ctx: ctx, runner: tx, tx: tx}, nil
}

func (c *postgresConnection) exec(statement string, args []any) error {
	if len(args) > 0 {
		statement = numberPlaceholders(statement)
	}
	if c.openBatch != nil {
		return c.enqueue(statement, args)
	}
	_, err := c.runner.Exec(c.ctx, statement, args...)
	return err
}

func (c *postgresConnection) query(query string, args []any, read func(rows) error) error {
	query = numberPlaceholders(query)
	if c.openBatch != nil {
		c.openBatch.queued.Queue(query, args...).Query(func(result pgx.Rows) error { return read(result) })
		return c.sendQueued()
	}
	result, err := c.runner.Query(c.ctx, query, args...)
	if err != nil {
		return err
	}
	defer result.Close()
	if err := read(result); err != nil {
		return err
	}
	return result.Err()
}

func (c *postgresConnection) insertNumbered(statement string, args []any) (int64, error) {
	var number int64
	err := c.query(statement+" RETURNING number", args, func(result rows) error {
		var err error
		for result.Next() {
			err = cmp.Or(err, result.Scan(&number))
		}
		return err
	})
	return number, err
}

func (c *postgresConnection) batch(work func() error) error {
	if c.openBatch != nil {
		return work()
	}
	c.openBatch = &postgresBatch{queued: &pgx.Batch{}, replanAt: firstReplan}
	defer func() { c.openBatch = nil }()
	if err := work(); err != nil {
		return err
	}
	return c.sendQueued()
}

func (c *postgresConnection) enqueue(statement string, args []any) error {
	batch := c.openBatch
	batch.queued.Queue(statement, args...)
	batch.count++
	if batch.count == batch.replanAt {
		// A plan that suited a table while it was empty may read all of it for each row that an import adds.
		batch.queued.Queue("DISCARD PLANS")
		batch.replanAt *= 2
	}
	if batch.queued.Len() < maxQueued {
		return nil
	}
	return c.sendQueued()
}

func (c *postgresConnection) sendQueued() error {
	queued := c.openBatch.queued
	if queued.Len() == 0 {
		return nil
	}
	c.openBatch.queued = &pgx.Batch{}
	return c.runner.SendBatch(c.ctx, queued).Close()
}

func (c *postgresConnection) commit() error {
	if c.tx == nil {
		return nil
	}
	return c.tx.Commit(c.ctx)
}

func (c *postgresConnection) release() {
	if c.tx == nil {
		return
	}
	// With the request's own context, which may have ended, pgx would close the connection.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.ctx), rollbackTimeout)
	defer cancel()
	_ = c.tx.Rollback(ctx) // a no-op after Commit
}

// numberPlaceholders writes each ? as $1, $2 and so on. Values are always arguments, so a statement has no other question mark.
func numberPlaceholders(statement string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(statement, "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}
