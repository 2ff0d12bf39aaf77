package cli

import (
	"context"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/hook"
)

// turnEndDeadline, with hookDeadline before it and hookWindUp after, stays within the five seconds that connect gives a hook.
const turnEndDeadline = 3500 * time.Millisecond

// followTurn runs beside the answer, so that a slow check does not cost the turn its start. Call wait before the hook ends.
func (r *hookRun) followTurn(ctx context.Context, event hook.Event, s *app.Session) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		<-r.app.within(ctx, hookDeadline, func(ctx context.Context) error { return hook.FollowTurn(ctx, event, s.Home, s.Dir) })
	}()
	return func() { <-done }
}

// endTurn answers the end of a turn, which has a whole check to wait for and so has time of its own.
func (r *hookRun) endTurn(ctx context.Context) {
	if response := r.response.Load(); response != nil && response.Event.EndsTurn() {
		r.answered = r.app.within(ctx, turnEndDeadline, func(ctx context.Context) error { return response.AskAtEnd(ctx, r.app.Out) })
	}
}
