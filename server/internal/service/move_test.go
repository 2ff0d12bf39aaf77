package service

import (
	"testing"

	"freshet/server/internal/api"
	"freshet/server/internal/knowledge"
	. "freshet/server/internal/testkit"
)

func TestABranchMovesWholeAndOneUndoBringsItBack(t *testing.T) {
	c := newWorkspace(t)
	all := []string{
		c.add(memory("/web", "Top", "A")), c.add(memory("/web/ui", "Deep", "B")),
		c.add(memory("/web-admin", "Beside", "C")), c.add(memory("/", "Loose", "D")),
	}
	places := func() []string { return each(all, func(id string) string { return string(c.get(id).NodePath) }) }

	moved := do(c, api.MoveEntries, api.MoveParams{IDs: all[3:], To: "apps", Branches: []api.Branch{{From: "web", To: "apps/web"}}})
	Equal(t, places(), []string{"/apps/web", "/apps/web/ui", "/web-admin", "/apps"})
	do(c, api.UndoChanges, moved)
	Equal(t, places(), []string{"/web", "/web/ui", "/web-admin", "/"})
}

func TestAMoveIsForAllOrNone(t *testing.T) {
	c := newWorkspace(t)
	c.add(memory("/there", "Taken", "A"))
	free, clashing := c.add(memory("/", "Free", "B")), c.add(memory("/", "Taken", "C"))
	refused(c, api.MoveEntries, api.MoveParams{IDs: []string{free, clashing}, To: "/there"}, knowledge.Duplicate)
	refused(c, api.MoveEntries, api.MoveParams{IDs: []string{free}, To: "../out"}, knowledge.InvalidArgs, "outside")
	refused(c, api.MoveEntries, api.MoveParams{IDs: []string{free}}, knowledge.InvalidArgs)
	refused(c, api.MoveEntries, api.MoveParams{Branches: []api.Branch{{To: "/x"}}}, knowledge.InvalidArgs)
}

func TestOneUndoTakesBackARepairADeleteAndANewEntry(t *testing.T) {
	c := newWorkspace(t)
	repaired, task := c.flagged()
	deleted, added := c.add(memory("/", "Deleted", "A")), c.add(memory("/", "Added", "B"))
	do(c, api.UpdateEntry, edit(repaired, "New.", api.Guard{RefreshID: task}))
	do(c, api.UpdateEntry, edit(deleted, "Edited first.", api.Guard{}))
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(deleted)})

	do(c, api.UndoChanges, spans(span(repaired, 1, 2), span(deleted, 1, 3), span(added, 0, 1)))
	Equal(t, []any{c.get(repaired).Content, c.task(task).Status}, []any{"Old.", knowledge.Pending})
	Equal(t, []any{c.get(deleted).Content, c.get(deleted).Archived, c.get(added).Archived}, []any{"A", false, true})
}

func TestAnUndoNeverDropsLaterWork(t *testing.T) {
	c := newWorkspace(t)
	other, id := c.add(memory("/", "Other", "A")), c.add(memory("/", "Busy", "One"))
	do(c, api.UpdateEntry, edit(id, "Two", api.Guard{}))
	do(c, api.UpdateEntry, edit(id, "Three", api.Guard{}))
	refused(c, api.UndoChanges, spans(span(other, 0, 1), span(id, 1, 2)), knowledge.Conflict, "changed again")
	refused(c, api.UndoChanges, spans(span(id, 3, 3)), knowledge.InvalidArgs)

	do(c, api.UndoChanges, spans(span(id, 2, 3)))
	do(c, api.UndoChanges, spans(span(id, 1, 2)))
	Equal(t, c.get(id).Content, "One")
}

func span(id string, before, after int) api.Span {
	return api.Span{ID: id, Before: before, After: after}
}

func spans(list ...api.Span) api.Spans { return api.Spans{Spans: list} }
