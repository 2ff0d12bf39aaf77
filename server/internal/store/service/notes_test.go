package service

import (
	"fmt"
	"testing"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func notes(task knowledge.Refresh) []string {
	return each(task.Notes, func(n knowledge.TaskNote) string { return fmt.Sprint(n.By, " ", n.Action, ": ", n.Text) })
}

func TestAgreeingLeavesAClaimAloneAndRaisesNoNewDoubt(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	holder, lead := c.assistant("holder"), c.person("lead")
	holder.claim(taskID)
	agreement := api.AgreeParams{RefreshID: taskID, Note: "It is 4000"}
	do(lead, api.AgreeRefresh, agreement)
	do(lead, api.AgreeRefresh, agreement)
	refused(lead, api.AgreeRefresh, api.AgreeParams{RefreshID: taskID, Note: "```\ncode\n```"}, knowledge.InvalidArgs, "no source code")
	Equal(t, []any{c.task(taskID).Status, notes(c.task(taskID))}, []any{knowledge.InProgress, []string{"lead agreed: It is 4000"}})

	repaired := do(holder, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID}))
	Equal(t, repaired.Repaired, api.Repaired{RefreshResolved: true})
	refused(lead, api.AgreeRefresh, agreement, knowledge.Conflict, "already closed")
}

func TestTheNotesOfAReleaseAndOfAReopenedVerdictReachTheNextHolderAndAnExport(t *testing.T) {
	c := newWorkspace(t)
	_, taskID := c.flagged()
	resolve := func(status knowledge.Status, note string) {
		do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: status, Note: note})
	}
	c.claim(taskID)
	resolve(knowledge.Pending, "Ask ops")
	c.claim(taskID)
	c.clock.Advance(knowledge.Lease)
	resolve(knowledge.Pending, "Too slow")
	resolve(knowledge.Rejected, "It is true")
	do(c, api.ReopenRefresh, api.ReopenParams{RefreshID: taskID})
	want := []string{"owner released: Ask ops", "owner released: Too slow", "owner rejected: It is true"}
	Equal(t, notes(c.claim(taskID).Refresh), want)

	other := freshStore(t)
	do(other, api.ImportRecords, api.RecordsParams{Records: do(c, api.ExportRecords, api.Page{}).Records})
	Equal(t, notes(other.task(taskID)), want)
}

func TestASectionsTaskKeepsItsLineAndLearnsItsNewName(t *testing.T) {
	c := newWorkspace(t)
	before, after := section("Ports", "one", 1).Ref(), section("Hosts", "one", 1).Ref()
	location := knowledge.Location{File: "AGENTS.md", Line: 7, Repository: "https://ann:secret@github.com/acme/shop.git"}
	flag := api.FlagParams{Section: before, Reason: "It moved", Location: &location}
	taskID := do(c, api.RequestRefresh, flag).ID
	stored := knowledge.Location{File: "/AGENTS.md", Line: 7, Repository: "https://github.com/acme/shop"}
	Equal(t, c.task(taskID).Reports[0].Location, &stored)

	flag.Seen = &api.Seen{Section: after}
	do(c, api.RequestRefresh, flag)
	task := c.task(taskID)
	Equal(t, []string{task.SubjectTitle, task.SubjectID, task.Section.Title}, []string{"Hosts", before.SectionID(), "Ports"})

	do(c, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, Seen: &api.Seen{Section: before}})
	Equal(t, c.task(taskID).SubjectTitle, "Ports")
}
