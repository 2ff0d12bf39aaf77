package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"

	"freshet/server/internal/knowledge"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations returns the schema's steps in order. A released step never changes.
var migrations = sync.OnceValue(func() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is constant
	steps := make([]string, len(names))
	for i, name := range names {
		text, _ := migrationFiles.ReadFile(name) // embedded, so it is there
		steps[i] = string(text)
	}
	return steps
})

func (db *DB) migrate(ctx context.Context, steps []string) error {
	return db.retryWhileBusy(ctx, func() error {
		// Most opens find the schema current, and need neither the lock nor a writer.
		if _, err := os.Stat(db.path); err == nil {
			var current int
			err := transact(ctx, db.reader, "", func(tx *Tx) (err error) {
				current, err = tx.schemaVersion(len(steps))
				return err
			})
			if err != nil || current == len(steps) {
				return err
			}
		}
		return transact(ctx, db.writer, "", func(tx *Tx) error { return db.applySteps(ctx, tx, steps) })
	})
}

func (db *DB) applySteps(ctx context.Context, tx *Tx, steps []string) error {
	// Read again under the lock: another process may have got here first.
	current, err := tx.schemaVersion(len(steps))
	if err != nil || current == len(steps) {
		return err
	}
	if current > 0 {
		if err := db.backUp(ctx, fmt.Sprintf("%s.format-%d.backup", db.path, current)); err != nil {
			return err
		}
	}
	for _, step := range steps[current:] {
		if err := tx.exec(step); err != nil {
			return err
		}
	}
	return tx.exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps)))
}

// backUp copies the database through a connection of its own, since VACUUM cannot run in a transaction.
func (db *DB) backUp(ctx context.Context, target string) error {
	if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	source := newPool(fileURI(db.path, "mode=ro"), 1)
	_, err := source.ExecContext(ctx, "VACUUM INTO ?", target)
	return errors.Join(err, source.Close())
}

// schemaVersion returns how many steps the database has had, and refuses one that has had more than known.
func (tx *Tx) schemaVersion(known int) (int, error) {
	version, err := scalar[int](tx, "PRAGMA user_version")
	if err == nil && version > known {
		err = knowledge.Errorf(knowledge.Internal,
			"This workspace was saved by a newer Freshet (format %d; this one reads up to %d) and was left untouched. Update Freshet.", version, known)
	}
	return version, err
}
