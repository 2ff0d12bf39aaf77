package sections

import (
	"cmp"
	"context"
	"os"
	"slices"
)

// EditsToPurge returns the saved edits of some sections, with those sections' whole ids.
// One that has since been removed by hand is found by its edits alone.
func (l *Library) EditsToPurge(ctx context.Context, ids []string) (doomed []Edit, wholeIDs []string, err error) {
	for _, id := range ids {
		found, findErr := l.find(ctx, id)
		if id = plainID(id); findErr == nil {
			id = found.section().Origin.SectionID()
		}
		edits, err := l.editsOf(id)
		if err != nil || (len(edits) == 0 && findErr != nil) {
			return nil, nil, cmp.Or(err, findErr)
		}
		doomed, wholeIDs = append(doomed, edits...), append(wholeIDs, id)
	}
	return doomed, wholeIDs, nil
}

// Purge destroys some saved edits, and those of the sections that some purged entries' texts were once in. No file is touched.
func (l *Library) Purge(ctx context.Context, doomed []Edit, entryIDs []string) error {
	// A claimed file may have had the text.
	if err := os.RemoveAll(l.Journal().claimsDir()); err != nil {
		return l.Journal().unusable(err)
	}
	if edits, err := l.Edits(); err != nil || len(edits) == 0 {
		return err
	}
	if err := l.Lock(ctx); err != nil {
		return err
	}
	defer l.Forget()
	edits, err := l.Edits()
	for _, edit := range edits {
		if entry := cmp.Or(edit.Moved, edit.SharedWith); entry != nil && slices.Contains(entryIDs, entry.ID) {
			ofSection, _ := l.editsOf(edit.SectionID()) // the journal has just been read
			doomed = append(doomed, ofSection...)
		}
	}
	return cmp.Or(err, l.Journal().purge(doomed))
}
