package replica

import (
	"context"
	"time"
)

const (
	// A failure that takes this long to learn of is not worth waiting for at every call. A refused connection is far quicker.
	slowFailure = time.Second
	// After one, the copy answers first for silenceLasts. From probeAfter on, the server is tried again behind the answer.
	silenceLasts = time.Minute
	probeAfter   = 10 * time.Second
)

// AvoidsServer reports whether the server has lately kept some process waiting in vain, so that the copy should answer at once.
// It may start an update in the background, which ends the silence or renews it. So a process that lives on waits only once.
func (r Replica) AvoidsServer(ctx context.Context) bool {
	_, saved := r.open(ctx)
	since := r.home.Now().Sub(saved.SilentAt)
	// A clock that is set back must not prolong it.
	if since < 0 || since >= silenceLasts {
		return false
	}
	if since >= probeAfter {
		r.catchUpInBackground()
	}
	return true
}
