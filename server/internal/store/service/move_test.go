package service

import (
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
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
	do(c, api.UpdateEntry, edit(repaired, "New.", api.Precondition{RefreshID: task}))
	do(c, api.UpdateEntry, edit(deleted, "Edited first.", api.Precondition{}))
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(deleted)})

	do(c, api.UndoChanges, spans(span(repaired, 1, 2), span(deleted, 1, 3), span(added, 0, 1)))
	Equal(t, []any{c.get(repaired).Content, c.task(task).Status}, []any{"Old.", knowledge.Pending})
	Equal(t, []any{c.get(deleted).Content, c.get(deleted).Archived, c.get(added).Archived}, []any{"A", false, true})
}

func TestAnUndoNeverDropsLaterWork(t *testing.T) {
	c := newWorkspace(t)
	other, id := c.add(memory("/", "Other", "A")), c.add(memory("/", "Busy", "One"))
	do(c, api.UpdateEntry, edit(id, "Two", api.Precondition{}))
	do(c, api.UpdateEntry, edit(id, "Three", api.Precondition{}))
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

func TestAMovedRuleStillAppliesSomewhere(t *testing.T) {
	c := newWorkspace(t)
	for _, move := range []struct {
		from, to, glob, want string
	}{
		{"/web", "/app", "web/ui/*.tsx", "app/ui/*.tsx"},
		{"/web", "/app", "**/*.tsx", "**/*.tsx"},
		{"/web", "/app", "{web,app}/*.tsx", "{web,app}/*.tsx"},
		{"/web", "/web/ui", "web/*.tsx", "web/ui/*.tsx"},
		{"/web", "/web/ui", "web/ui/*.tsx", "web/ui/*.tsx"},
		{"/web/ui", "/", "web/ui/*.tsx", "web/ui/*.tsx"},
		{"/", "/web", "web/**", "web/**"},
	} {
		id := c.add(rule(move.from, move.to+move.glob, knowledge.Medium, move.glob))
		moved := do(c, api.MoveEntries, api.MoveParams{IDs: []string{id}, To: knowledge.Path(move.to)})
		Equal(t, c.get(id).Globs, []string{move.want})
		do(c, api.UndoChanges, moved)
		Equal(t, c.get(id).Globs, []string{move.glob})
	}
	atRoot := c.add(rule("/", "Typed", knowledge.Medium, "web/**"))
	inBranch := c.add(rule("/web/ui", "Typed", knowledge.Medium, "web/**/*.tsx"))
	refused(c, api.MoveEntries, api.MoveParams{IDs: []string{atRoot}, To: "/app"}, knowledge.InvalidArgs, "apply nowhere")
	do(c, api.MoveEntries, api.MoveParams{Branches: []api.Branch{{From: "/web", To: "/app"}}})
	Equal(t, c.get(inBranch).Globs, []string{"app/**/*.tsx"})
}

func TestABranchMakesNoNewDuplicates(t *testing.T) {
	c := newWorkspace(t)
	for _, path := range []string{"/a/ui", "/a/ui", "/b/ui"} {
		do(c, api.CreateEntry, api.CreateParams{Fields: rule(path, "Twin", knowledge.Medium), AllowDuplicate: true})
	}
	refused(c, api.MoveEntries, api.MoveParams{Branches: []api.Branch{{From: "/a", To: "/b"}}}, knowledge.Duplicate, "/b/ui")
	both := []api.Branch{{From: "/a", To: "/c"}, {From: "/b", To: "/c"}}
	refused(c, api.MoveEntries, api.MoveParams{Branches: both}, knowledge.Duplicate, "/c/ui")
	Equal(t, len(do(c, api.MoveEntries, api.MoveParams{Branches: both[:1]}).Spans), 2)
}

func TestANarrowedBranchLeavesTheRest(t *testing.T) {
	c := newWorkspace(t)
	shown, hidden := c.add(rule("/web", "Shown", knowledge.Medium)), c.add(memory("/web", "Hidden", "A"))
	do(c, api.MoveEntries, api.MoveParams{Branches: []api.Branch{{From: "/web", To: "/app"}}, Kind: knowledge.Rule})
	Equal(t, []knowledge.Path{c.get(shown).NodePath, c.get(hidden).NodePath}, []knowledge.Path{"/app", "/web"})
}
