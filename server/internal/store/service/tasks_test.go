package service

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

func TestFlagOpensAPendingTaskAndLeavesTheEntryAlone(t *testing.T) {
	c := newWorkspace(t)
	id := c.add(memory("/src", "Auth", "Old."))
	before := c.get(id)
	flagged := c.assistant("chat").flag(id, "It moved")

	Equal(t, []any{flagged.Status, flagged.Kind, flagged.AlreadyPending, flagged.FlaggedVersion},
		[]any{knowledge.Pending, knowledge.Drift, false, 1})
	Equal(t, c.task(flagged.ID).FlaggedBy, knowledge.Author{Person: "owner", Assistant: "chat", Branch: "main", Commit: "abc123"})
	before.Warnings = []knowledge.Warning{knowledge.TaskWarning(flagged.ID, "It moved")}
	Equal(t, c.get(id), before)
}

func TestFlaggingAgainJoinsTheTaskAndKeepsTheNewestTenReports(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	again := c.flag(id, " it  MOVED ")
	Equal(t, []any{again.ID, again.AlreadyPending, reasons(again.Refresh)}, []any{taskID, true, []string{"It moved"}})

	c.claim(taskID)
	var want []string
	for i := range 12 {
		want = append(want, fmt.Sprint("Reason ", i))
		Equal(t, c.flag(id, want[i]).ID, taskID)
	}
	task := c.task(taskID)
	Equal(t, []any{task.Status, task.Reason, reasons(task)}, []any{knowledge.InProgress, "It moved", want[2:]})
}

func TestClaimStartsALeaseThatItsTokenRenews(t *testing.T) {
	c := newWorkspace(t).assistant("chat")
	_, taskID := c.flagged()
	brief := c.claim(taskID)
	Equal(t, []any{brief.Status, brief.LeaseEndsAt, brief.Subject.Body},
		[]any{knowledge.InProgress, c.clock.Now().Add(30 * time.Minute), "Old."})
	Contains(t, brief.AIInstructions, `branch "main" at commit abc123`, "release the task", "pathrule_update_memory")

	c.clock.Advance(20 * time.Minute)
	renewed := do(c, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, ClaimToken: brief.ClaimToken})
	Equal(t, renewed.ClaimToken, brief.ClaimToken)
	c.clock.Advance(20 * time.Minute)
	Equal(t, c.task(taskID).Status, knowledge.InProgress)
}

func TestAClaimedTaskRefusesEverybodyElse(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	holder := c.assistant("holder")
	holder.claim(taskID)
	says := []string{"holder for owner", "2026-06-01T12:30:00Z"}

	for _, other := range []caller{c, c.assistant("other")} {
		refused(other, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID}, knowledge.Claimed, says...)
		refused(other, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: knowledge.Rejected}, knowledge.Claimed, says...)
		refused(other, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: knowledge.Pending}, knowledge.Claimed, says...)
		refused(other, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID, ExpectedVersion: 1}),
			knowledge.Claimed, says...)
		deletion := api.DeleteParams{EntryIDs: ids(id), Precondition: api.Precondition{RefreshID: taskID}}
		refused(other, api.DeleteEntries, deletion, knowledge.Claimed, says...)
	}
	// A second chat in the holder's own process has no token.
	refused(holder, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID}, knowledge.Claimed)
	wrongToken := api.ResolveParams{RefreshID: taskID, Status: knowledge.Applied, ClaimToken: "wrong"}
	refused(holder, api.ResolveRefresh, wrongToken, knowledge.Claimed)
}

func TestOnlyAPersonCanForceAClaim(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	c.assistant("holder").claim(taskID)
	refused(c.assistant("other"), api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, Force: true}, knowledge.PermissionDenied)
	Equal(t, do(c, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, Force: true}).ClaimedBy, "owner")
	Equal(t, do(c.person("teammate"), api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID, Force: true})).RefreshResolved,
		true)
}

