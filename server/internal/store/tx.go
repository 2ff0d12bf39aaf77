package store

import "context"

// After a write of this many changes, the indexes and their statistics are worth tending at once.
const bulkChanges = 1000

// Tx is a transaction on one workspace. No query of it can see another's rows.
type Tx struct {
	ctx       context.Context
	engine    engine
	link      link
	workspace string
	// loaded spares later queries about the entries that the transaction has read, by id.
	loaded map[string]entryKeys

	// The rest is what a write has yet to save.
	firstCursor, changeCursor int64
	openTaskDelta             int
	nodeDeltas                map[nodeKey]nodeCounts
	terms                     termQueue
	termDeltas                termTotals
	purged                    bool
}

func (tx *Tx) beginWriting() error {
	version, cursor, err := tx.engine.lock(tx)
	if err != nil {
		return err
	}
	tx.firstCursor, tx.changeCursor = cursor, cursor
	tx.nodeDeltas = map[nodeKey]nodeCounts{}
	// A newer release may have migrated the database since this process opened it.
	return refuseNewer(version, migrationCount())
}

func (tx *Tx) isBulk() bool { return tx.changeCursor-tx.firstCursor >= bulkChanges }

func (tx *Tx) finishWriting() error {
	if err := tx.flushTerms(); err != nil {
		return err
	}
	if err := tx.saveNodeCounts(); err != nil {
		return err
	}
	if err := tx.engine.finishIndexing(tx); err != nil || (tx.changeCursor == tx.firstCursor && tx.openTaskDelta == 0) {
		return err
	}
	return tx.exec("UPDATE workspaces SET change_cursor = ?, open_tasks = open_tasks + ? WHERE id = ?", tx.changeCursor, tx.openTaskDelta, tx.workspace)
}
