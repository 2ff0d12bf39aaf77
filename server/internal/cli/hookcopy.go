package cli

import (
	"context"
	"time"

	"freshet/server/internal/app"
)

const (
	updateFlag = "update-copy"
	// updateDeadline ends an update that is stuck. The next one goes on from the last page that it saved.
	updateDeadline = 5 * time.Minute
)

// startUpdate leaves a process to bring a team's copy up to date for the next hook, unless one is at work.
func startUpdate(s *app.Session) error {
	if copied, inTeam := s.Workspace.Replica(); !inTeam || copied.IsCatchingUp() {
		return nil
	}
	return startChild(s, updateFlag)
}

func (a *application) updateCopy(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, updateDeadline)
	defer cancel()
	s, err := a.openSession(ctx)
	if err != nil {
		return err
	}
	if copied, inTeam := s.Workspace.Replica(); inTeam {
		return copied.CatchUp(ctx)
	}
	return nil
}
