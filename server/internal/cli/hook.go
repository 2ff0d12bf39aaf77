package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/assistant/hook"
	"freshet/server/internal/home"
	"freshet/server/internal/knowledge"
	"freshet/server/internal/session"
	"freshet/server/internal/workspace"
)

const (
	hookDeadline     = 850 * time.Millisecond
	hookCheckTimeout = 400 * time.Millisecond
	// A payload holds the tool's whole result.
	maxHookInput = 32 << 20
)

// hookCommand must never get in an assistant's way, so execute turns whatever goes wrong in it into a quiet exit 0.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use: "hook", Short: "Answer an assistant's hook with the entries that it has not seen; connect sets this up",
		Example:            `  echo '{"hook_event_name":"SessionStart","session_id":"try","cwd":"."}' | freshet hook`,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(command *cobra.Command, _ []string) {
			ctx, cancel := context.WithTimeout(command.Context(), hookDeadline)
			defer cancel()
			done := make(chan struct{})
			go func() {
				defer close(done)
				defer func() {
					if recovered := recover(); recovered != nil {
						a.logger().Error("panic", "cause", recovered, "stack", string(debug.Stack()))
					}
				}()
				if err := a.answerHook(ctx); err != nil && os.Getenv("FRESHET_DEBUG") != "" {
					newPrinter(a.Err).linef("freshet hook: %s", err)
				}
			}()
			select {
			case <-done:
			case <-ctx.Done():
			}
		},
	}
}

func (a *app) answerHook(ctx context.Context) error {
	input, err := io.ReadAll(io.LimitReader(a.In, maxHookInput))
	event, isRelevant := hook.Parse(input)
	if err != nil || !isRelevant {
		return err
	}
	dir, err := home.DefaultDir()
	if err != nil {
		return err
	}
	// This home is left open: the process ends at the deadline, whatever is still running.
	h := home.New(dir, time.Now)
	h.Log = a.logger()
	s, err := session.Open(ctx, h, cmp.Or(event.Dir, a.dir), workspace.Options{})
	if err != nil {
		return err
	}
	s.CheckTimeout = hookCheckTimeout
	err = hook.Respond(ctx, s, event, a.Out)
	if s.CheckTimedOut {
		finishScan(s)
	}
	return err
}

// finishScan leaves a process to gather the evidence that this one had no time for: one a minute at most.
func finishScan(s *session.Session) {
	stamp := filepath.Join(s.Home.CacheDir(), "scan-"+knowledge.Digest(s.Checkout.Root))
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()) < time.Minute {
		return
	}
	if self, err := os.Executable(); err == nil && os.WriteFile(stamp, []byte("\n"), 0o600) == nil {
		_ = exec.Command(self, "-C", s.Dir, "context").Start() // if it fails, the next hook goes out unchecked too
	}
}
