package server

import (
	"context"
	"sync"
	"time"

	"freshet/server/internal/store/service"
	"freshet/server/internal/team"
)

const feedInterval = 100 * time.Millisecond

// feeds lets requests wait for a change. Another server may have made it, so the
// database is asked: once an interval for each workspace, however many are waiting.
type feeds struct {
	stopping context.Context
	ends     sync.Map
}

// feedEnd is a feed's cursor as last read.
type feedEnd struct {
	mu     sync.Mutex
	cursor int64
	readAt time.Time
}

// await returns when the feed has moved from a cursor, or there is some other reason to answer.
func (f *feeds) await(ctx context.Context, teams service.Teams, workspaceID string, cursor int64) {
	ctx, cancel := context.WithTimeout(ctx, team.LongestWait)
	defer cancel()
	shared, _ := f.ends.LoadOrStore(workspaceID, &feedEnd{})
	workspace := service.New(teams.DB, workspaceID, teams.Clock)
	for shared.(*feedEnd).isAt(ctx, workspace, cursor) {
		select {
		case <-ctx.Done():
			return
		case <-f.stopping.Done():
			return
		case <-time.After(feedInterval):
		}
	}
}

func (e *feedEnd) isAt(ctx context.Context, workspace *service.Service, cursor int64) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if time.Since(e.readAt) >= feedInterval || e.cursor < cursor {
		end, err := workspace.Cursor(ctx)
		if err != nil {
			return false // the request itself will say what is wrong
		}
		e.cursor = end
		e.readAt = time.Now()
	}
	return e.cursor == cursor
}
