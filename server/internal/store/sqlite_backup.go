package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"freshet/server/internal/knowledge"
)

func (s *sqlite) backupFile(version int) string {
	return fmt.Sprintf("%s.format-%d.backup", s.path, version)
}

func (s *sqlite) backUpBeforeMigrating(tx *Tx, version int) error {
	target := s.backupFile(version)
	if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return copyFile(tx.ctx, s.path, target)
}

func (s *sqlite) purgeBackups(tx *Tx, ids []string) error {
	for version := 1; version < schemaVersion; version++ {
		file := s.backupFile(version)
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		backup := fileDB(file)
		err := backup.Write(tx.ctx, tx.workspace, func(old *Tx) error { return old.dropFromBackup(ids, version) })
		if err := errors.Join(err, backup.Close()); err != nil {
			return cmp.Or(tx.ctx.Err(), knowledge.Errorf(knowledge.Conflict,
				"Nothing was purged, since the text could not be taken out of %s, which an upgrade left beside the database. "+
					"Delete that backup, or make it writable, and purge again.", filepath.Base(file)))
		}
	}
	return nil
}

// dropFromBackup uses only tables and columns that every format has.
func (tx *Tx) dropFromBackup(ids []string, version int) error {
	held, err := tx.EntriesByID(ids, WithoutContent)
	if err != nil {
		return err
	}
	for id := range held {
		if err := cmp.Or(tx.DropEntry(id), tx.forgetResultsAbout(id)); err != nil {
			return err
		}
	}
	if version < formatWithOpenTasks {
		return nil
	}
	return tx.RecountOpenTasks()
}

// BackUp copies a SQLite file, which may be in use, to a new one. It does not migrate it.
func BackUp(ctx context.Context, file, target string) error {
	source := fileDB(file)
	defer func() { _ = source.Close() }() // it was only read
	workspaces, err := source.Workspaces(ctx)
	if err != nil {
		return err
	}
	if len(workspaces) == 0 {
		return knowledge.Errorf(knowledge.NotFound,
			"%s has no workspace, so it was not copied. Name the database that your server uses.", file)
	}
	return source.engine.explain(copyFile(ctx, file, target))
}

// copyFile has a connection of its own, since VACUUM cannot run in a transaction.
func copyFile(ctx context.Context, file, target string) error {
	empty, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return knowledge.Errorf(knowledge.InvalidArgs,
			"The backup cannot be written (%v). Give a new file in a folder that you can write to.", err)
	}
	source := newSQLitePool(fileURI(file, "mode=ro&_busy_timeout=5000"), 1)
	_, err = source.ExecContext(ctx, "VACUUM INTO ?", target)
	err = errors.Join(err, source.Close(), empty.Sync(), empty.Close())
	if err != nil {
		_ = os.Remove(target) // half a backup is worse than none
	}
	return err
}
