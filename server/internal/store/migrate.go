package store

import (
	"context"
	"embed"
	"io/fs"

	"freshet/server/internal/knowledge"
)

// schemaVersion is the format that this release writes: the number of files in each engine's folder of migrations.
const schemaVersion = 6

//go:embed migrations
var migrationFiles embed.FS

// migrations returns the schema's steps in order. A released step never changes.
func migrations(e engine) []string {
	names, _ := fs.Glob(migrationFiles, e.dialect().migrations+"/*.sql") // the pattern is well formed
	steps := make([]string, len(names))
	for i, name := range names {
		script, _ := migrationFiles.ReadFile(name) // embedded, so it is there
		steps[i] = string(script)
	}
	return steps
}

func (db *DB) migrate(ctx context.Context, steps []string) error {
	// Most opens find the schema current, and need neither the lock nor a writer.
	if db.engine.exists() {
		var current int
		err := db.ReadOne(ctx, "", func(tx *Tx) (err error) {
			current, err = tx.checkedVersion(len(steps))
			return err
		})
		if err != nil || current == len(steps) {
			return err
		}
	}
	return db.run(ctx, readWrite, "", func(tx *Tx) error { return tx.applySteps(steps) })
}

func (tx *Tx) applySteps(steps []string) error {
	if err := tx.engine.lockSchema(tx); err != nil {
		return err
	}
	// Another process may have migrated while this one waited for the lock.
	current, err := tx.checkedVersion(len(steps))
	if err != nil || current == len(steps) {
		return err
	}
	if current > 0 {
		if err := tx.engine.backUpBeforeMigrating(tx, current); err != nil {
			return err
		}
	}
	for _, step := range steps[current:] {
		if err := tx.exec(step); err != nil {
			return err
		}
	}
	return tx.engine.setStoredVersion(tx, len(steps))
}

// checkedVersion returns how many steps the database has had, and refuses one that has had more than known.
func (tx *Tx) checkedVersion(known int) (int, error) {
	version, err := tx.engine.storedVersion(tx)
	if err != nil {
		return 0, err
	}
	return version, refuseNewer(version, known)
}

func refuseNewer(version, known int) error {
	if version <= known {
		return nil
	}
	return knowledge.Errorf(knowledge.Internal,
		"This workspace was saved by a newer Freshet (format %d; this one reads up to %d) and was left untouched. Update Freshet.",
		version, known)
}
