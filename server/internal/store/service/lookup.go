package service

import (
	"strings"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
)

// entry finds an entry, archived or not. A kind, when given, must be the entry's.
func (u *unit) entry(id string, kind knowledge.Kind) (knowledge.Entry, error) {
	if err := knowledge.CheckEnum("kind", kind); err != nil {
		return knowledge.Entry{}, err
	}
	if knowledge.IsSectionID(id) {
		return knowledge.Entry{}, knowledge.Errorf(knowledge.NotFound,
			"%s is a section of an instruction file. Only a checkout has its text, so ask for it in one.", id)
	}
	entries := finder[knowledge.Entry]{"entry", "Search or list the entries to find it.", u.tx.Entry, u.tx.EntryIDs}
	entry, err := entries.find(id, u.actor)
	if knowledge.CodeOf(err) == knowledge.NotFound {
		if task, isTask, _ := u.tx.Task(id, u.now); isTask {
			return entry, knowledge.Errorf(knowledge.NotFound, "%s is a refresh task. Its subject has the id %s.", id, task.SubjectID)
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
	tasks := finder[knowledge.Task]{"refresh task", "List the refresh tasks to find it.", load, u.tx.TaskIDs}
	task, err := tasks.find(id, u.actor)
	if knowledge.CodeOf(err) == knowledge.NotFound {
		if open, isFlagged, _ := u.tx.OpenTaskOf(id, u.now); isFlagged {
			return task, knowledge.Errorf(knowledge.NotFound, "%s is not a task. Its open task has the id %s.", id, open.ID)
		}
	}
	return task, err
}

func plainID(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

// distinctIDs drops the repeats from a request's ids, each of which would cost a query under the lock.
func distinctIDs(ids []string) (distinct []string) {
	seen := map[string]bool{}
	for _, id := range ids {
		if !seen[plainID(id)] {
			seen[plainID(id)] = true
			distinct = append(distinct, id)
		}
	}
	return distinct
}

// finder looks up entries or tasks by id.
type finder[T any] struct {
	noun, advice string
	load         func(id string) (T, bool, error)
	withPrefix   func(prefix string) ([]string, error)
}

// find lets a person shorten an id to a unique prefix. An assistant must give it
// whole, so that an id that it made up cannot land on some entry by chance.
func (f finder[T]) find(id string, actor knowledge.Actor) (T, error) {
	var none T
	id = plainID(id)
	if id == "" {
		return none, knowledge.Errorf(knowledge.InvalidArgs, "The %s's id is missing. %s", f.noun, f.advice)
	}
	if !knowledge.IsID(id) {
		return none, f.notFound(id)
	}
	item, found, err := f.load(id)
	if err != nil || found {
		return item, err
	}
	if !actor.IsPerson() {
		return none, f.notFound(id)
	}
	matches, err := f.withPrefix(id)
	switch {
	case err != nil:
		return none, err
	case len(matches) == 0:
		return none, f.notFound(id)
	case len(matches) > 1:
		return none, knowledge.Errorf(knowledge.InvalidArgs,
			"More than one %s starts with %s: %s. Give more of the id.", f.noun, knowledge.Quote(id), strings.Join(matches, ", "))
	}
	item, _, err = f.load(matches[0])
	return item, err
}

func (f finder[T]) notFound(id string) error {
	return knowledge.Errorf(knowledge.NotFound, "No %s has the id %s. %s", f.noun, knowledge.Quote(id), f.advice)
}

// queryLimit is the limit to query with: one more, to learn whether a next page exists.
func queryLimit(limit int) int {
	if limit == 0 {
		return 0
	}
	return limit + 1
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
