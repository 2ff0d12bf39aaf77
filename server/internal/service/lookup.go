package service

import (
	"strings"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
)

// entry finds an entry, archived or not. A kind, when given, must be the entry's.
func (u *unit) entry(id string, kind knowledge.Kind) (knowledge.Entry, error) {
	if err := knowledge.CheckEnum("kind", kind); err != nil {
		return knowledge.Entry{}, err
	}
	entry, err := findByID(u, "entry", "Search or list the entries to find it.", id, u.tx.Entry, u.tx.EntryIDs)
	if knowledge.CodeOf(err) == knowledge.NotFound {
		if task, isTask, _ := u.tx.Task(id, u.now); isTask {
			return entry, knowledge.Errorf(knowledge.NotFound, "%s is a refresh task. Its entry has the id %s.", id, task.EntryID)
		}
	}
	if err == nil && kind != "" && entry.Kind != kind {
		err = knowledge.Errorf(knowledge.NotFound, "Entry %s is a %s, not a %s. Ask for it as a %[2]s.", entry.ID, entry.Kind, kind)
	}
	return entry, err
}

func checkLive(entry knowledge.Entry) error {
	if entry.Archived {
		return knowledge.Errorf(knowledge.Conflict, "Entry %s was deleted and is in the archive. Restore it first.", entry.ID)
	}
	return nil
}

func (u *unit) task(id string) (knowledge.Task, error) {
	load := func(id string) (knowledge.Task, bool, error) { return u.tx.Task(id, u.now) }
	task, err := findByID(u, "refresh task", "List the refresh tasks to find it.", id, load, u.tx.TaskIDs)
	if knowledge.CodeOf(err) == knowledge.NotFound {
		if open, isFlagged, _ := u.tx.OpenTaskOf(id, u.now); isFlagged {
			return task, knowledge.Errorf(knowledge.NotFound, "%s is an entry. Its open task has the id %s.", id, open.ID)
		}
	}
	return task, err
}

// findByID lets a person shorten an id to a unique prefix. An assistant must give it
// whole, so that an id that it made up cannot land on some entry by chance.
func findByID[T any](u *unit, noun, advice, id string, load func(string) (T, bool, error), complete func(string) ([]string, error)) (item T, err error) {
	id = strings.ToLower(strings.TrimSpace(id))
	if id == "" {
		return item, knowledge.Errorf(knowledge.InvalidArgs, "The %s's id is missing. %s", noun, advice)
	}
	var matches []string
	if knowledge.IsID(id) {
		var found bool
		if item, found, err = load(id); found || err != nil {
			return item, err
		}
		if u.actor.IsPerson() {
			if matches, err = complete(id); err != nil {
				return item, err
			}
		}
	}
	switch len(matches) {
	case 0:
		return item, knowledge.Errorf(knowledge.NotFound, "No %s has the id %s. %s", noun, knowledge.Quote(id), advice)
	case 1:
		item, _, err = load(matches[0])
		return item, err
	}
	return item, knowledge.Errorf(knowledge.InvalidArgs, "More than one %s starts with %s: %s. Give more of the id.", noun, knowledge.Quote(id), strings.Join(matches, ", "))
}

// probe is the limit to query with: one more, to learn whether a next page exists.
func probe(limit int) int {
	if limit == 0 {
		return 0
	}
	return limit + 1
}

// cutPage drops the probe's extra item, and returns the cursor of the next page if there is one.
func cutPage[T any](page api.Page, items []T, cursorAfter func(T) string) ([]T, string) {
	if page.Limit == 0 || len(items) <= page.Limit {
		return items, ""
	}
	return items[:page.Limit], cursorAfter(items[page.Limit-1])
}

// checkCursor refuses a cursor that should be an id and names nothing.
func checkCursor(cursor string, complete func(string) ([]string, error)) error {
	if cursor == "" {
		return nil
	}
	ids, err := complete(cursor)
	if err == nil && (len(ids) == 0 || ids[0] != cursor) {
		return api.BadCursor(cursor)
	}
	return err
}