func TestTheTokenMayBeLeftOutOnlyByWhoeverTookTheClaim(t *testing.T) {
	c := newWorkspace(t)
	for _, holder := range []caller{c, c.assistant("chat")} {
		_, taskID := c.flagged()
		holder.claim(taskID)
		verdict := api.ResolveParams{RefreshID: taskID, Status: knowledge.Applied}
		refused(c.person("teammate"), api.ResolveRefresh, verdict, knowledge.Claimed)
		Equal(t, do(holder, api.ResolveRefresh, verdict).Status, knowledge.Applied)
	}
	_, taskID := c.flagged()
	token := c.assistant("first").claim(taskID).ClaimToken
	withToken := api.ResolveParams{RefreshID: taskID, Status: knowledge.Applied, ClaimToken: token}
	Equal(t, do(c.assistant("restarted"), api.ResolveRefresh, withToken).Status, knowledge.Applied)
}

func TestReleaseReturnsATaskToPending(t *testing.T) {
	c := newWorkspace(t)
	_, taskID := c.flagged()
	c.claim(taskID)
	released := do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: knowledge.Pending})
	Equal(t, []any{released.Status, released.ClaimedBy}, []any{knowledge.Pending, ""})
	Equal(t, c.assistant("next").claim(taskID).Status, knowledge.InProgress)
}

func TestALeaseRunsOut(t *testing.T) {
	c := newWorkspace(t)
	_, taskID := c.flagged()
	c.assistant("slow").claim(taskID)
	pending := api.ListRefreshesParams{Statuses: []knowledge.Status{knowledge.Pending}}

	c.clock.Advance(30*time.Minute - time.Millisecond)
	Equal(t, []any{c.task(taskID).Status, do(c, api.ListRefreshes, pending).Total}, []any{knowledge.InProgress, 0})
	c.clock.Advance(time.Millisecond)
	Equal(t, []any{c.task(taskID).Status, c.task(taskID).ClaimedBy, do(c, api.ListRefreshes, pending).Total},
		[]any{knowledge.Pending, "", 1})
	Equal(t, c.assistant("next").claim(taskID).ClaimedBy, "next for owner")
}

func TestASlowHolderCanFinishUnlessAnotherTookTheTask(t *testing.T) {
	c := newWorkspace(t)
	slow := c.assistant("slow")
	id, taskID := c.flagged()
	slow.claim(taskID)
	c.clock.Advance(time.Hour)
	Equal(t, do(slow, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID})).RefreshResolved, true)

	_, taskID = c.flagged()
	lost := api.ResolveParams{RefreshID: taskID, Status: knowledge.Rejected, ClaimToken: slow.claim(taskID).ClaimToken}
	c.clock.Advance(time.Hour)
	c.assistant("next").claim(taskID)
	refused(slow, api.ResolveRefresh, lost, knowledge.Claimed)
	c.clock.Advance(time.Hour)
	refused(slow, api.ResolveRefresh, lost, knowledge.Claimed, "no longer holds")
	lost.ClaimToken = ""
	refused(slow, api.ResolveRefresh, lost, knowledge.Claimed, "no longer holds")
}

func TestAnUpdateOrDeleteWithTheTaskAppliesIt(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	repaired := do(c, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID, RefreshNote: "Fixed"}))
	task := c.task(taskID)
	Equal(t, []any{repaired.RefreshResolved, len(repaired.Warnings), task.Status, task.Note, task.ClosedByVersion},
		[]any{true, 0, knowledge.Applied, "Fixed", 2})
	Equal(t, do(c, api.GetHistory, api.HistoryParams{ID: id}).Versions[0].RefreshID, taskID)

	id, taskID = c.flagged()
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id), Precondition: api.Precondition{RefreshID: taskID}})
	Equal(t, []any{c.task(taskID).Status, c.get(id).Archived}, []any{knowledge.Applied, true})
}

func TestARepairIsRefusedWhole(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	other, _ := c.flagged()
	refused(c, api.UpdateEntry, edit(other, "New.", api.Precondition{RefreshID: taskID}), knowledge.InvalidArgs, "is about entry "+id)
	refused(c, api.UpdateEntry, edit(id, " ", api.Precondition{RefreshID: taskID}), knowledge.InvalidArgs, "content is empty")

	do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: knowledge.Rejected})
	refused(c, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID}), knowledge.Conflict, "already closed as rejected")
	refused(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id), Precondition: api.Precondition{RefreshID: taskID}},
		knowledge.Conflict)
}

