package replica_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/app/delivery"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	"freshet/server/internal/knowledge/wire"
	. "freshet/server/internal/testkit"
	"freshet/server/internal/testkit/teamkit"
)

var down = conditions{isDown: true}

func delivered(t *testing.T, s *app.Session) string {
	return string(wire.Marshal(s.Freshness().AddTo(Must(s.Context(t.Context(), delivery.ContextParams{})))))
}

func TestReadsAreAnsweredOfflineAndWritesAreNot(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	id := l.addRule("Retries")
	Must(m.request().Flag(ctx, api.FlagParams{File: "AGENTS.md", Heading: "Prices", Reason: "Euros now"}))
	online := m.request()
	before := delivered(t, online)
	Contains(t, before, "About Retries", "Euros now")
	Equal(t, online.Freshness(), api.Freshness{})

	l.set(down)
	offline, requests := m.request(), l.requestCount()
	Equal(t, delivered(t, offline), before)
	Equal(t, Must(api.Search.Call(ctx, offline, api.SearchParams{Query: "retries"})).Entries[0].ID, id)
	Equal(t, l.requestCount(), requests+1)
	Contains(t, string(wire.Marshal(offline.Freshness().AddTo(api.Permitted{}))), `{"offline":true,"as_of":"20`, `Z","held":false}`)

	_, err := api.DeleteEntries.Call(ctx, m.request(), api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{id}}})
	Refused(t, err, knowledge.Offline)
	_, err = api.ExportRecords.Call(ctx, m.request(), api.Page{})
	Refused(t, err, knowledge.Offline)
	_, err = m.request().Workspace.Examine(ctx)
	Refused(t, err, knowledge.Offline)
}

func TestAHookAsksTheServerNothing(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	l.addRule("Retries")
	OK(t, m.replica().CatchUp(ctx))
	requests, hook := l.requestCount(), m.hook()
	Contains(t, delivered(t, hook), "About Retries")
	Equal(t, []any{l.requestCount(), hook.Freshness().Offline}, []any{requests, false})

	// It learns of an outage, and of its end, from the updates.
	for _, isDown := range []bool{true, false} {
		l.set(conditions{isDown: isDown})
		Equal(t, m.replica().CatchUp(ctx) != nil, isDown)
		hook = m.hook()
		Contains(t, delivered(t, hook), "About Retries")
		Equal(t, hook.Freshness().Offline, isDown)
	}
}

func TestAQueuedFlagWarnsAtOnceAndKeepsItsID(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	id := l.addRule("Retries")
	m := l.join("viewer")
	l.set(down)
	var tasks []api.Flagged
	for _, flag := range []api.FlagParams{{SubjectID: id, Reason: "No more"}, {File: "AGENTS.md", Heading: "Prices", Reason: "Euros now"}} {
		first := Must(m.request().Flag(ctx, flag))
		Equal(t, []bool{first.Queued, first.AlreadyPending}, []bool{true, false})
		Equal(t, Must(m.request().Flag(ctx, flag)).ID, first.ID)
		Contains(t, delivered(t, m.hook()), flag.Reason, first.ID)
		tasks = append(tasks, first)
	}
	Equal(t, m.replica().Queued(), 2)
	// An editor learns of them from the feed, and the team's own task makes a third.
	feedOf := func(in api.Caller) int64 { return Must(api.ListChanges.Call(ctx, in, api.ChangesParams{})).Cursor }
	Equal(t, feedOf(m.request().Workspace), feedOf(l.owner())+2)
	Equal(t, Must(api.ListRefreshes.Call(ctx, m.request(), api.ListRefreshesParams{})).Total, 3)
	m.equalsServer(t)

	// The queue is no part of the cache.
	m.replica().Erase()
	OK(t, os.RemoveAll(m.Home.CacheDir()))
	l.set(conditions{})
	for _, task := range tasks {
		arrived := Must(api.GetRefresh.Call(ctx, m.request(), api.GetRefreshParams{RefreshID: task.ID}))
		Equal(t, []any{arrived.Reason, arrived.FlaggedBy, len(arrived.Reports)}, []any{task.Reason, task.FlaggedBy, 1})
	}
	Equal(t, m.replica().Queued(), 0)
	m.equalsServer(t)
}

