package store

import "context"

// After a write of this many changes, the indexes and their statistics are worth updating at once.
const bulkChanges = 1000

// Tx is a transaction on one workspace. No query of it can see another's rows.
type Tx struct {
	ctx       context.Context
	engine    engine
	dialect   *dialect
	conn      connection
	workspace string

	// The rest is what a write has yet to save.
	firstCursor, changeCursor int64
	openTaskDelta             int
	nodeDeltas                map[nodeKey]nodeCounts
	terms                     termQueue
	termDeltas                termTotals
	purged                    bool
	// owesBackups is set by a purge, which the backups of migrations have yet to follow.
	owesBackups bool
}

// Batch runs work that writes many rows, as an import does, in fewer round trips. Its queries see all that it
// has written. A statement that fails may be reported only by a later call, or by Batch itself.
func (tx *Tx) Batch(work func() error) error {
	return tx.conn.batch(work)
}

func (tx *Tx) beginWriting() error {
	version, cursor, err := tx.engine.lock(tx)
	if err != nil {
		return err
	}
	tx.firstCursor = cursor
	tx.changeCursor = cursor
	tx.nodeDeltas = map[nodeKey]nodeCounts{}
	// A newer release may have migrated the database since this process opened it.
	return refuseNewer(version, schemaVersion)
}

func (tx *Tx) isBulk() bool { return tx.changeCursor-tx.firstCursor >= bulkChanges }

func (tx *Tx) finishWriting() error {
	if err := tx.flushTerms(); err != nil {
		return err
	}
	if err := tx.saveNodeCounts(); err != nil {
		return err
	}
	if err := tx.engine.finishIndexing(tx); err != nil {
		return err
	}
	if tx.owesBackups {
		if err := tx.purgeBackups(); err != nil {
			return err
		}
	}
	if tx.changeCursor == tx.firstCursor && tx.openTaskDelta == 0 {
		return nil
	}
	return tx.exec("UPDATE workspaces SET change_cursor = ?, open_tasks = open_tasks + ? WHERE id = ?",
		tx.changeCursor, tx.openTaskDelta, tx.workspace)
}

func (tx *Tx) exec(statement string, args ...any) error { return tx.conn.exec(statement, args) }

// queryRows runs a query, and scans each row into the places that columns gives for a T.
func queryRows[T any](tx *Tx, columns func(*T) []any, query string, args ...any) ([]T, error) {
	items := []T{}
	err := tx.conn.query(query, args, func(rows rows) error {
		var item, zero T
		targets := columns(&item)
		for rows.Next() {
			item = zero
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			items = append(items, item)
		}
		return nil
	})
	return items, err
}

// queryColumn runs a query of one column.
func queryColumn[T any](tx *Tx, query string, args ...any) ([]T, error) {
	return queryRows(tx, func(value *T) []any { return []any{value} }, query, args...)
}

// queryValue returns the one value of a query, or the zero value when it has no row.
func queryValue[T any](tx *Tx, query string, args ...any) (T, error) {
	value, _, err := first(queryColumn[T](tx, query, args...))
	return value, err
}

// first returns the first of items, if there is one.
func first[T any](items []T, err error) (item T, found bool, _ error) {
	if err != nil || len(items) == 0 {
		return item, false, err
	}
	return items[0], true, nil
}