func TestResolveClosesATaskOnce(t *testing.T) {
	c := newWorkspace(t)
	opposites := map[knowledge.Status]knowledge.Status{knowledge.Applied: knowledge.Rejected, knowledge.Rejected: knowledge.Applied}
	for status, opposite := range opposites {
		id, taskID := c.flagged()
		closed := do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: status, Note: "Looked"})
		Equal(t, []any{closed.Status, closed.Note, closed.ClosedBy, c.get(id).Version, len(c.get(id).Warnings)},
			[]any{status, "Looked", "owner", 1, 0})

		cursor := c.cursor()
		Equal(t, do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: status, Note: "Again"}).Note, "Looked")
		Equal(t, c.cursor(), cursor)
		refused(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: opposite}, knowledge.Conflict)
		refused(c, api.ResolveRefresh, api.ResolveParams{RefreshID: taskID, Status: knowledge.Pending}, knowledge.Conflict)
		refused(c, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID}, knowledge.Conflict)

		verdicts := c.claim(c.flag(id, "Again").ID).EarlierVerdicts
		Equal(t, []any{len(verdicts), verdicts[0].Status, verdicts[0].Note}, []any{1, status, "Looked"})
	}
}

func TestDeletingSupersedesATaskAndRestoringReopensIt(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	c.assistant("chat").claim(taskID)
	do(c, api.DeleteEntries, api.DeleteParams{EntryIDs: ids(id)})
	Equal(t, c.task(taskID).Status, knowledge.Superseded)

	restored := do(c, api.RestoreEntries, ids(id)).Entries[0]
	Equal(t, []any{c.task(taskID).Status, c.task(taskID).ClosedBy, restored.OpenTaskID()}, []any{knowledge.Pending, "", taskID})
}

func TestRevertingARepairReopensItsTask(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	do(c, api.UpdateEntry, edit(id, "Repaired.", api.Precondition{RefreshID: taskID}))
	do(c, api.UpdateEntry, edit(id, "Polished.", api.Precondition{}))

	do(c, api.UpdateEntry, api.UpdateParams{ID: id, RevertTo: new(2)})
	Equal(t, c.task(taskID).Status, knowledge.Applied)
	Equal(t, do(c, api.UpdateEntry, api.UpdateParams{ID: id, RevertTo: new(1)}).OpenTaskID(), taskID)
	Equal(t, c.task(taskID).Status, knowledge.Pending)
}

func TestAReopenedTaskMergesIntoAnOpenOne(t *testing.T) {
	c := newWorkspace(t)
	id, first := c.flagged()
	do(c, api.UpdateEntry, edit(id, "Repaired.", api.Precondition{RefreshID: first}))
	second := c.flag(id, "The repair is wrong").ID
	do(c, api.UpdateEntry, api.UpdateParams{ID: id, RevertTo: new(1)})

	open := do(c, api.ListRefreshes, api.ListRefreshesParams{}).Refreshes
	Equal(t, []any{len(open), open[0].ID, reasons(open[0])}, []any{1, second, []string{"The repair is wrong", "It moved"}})
	Contains(t, c.task(first).Note, second)
}

func TestAnEditWithoutTheTaskLeavesItOpen(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	Equal(t, c.task(taskID).EditedSinceFlagged, false)
	do(c, api.UpdateEntry, edit(id, "New.", api.Precondition{}))
	Equal(t, []any{c.task(taskID).Status, c.task(taskID).EditedSinceFlagged}, []any{knowledge.Pending, true})
}

