package store

import "context"

// access is what a link is for.
type access int

const (
	// peeking is reading with no transaction.
	peeking access = iota
	reading
	writing
)

// link carries one transaction's statements to the database, in order. It may hold a statement back
// until it is flushed or committed, and a failure then shows there.
type link interface {
	// exec runs a statement that returns no rows. With no arguments it may be a script.
	exec(statement string, args []any) error
	// query hands a query's rows to read, by the time that flush returns.
	query(query string, args []any, read func(rows) error) error
	// insertNumbered runs an INSERT, and returns the new row's number.
	insertNumbered(statement string, args []any) (int64, error)
	flush() error
	commit() error
	// release undoes what was not committed, and gives the connection back.
	release()
}

// rows is what the two drivers' results have in common.
type rows interface {
	Next() bool
	Scan(targets ...any) error
}

func (db *DB) transact(ctx context.Context, kind access, workspaceID string, work func(*Tx) error) error {
	link, err := db.engine.begin(ctx, kind)
	if err != nil {
		return err
	}
	defer link.release() // it also frees the lock in a panic
	if err := work(&Tx{ctx: ctx, engine: db.engine, link: link, workspace: workspaceID, loaded: map[string]entryKeys{}}); err != nil {
		return err
	}
	return link.commit()
}

func (tx *Tx) exec(statement string, args ...any) error { return tx.link.exec(statement, args) }

// ask queues a query, so that it can share a round trip with the next. Its rows are
// scanned into the places that columns gives for a T, and handed to take one by one.
func ask[T any](tx *Tx, columns func(*T) []any, take func(T), query string, args ...any) error {
	return tx.link.query(query, args, func(rows rows) error {
		var item, zero T
		targets := columns(&item)
		for rows.Next() {
			item = zero
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			take(item)
		}
		return nil
	})
}

// collect runs a query, and returns its rows as ask scans them.
func collect[T any](tx *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	items := []T{}
	err := ask(tx, columns, func(item T) { items = append(items, item) }, query, args...)
	if err == nil {
		err = tx.link.flush()
	}
	return items, err
}

// askScalar is ask for a query of one value, which is the zero value when there is no row.
func askScalar[T any](tx *Tx, query string, args ...any) Answer[T] {
	var value T
	err := ask(tx, func(v *T) []any { return []any{v} }, func(v T) { value = v }, query, args...)
	return func() (T, error) {
		if err == nil {
			err = tx.link.flush()
		}
		return value, err
	}
}

// Answer waits for something that has been asked. What is asked before another query costs no round trip of its own.
type Answer[T any] func() (T, error)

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
	return askScalar[T](tx, query, args...)()
}
