package server

import (
	"cmp"
	"context"
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"

	"freshet/server/internal/knowledge"
	"freshet/server/internal/store"
	"freshet/server/internal/store/service"
)

// smallBodyBytes is the most that a member may send in many requests at once.
const smallBodyBytes = 64 << 10

// bulkQueue is the one that all imports share. No member's queue has that name.
const bulkQueue = "bulk"

var (
	errNoTurn = knowledge.Errorf(knowledge.Busy,
		"The server takes one large request at a time, and has been busy with another for %v. Nothing was changed. Try again later.",
		store.LockWait)
	errStopping = knowledge.Errorf(knowledge.Busy, "The server is stopping, and nothing was changed. Try again in a moment.")
)

// turns lets costly requests through one at a time, in each of any number of queues.
type turns struct {
	stopping context.Context
	queues   sync.Map
}

func (t *turns) take(ctx context.Context, name string) (leave func(), err error) {
	stored, _ := t.queues.LoadOrStore(name, semaphore.NewWeighted(1))
	queue := stored.(*semaphore.Weighted)
	waiting, stop := context.WithTimeout(t.stopping, store.LockWait)
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	// A request that need not wait is served even while the server stops.
	if queue.TryAcquire(1) || queue.Acquire(waiting, 1) == nil {
		return func() { queue.Release(1) }, nil
	}
	if t.stopping.Err() != nil {
		return nil, errStopping
	}
	return nil, cmp.Or(ctx.Err(), errNoTurn)
}

// takeToSend has a member send their large bodies one at a time. A slow upload then holds up nobody else.
func (t *turns) takeToSend(w http.ResponseWriter, r *http.Request, who service.Identity) (leave func(), err error) {
	if r.ContentLength >= 0 && r.ContentLength <= smallBodyBytes {
		return func() {}, nil
	}
	// The wait must not use up the time that there is to send the body.
	defer allowTime(w, readTimeout, writeTimeout)
	return t.take(r.Context(), who.WorkspaceID+" "+who.Person)
}