func TestAFlagWhoseReplyWasLostCountsOnceHoweverLate(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	id := l.addRule("Retries")
	m := l.join("member")
	l.set(conditions{losesFlagReplies: true})
	flagged := Must(m.request().Flag(ctx, api.FlagParams{SubjectID: id, Reason: "No more"}))
	Equal(t, flagged.Queued, true)
	Must(api.ResolveRefresh.Call(ctx, l.owner(), api.ResolveParams{RefreshID: flagged.ID, Status: knowledge.Rejected}))

	// A write with a request id has the server forget the old ones.
	l.Clock.Advance(400 * 24 * time.Hour)
	Must(api.UpdateEntry.Call(ctx, l.Client("owner"), api.UpdateParams{ID: id, Patch: knowledge.Patch{Title: new("Later")}}))
	before := l.State()
	l.set(conditions{})
	OK(t, m.replica().CatchUp(ctx))
	Equal(t, []any{l.State(), m.replica().Queued()}, []any{before, 0})
}

func TestAFlagThatCanBeQueuedIsNotRepeatedUntilConfirmed(t *testing.T) {
	const quickAttempts = 3
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	l.set(conditions{isBadGateway: true})
	before := l.requestCount()
	Equal(t, Must(api.RequestRefresh.Call(ctx, m.request().Workspace, api.FlagParams{SubjectID: l.Entry, Reason: "Old"})).Queued, true)
	Equal(t, l.requestCount()-before <= quickAttempts, true)

	before = l.requestCount()
	_, err := api.DeleteEntries.Call(ctx, m.request().Workspace, api.DeleteParams{EntryIDs: api.EntryIDs{IDs: []string{l.Entry}}})
	Contains(t, err.Error(), "Nothing was changed")
	Equal(t, l.requestCount()-before <= quickAttempts, true)
	Equal(t, Must(m.request().Workspace.Leave(ctx, api.NoParams{})).Queued, 1)
}

func TestAPurgeReachesTheCopyAndTheQueue(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	ids := api.EntryIDs{IDs: []string{l.addRule("zanzibar")}}
	m := l.join("member")
	l.set(down)
	Must(m.request().Flag(ctx, api.FlagParams{SubjectID: ids.IDs[0], Reason: "It names zanzibar"}))
	Must(m.request().Flag(ctx, api.FlagParams{SubjectID: l.Entry, Reason: "Behind it in the queue"}))
	Must(api.DeleteEntries.Call(ctx, l.owner(), api.DeleteParams{EntryIDs: ids}))
	Must(api.PurgeEntries.Call(ctx, l.owner(), api.PurgeParams{EntryIDs: ids, Confirmed: true}))
	Equal(t, m.holds("About zanzibar"), true)

	l.set(conditions{})
	OK(t, m.replica().CatchUp(ctx))
	Equal(t, m.holds("zanzibar"), false)
	Contains(t, l.State(), "Behind it in the queue")
}

func TestARefusedTokenErasesTheCopyAndNotTheQueue(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m, who := l.join("member"), api.MemberParams{Email: teamkit.Email("member")}
	l.set(down)
	Must(m.request().Flag(ctx, api.FlagParams{SubjectID: l.Entry, Reason: "While away"}))
	Must(api.RevokeMember.Call(ctx, l.owner(), who))
	Equal(t, m.holds(teamkit.Private), true)

	l.set(conditions{})
	Refused(t, m.replica().CatchUp(ctx), knowledge.AuthRequired)
	Equal(t, []any{m.holds(teamkit.Private), m.replica().Queued(), m.setAsideCount()}, []any{false, 1, 0})
	l.set(down)
	_, err := api.ListEntries.Call(ctx, m.hook(), api.ListEntriesParams{})
	Refused(t, err, knowledge.Offline)

	l.set(conditions{})
	m.joinWith(Must(api.InviteMember.Call(ctx, l.owner(), api.RoleParams{MemberParams: who, Role: knowledge.ViewerRole})).Token)
	Contains(t, l.State(), "While away")
	Equal(t, m.holds(teamkit.Private), true)
	Must(m.request().Workspace.Leave(ctx, api.NoParams{}))
	Equal(t, m.holds(teamkit.Private), false)
}