func TestTheBaseOfARepairIsFixedWhenTheTokenIsIssued(t *testing.T) {
	c := newWorkspace(t)
	chat := c.assistant("chat")
	id, taskID := c.flagged()
	refused(chat, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID}), knowledge.InvalidArgs, "needs a base")

	token := chat.claim(taskID).ClaimToken
	do(c, api.UpdateEntry, edit(id, "Edited meanwhile.", api.Precondition{}))
	renewed := do(chat, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, ClaimToken: token})
	Contains(t, renewed.AIInstructions, "edited after you claimed")
	refused(chat, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID}),
		knowledge.Conflict, "current version is 2", renewed.Subject.VersionID)
	onNewBase := api.Precondition{RefreshID: taskID, ExpectedVersionID: renewed.Subject.VersionID}
	Equal(t, do(chat, api.UpdateEntry, edit(id, "New.", onNewBase)).Version, 3)
}

func TestAReportAfterTheLastBriefBecomesANewTask(t *testing.T) {
	c := newWorkspace(t)
	chat := c.assistant("chat")
	id, taskID := c.flagged()
	token := chat.claim(taskID).ClaimToken
	c.flag(id, "Read on renewal")
	do(chat, api.ClaimRefresh, api.ClaimParams{RefreshID: taskID, ClaimToken: token})
	c.flag(id, "Never read")

	followUp := c.task(do(chat, api.UpdateEntry, edit(id, "New.", api.Precondition{RefreshID: taskID})).FollowUpID)
	Equal(t, []any{followUp.Status, reasons(followUp)}, []any{knowledge.Pending, []string{"Never read"}})
	Equal(t, reasons(c.task(taskID)), []string{"It moved", "Read on renewal"})

	chat.claim(followUp.ID)
	c.flag(id, "Late again")
	rejected := do(chat, api.ResolveRefresh, api.ResolveParams{RefreshID: followUp.ID, Status: knowledge.Rejected})
	Equal(t, c.task(rejected.FollowUpID).Reason, "Late again")
}

func TestTasksHoldNoCode(t *testing.T) {
	c := newWorkspace(t)
	id, taskID := c.flagged()
	for _, text := range []string{"See:\n```go\nx := 1\n```", "~~~\nx\n~~~", "> ```\n> x", "Now ```x := 1``` is used"} {
		refused(c, api.RequestRefresh, api.FlagParams{SubjectID: id, Reason: text}, knowledge.InvalidArgs, "code block")
		rejection := api.ResolveParams{RefreshID: taskID, Status: knowledge.Rejected, Note: text}
		refused(c, api.ResolveRefresh, rejection, knowledge.InvalidArgs, "code block")
	}
	refused(c, api.RequestRefresh, api.FlagParams{SubjectID: id, Reason: strings.Repeat("ş", 1001)}, knowledge.TooLarge, "1000")
	Equal(t, len(c.flag(id, "`a.ts` moved "+strings.Repeat("ş", 987)).Reports), 2)
}

func TestTheQueueIsPagedOldestFirstWhileItShrinks(t *testing.T) {
	c := newWorkspace(t)
	var tasks []string
	for _, path := range []string{"/web", "/web-admin", "/web/login"} {
		tasks = append(tasks, c.flag(c.add(memory(path, "Title", "Text")), "Stale").ID)
	}
	taskIDs := func(l api.RefreshList) []string {
		return each(l.Refreshes, func(r knowledge.Refresh) string { return r.ID })
	}
	Equal(t, taskIDs(do(c, api.ListRefreshes, api.ListRefreshesParams{Path: "web"})), []string{tasks[0], tasks[2]})

	first := do(c, api.ListRefreshes, api.ListRefreshesParams{Page: api.Page{Limit: 1}})
	Equal(t, []any{taskIDs(first), first.Total}, []any{tasks[:1], 3})
	do(c, api.ResolveRefresh, api.ResolveParams{RefreshID: tasks[0], Status: knowledge.Rejected})
	Equal(t, taskIDs(do(c, api.ListRefreshes, api.ListRefreshesParams{Page: api.Page{Cursor: first.NextCursor}})), tasks[1:])
	Refused(t, try(c, api.ListRefreshes, api.ListRefreshesParams{Page: api.Page{Cursor: "nonsense"}}), knowledge.InvalidArgs, "cursor")
}
