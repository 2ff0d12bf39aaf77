package store

// purgeBackups takes the workspace's purged entries out of the backups that migrations have kept, which stay fit to go back to.
// It covers earlier purges too, since release 0.2.0 left those in. It runs before the commit, so no purge is half made.
func (tx *Tx) purgeBackups() error {
	const query = `SELECT entry_id FROM tombstones t WHERE workspace_id = ?
		AND NOT EXISTS (SELECT 1 FROM entries e WHERE e.workspace_id = t.workspace_id AND e.id = t.entry_id)`
	ids, err := queryColumn[string](tx, query, tx.workspace)
	if err != nil {
		return err
	}
	return tx.engine.purgeBackups(tx, ids)
}

// formatWithOpenTasks is the first in which a workspace counts its open tasks.
const formatWithOpenTasks = 3
