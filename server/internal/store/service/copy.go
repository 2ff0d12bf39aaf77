package service

import (
	"cmp"
	"slices"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	"freshet/server/internal/store"
)

// A page for a copy ends at this many changes, or with the change that takes its text past this many bytes.
const (
	copyPageChanges = 1000
	copyPageBytes   = 4 << 20
)

// copyChanges gives a copy its next page. The feed is never pruned and names all that changes, so a copy can be built from it alone.
func (u *unit) copyChanges(p api.CopyParams) (page api.CopyPage, err error) {
	from := p.After
	mark, err := u.markAt(from.End)
	if err != nil {
		return page, err
	}
	if mark != from.Mark {
		from = api.CopyPosition{}
	}
	page.StartsOver = from.Cursor == 0
	if page.Next.End, err = u.tx.ChangeCursor(); err != nil {
		return page, err
	}
	if page.Next.Mark, err = u.markAt(page.Next.End); err != nil {
		return page, err
	}
	changes, err := u.tx.ChangesAfter(from.Cursor, min(cmp.Or(p.Limit, copyPageChanges), copyPageChanges))
	if err != nil {
		return page, err
	}
	if err := u.fillCopyPage(&page, changes); err != nil {
		return page, err
	}
	page.Next.Cursor = from.Cursor + int64(len(page.Changes))
	// Release 0.1.0 imported tombstones without a row in the feed.
	if page.StartsOver || slices.ContainsFunc(page.Changes, leavesTombstone) {
		page.Tombstones, err = u.tx.Tombstones()
	}
	return page, err
}

// markAt is a digest of one change, or "" if the feed has no such. A change made after a restore differs at least in its time.
func (u *unit) markAt(cursor int64) (string, error) {
	if cursor == 0 {
		return "", nil
	}
	changes, err := u.tx.ChangesAfter(cursor-1, 1)
	if err != nil || len(changes) == 0 {
		return "", err
	}
	return knowledge.Digest(string(wire.Marshal(changes[0]))), nil
}

func leavesTombstone(change knowledge.Change) bool {
	return change.Action == knowledge.PurgeChange || change.Action == knowledge.TombstoneChange
}

func (u *unit) fillCopyPage(page *api.CopyPage, changes []knowledge.Change) error {
	hasEntry, hasTasks := map[string]bool{}, map[string]bool{}
	size := 0
	for _, change := range changes {
		if size > copyPageBytes {
			break
		}
		page.Changes = append(page.Changes, change)
		added, add := hasEntry, u.copyEntry
		if change.Action == knowledge.TaskChange {
			added, add = hasTasks, u.copyTasks
		}
		if leavesTombstone(change) || added[change.EntryID] {
			continue
		}
		added[change.EntryID] = true
		bytes, err := add(page, change.EntryID)
		if err != nil {
			return err
		}
		size += bytes
	}
	return nil
}

func (u *unit) copyEntry(page *api.CopyPage, id string) (bytes int, err error) {
	entry, found, err := u.tx.Entry(id)
	if err != nil || !found {
		return 0, err
	}
	versions, err := u.tx.Versions(id, 0, 0, store.WithContent)
	for _, version := range versions {
		bytes += len(version.Content)
	}
	slices.Reverse(versions)
	page.Entries = append(page.Entries, api.CopiedEntry{Versions: versions, Origin: entry.Origin})
	return bytes, err
}

func (u *unit) copyTasks(page *api.CopyPage, subjectID string) (bytes int, err error) {
	tasks, err := u.tx.TasksOf(subjectID, u.now)
	if err != nil {
		return 0, err
	}
	numbers, err := u.tx.TaskNumbersOf(subjectID)
	if err != nil {
		return 0, err
	}
	for i, task := range tasks {
		page.Tasks = append(page.Tasks, api.NumberedTask{Task: task, Number: numbers[i]})
		bytes += len(wire.Marshal(task))
	}
	return bytes, nil
}