func TestAnOlderServerIsNamedAndQueuedFlagsWaitForItsUpgrade(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	id := l.addRule("Retries")
	m := l.join("member")
	l.set(down)
	Equal(t, Must(m.request().Flag(ctx, api.FlagParams{SubjectID: id, Reason: "No more"})).Queued, true)

	l.set(conditions{isOlder: true})
	Refused(t, m.replica().CatchUp(ctx), knowledge.AuthRequired, "upgrade the server")
	_, err := api.ListEntries.Call(ctx, m.hook(), api.ListEntriesParams{})
	Refused(t, err, knowledge.AuthRequired, "upgrade the server")
	Equal(t, m.replica().Queued(), 1)

	l.set(conditions{})
	OK(t, m.replica().CatchUp(ctx))
	Equal(t, m.replica().Queued(), 0)
	Contains(t, delivered(t, m.hook()), "About Retries", "No more")
}

func TestADamagedCopyIsMadeAgain(t *testing.T) {
	l := newLink(t, NewDatabase(t))
	m := l.join("member")
	OK(t, m.Home.Close())
	file := Must(filepath.Glob(m.Home.CopyFile("*")))[0]
	OK(t, os.WriteFile(file, []byte("This is no database, and is long enough for SQLite to see that."), 0o600))
	m.Machine = m.Restarted()
	Contains(t, delivered(t, m.hook()), teamkit.Private)
	OK(t, m.replica().CatchUp(t.Context()))
	m.equalsServer(t)
}

func TestHalfACopyIsNeverRead(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	m.replica().Erase()
	l.set(conditions{pageLimit: 1, isDown: true, passing: 2})
	Refused(t, m.replica().CatchUp(ctx), knowledge.Offline)
	_, err := api.ListEntries.Call(ctx, m.request(), api.ListEntriesParams{})
	Refused(t, err, knowledge.Offline)

	l.set(conditions{pageLimit: 1})
	OK(t, m.replica().CatchUp(ctx))
	m.equalsServer(t)
}

func TestProcessesThatUpdateAtOnceEachSeeTheirOwnWrite(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	m.replica().Erase()
	var all sync.WaitGroup
	for i := range 4 {
		process := member{Machine: m.Restarted(), link: l, repo: m.repo}
		all.Go(func() {
			for j := range 5 {
				id := process.Write(m.repo, knowledge.Fields{Title: fmt.Sprint("Note ", i, j), Content: "Text"})
				_, _, err := process.replica().Answer(ctx, knowledge.Author{}, api.GetEntry.Operation, &api.GetEntryParams{ID: id})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	m.equalsServer(t)
}

func TestAFlagThatWasQueuedWithIndentedCodeArrivesWithoutIt(t *testing.T) {
	l := newLink(t, NewDatabase(t))
	m := l.join("member")
	const reason = "It is now:\n\n    chargeCard(key)\n\nSo fix it."
	flag := api.FlagParams{SubjectID: l.addRule("Retries"), Kind: knowledge.Drift, Reason: reason}
	folder := m.Home.QueueDir(l.WorkspaceID, teamkit.Email("member"))
	OK(t, os.MkdirAll(folder, 0o700))
	OK(t, os.WriteFile(filepath.Join(folder, "old.json"), wire.Marshal(api.QueuedFlag{RequestID: "old", Params: flag}), 0o600))

	OK(t, m.replica().CatchUp(t.Context()))
	Contains(t, l.State(), "It is now: (code left out) So fix it.")
	Equal(t, []any{m.replica().Queued(), m.holds("chargeCard")}, []any{0, false})
}
