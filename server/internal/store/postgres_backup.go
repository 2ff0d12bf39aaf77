package store

import (
	"cmp"
	"fmt"

	"github.com/jackc/pgx/v5"

	"freshet/server/internal/knowledge"
)

func backupTable(version int, table string) string {
	return pgx.Identifier{fmt.Sprintf("backup_%d_%s", version, table)}.Sanitize()
}

// backUpBeforeMigrating copies each table to one beside it, which takes no privilege that migrating does not.
func (*postgres) backUpBeforeMigrating(tx *Tx, version int) error {
	tables, err := queryColumn[string](tx,
		"SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND NOT starts_with(tablename, 'backup_')")
	if err != nil {
		return err
	}
	for _, table := range tables {
		source := pgx.Identifier{table}.Sanitize()
		backup := backupTable(version, table)
		if err := tx.exec(fmt.Sprintf("DROP TABLE IF EXISTS %s; CREATE TABLE %[1]s AS TABLE %s", backup, source)); err != nil {
			return err
		}
	}
	return nil
}

func (*postgres) purgeBackups(tx *Tx, ids []string) error {
	for version := 1; version < schemaVersion; version++ {
		if err := (tableBackup{tx, version}).purge(ids); err != nil {
			return err
		}
	}
	return nil
}

// tableBackup is the tables that one migration copied. They have no keys, so no delete cascades, and an admin may have dropped any.
type tableBackup struct {
	tx      *Tx
	version int
}

func (b tableBackup) has(table string) (bool, error) {
	return queryValue[bool](b.tx, "SELECT to_regclass(?) IS NOT NULL", backupTable(b.version, table))
}

// change runs a statement on one of the tables, if it is there. The statement has %s for the table's name.
func (b tableBackup) change(table, statement string, args ...any) error {
	if exists, err := b.has(table); err != nil || !exists {
		return err
	}
	return b.tx.exec(fmt.Sprintf(statement, backupTable(b.version, table)), args...)
}

func (b tableBackup) purge(ids []string) error {
	if err := b.unindex(ids); err != nil {
		return err
	}
	for table, isPurged := range map[string]string{
		"entries":  "id = ANY(?)",
		"versions": "entry_id = ANY(?)",
		"tasks":    "entry_id = ANY(?)",
		"requests": "EXISTS (SELECT 1 FROM unnest(CAST(? AS text[])) purged WHERE strpos(result, purged) > 0)",
	} {
		if err := b.change(table, "DELETE FROM %s WHERE workspace_id = ? AND "+isPurged, b.tx.workspace, ids); err != nil {
			return err
		}
	}
	if hasTasks, err := b.has("tasks"); err != nil || !hasTasks || b.version < formatWithOpenTasks {
		return err
	}
	count := "(SELECT count(*) FROM " + backupTable(b.version, "tasks") + " t WHERE t.workspace_id = w.id AND " + isOpen + ")"
	return b.change("workspaces", "UPDATE %s w SET open_tasks = "+count+" WHERE id = ?", b.tx.workspace)
}

// unindex takes the entries that were live at the time out of the derived tables.
func (b tableBackup) unindex(ids []string) error {
	if exists, err := b.has("entries"); err != nil || !exists {
		return err
	}
	type row struct {
		number int64
		kind   knowledge.Kind
		path   knowledge.Path
	}
	query := "SELECT number, kind, node_path FROM " + backupTable(b.version, "entries") +
		" WHERE workspace_id = ? AND id = ANY(?) AND NOT archived"
	live, err := queryRows(b.tx, func(r *row) []any { return []any{&r.number, &r.kind, &r.path} }, query, b.tx.workspace, ids)
	if err != nil {
		return err
	}
	const uncount = `UPDATE %s SET total = total - 1, own = own - CAST(path = ? AS integer)
		WHERE workspace_id = ? AND kind = ? AND path = ANY(?)`
	for _, entry := range live {
		err := cmp.Or(
			b.change("places", "DELETE FROM %s WHERE entry_number = ?", entry.number),
			b.change("entry_terms", "DELETE FROM %s WHERE entry_number = ?", entry.number),
			b.change("nodes", uncount, entry.path, b.tx.workspace, entry.kind, knowledge.Names(entry.path.Lineage()...)),
		)
		if err != nil {
			return err
		}
	}
	return b.change("nodes", "DELETE FROM %s WHERE total = 0")
}
