package cli

import (
	"context"
	"os"
	"os/exec"
	"time"

	"freshet/server/internal/app"
	"freshet/server/internal/assistant/hook"
	"freshet/server/internal/knowledge"
)

const (
	scanFlag = "finish-scan"
	// scanDeadline ends a scan whose git never answers.
	scanDeadline = 5 * time.Minute
)

// startScan leaves a process to gather the evidence that a hook had no time for, unless one is at work and will see to it.
func startScan(ctx context.Context, s *app.Session, batches [][]knowledge.Path) error {
	needsProcess, err := hook.ScanOf(s.Home.CacheDir(), s.Checkout).Add(ctx, batches)
	if !needsProcess {
		return err
	}
	return startChild(s, scanFlag)
}

// startChild runs the hook command with a flag, in a process that outlives this one.
func startChild(s *app.Session, flag string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// It has none of the hook's streams, so the assistant does not wait for it.
	command := exec.Command(self, "-C", s.Dir, "hook", "--"+flag)
	command.SysProcAttr = detached()
	return command.Start()
}

func (a *application) scan(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, scanDeadline)
	defer cancel()
	open := func() (*app.Session, error) {
		s, err := a.openSession(ctx)
		if err == nil {
			s.CheckTimeout = scanDeadline
		}
		return s, err
	}
	s, err := open()
	if err != nil {
		return err
	}
	return hook.ScanOf(s.Home.CacheDir(), s.Checkout).Run(ctx, open)
}
