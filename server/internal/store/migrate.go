package store

import (
	"context"
	"embed"
	"io/fs"
	"path"
	"sync"

	"freshet/server/internal/knowledge"
)

// A step is a numbered file, followed by the file of the same name in its engine's folder, if there is one.
//
//go:embed migrations
var migrationFiles embed.FS

var migrationNames = sync.OnceValue(func() []string {
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql") // the pattern is constant
	return names
})

func migrationCount() int { return len(migrationNames()) }

// migrations returns the schema's steps in order. A released step never changes.
func migrations(e engine) (steps []string) {
	for _, name := range migrationNames() {
		shared, _ := migrationFiles.ReadFile(name) // embedded, so it is there
		steps = append(steps, e.migration(path.Base(name), string(shared)))
	}
	return steps
}

// ownMigration returns the part of a step that only one engine has, if any.
func ownMigration(engine, name string) string {
	own, _ := migrationFiles.ReadFile(path.Join("migrations", engine, name))
	return string(own)
}

func (db *DB) migrate(ctx context.Context, steps []string) error {
	return db.attempt(ctx, func() error {
		// Most opens find the schema current, and need neither the lock nor a writer.
		if !db.engine.isUnmade() {
			var current int
			err := db.transact(ctx, peeking, "", func(tx *Tx) (err error) {
				current, err = tx.knownVersion(len(steps), false)
				return err
			})
			if err != nil || current == len(steps) {
				return err
			}
		}
		return db.transact(ctx, writing, "", func(tx *Tx) error { return tx.applySteps(steps) })
	})
}

func (tx *Tx) applySteps(steps []string) error {
	// Read again under the lock: another process may have got here first.
	current, err := tx.knownVersion(len(steps), true)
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
	return tx.engine.setSchemaVersion(tx, len(steps))
}

// knownVersion returns how many steps the database has had, and refuses one that has had more than known.
func (tx *Tx) knownVersion(known int, forChange bool) (int, error) {
	version, err := tx.engine.schemaVersion(tx, forChange)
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
		"This workspace was saved by a newer Freshet (format %d; this one reads up to %d) and was left untouched. Update Freshet.", version, known)
}
