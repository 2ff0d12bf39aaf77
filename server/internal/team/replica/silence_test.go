package replica_test

import (
	"testing"
	"time"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/knowledge/api"
	. "freshet/server/internal/testkit"
)

// frozenFor has a member wait once for a server that has frozen, and returns the member's clock.
func frozenFor(t *testing.T, l *link, m member) *Clock {
	clock := NewClock()
	m.Home.Now = clock.Now
	l.set(conditions{isDown: true, keepsWaiting: clock})
	before := l.requestCount()
	Contains(t, delivered(t, m.request()), "classified")
	Equal(t, l.requestCount(), before+1)
	return clock
}

// isAnsweredOffline makes a read, which must succeed, as a request of its own.
func (m member) isAnsweredOffline(t *testing.T) bool {
	s := m.request()
	Must(api.ListChanges.Call(t.Context(), s.Workspace, api.ChangesParams{}))
	return s.Freshness().Offline
}

func TestAFrozenServerIsWaitedForOnceInAWhile(t *testing.T) {
	ctx, l := t.Context(), newLink(t, NewDatabase(t))
	m := l.join("member")
	clock := frozenFor(t, l, m)
	// Another process, which like a command does not live long enough for work in the background.
	m.Machine = m.Restarted()
	m.Home.Now = clock.Now
	<-m.Home.Stop()

	requests := l.requestCount()
	clock.Advance(50 * time.Second)
	Equal(t, m.isAnsweredOffline(t), true)
	Equal(t, Must(m.request().Flag(ctx, api.FlagParams{SubjectID: l.Entry, Reason: "While frozen"})).Queued, true)
	Equal(t, l.requestCount(), requests)

	clock.Advance(10 * time.Second)
	Equal(t, []any{m.isAnsweredOffline(t), m.isAnsweredOffline(t), l.requestCount()}, []any{true, true, requests + 1})

	l.set(conditions{})
	clock.Advance(time.Minute)
	Equal(t, m.isAnsweredOffline(t), false)
	Contains(t, l.State(), "While frozen")
}

func TestAProcessThatLivesOnTriesAFrozenServerBehindItsAnswers(t *testing.T) {
	l := newLink(t, NewDatabase(t))
	m := l.join("member")
	clock := frozenFor(t, l, m)
	l.set(conditions{})
	clock.Advance(10 * time.Second)
	// The clock stands still, so only the work in the background can end the silence.
	for giveUp := time.Now().Add(time.Minute); m.isAnsweredOffline(t); time.Sleep(time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("the server was never tried again")
		}
	}
	m.equalsServer(t)
}

func TestAWriteTriesAFrozenServerAndEndsItsSilence(t *testing.T) {
	l := newLink(t, NewDatabase(t))
	m := l.join("member")
	frozenFor(t, l, m)
	l.set(conditions{})
	Equal(t, m.isAnsweredOffline(t), true)
	s := m.request()
	Must(api.GetEntry.Call(t.Context(), s, api.GetEntryParams{ID: l.Entry}))
	Must(api.UpdateEntry.Call(t.Context(), s, api.UpdateParams{ID: l.Entry, Patch: knowledge.Patch{Title: new("Back")}}))
	Equal(t, []bool{s.Freshness().Offline, m.isAnsweredOffline(t)}, []bool{false, false})
}

func TestAServerThatFailsAtOnceIsAskedEveryTime(t *testing.T) {
	l := newLink(t, NewDatabase(t))
	m := l.join("member")
	m.Home.Now = NewClock().Now
	l.set(down)
	Equal(t, m.isAnsweredOffline(t), true)
	l.set(conditions{})
	Equal(t, m.isAnsweredOffline(t), false)
}
