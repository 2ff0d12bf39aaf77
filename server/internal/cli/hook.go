package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"freshet/server/internal/app"
	"freshet/server/internal/app/workspace"
	"freshet/server/internal/assistant/hook"
	"freshet/server/internal/home"
)

const (
	hookDeadline     = 800 * time.Millisecond
	hookCheckTimeout = 400 * time.Millisecond
	// hookWindUp is for ending git and leaving a scan, after the answer or the deadline.
	hookWindUp = 150 * time.Millisecond
	// guardDeadline is for judging a very large edit. One that takes longer is refused.
	guardDeadline = 3 * time.Second
	// hookGCPercent lets the heap reach 12 MB before the first collection, so most hooks end with none.
	hookGCPercent = 300
)

// hookRun is one call by an assistant. Its answer is worked out in a goroutine, which the deadline may leave behind.
type hookRun struct {
	app      *application
	plugin   startedBy
	response atomic.Pointer[hook.Response]
	answered <-chan struct{}
	// judging is held while the guards are at work.
	judging sync.Mutex
}

// hookCommand must never get in an assistant's way, so execute turns whatever goes wrong in it into a quiet exit 0.
func (a *application) hookCommand() *cobra.Command {
	var scans, updates bool
	var dataDir string
	var plugin startedBy
	command := &cobra.Command{
		Use: "hook", Short: "Answer an assistant's hook with what it has not seen, or with a guard's refusal; connect sets this up",
		Example:            `  echo '{"hook_event_name":"SessionStart","session_id":"try","cwd":"."}' | freshet hook`,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(command *cobra.Command, _ []string) {
			if dataDir != "" {
				a.explainSilence(os.Setenv("FRESHET_HOME", dataDir)) // the processes that a hook leaves behind need it too
			}
			if scans {
				a.explainSilence(a.scan(command.Context()))
				return
			}
			if updates {
				a.explainSilence(a.updateCopy(command.Context()))
				return
			}
			debug.SetGCPercent(hookGCPercent)
			run := &hookRun{app: a, plugin: plugin}
			run.answered = a.within(command.Context(), hookDeadline, run.answer)
			run.awaitGuards(command.Context())
			run.endTurn(command.Context())
			a.within(context.WithoutCancel(command.Context()), hookWindUp, run.windUp)
		},
	}
	plugin.declare(command)
	command.Flags().StringVar(&dataDir, "home", "", "use the data folder `DIR`, whatever $FRESHET_HOME is")
	_ = command.Flags().MarkHidden("home")
	command.Flags().BoolVar(&scans, scanFlag, false, "check what earlier hooks had no time for")
	_ = command.Flags().MarkHidden(scanFlag) // it has just been declared
	command.Flags().BoolVar(&updates, updateFlag, false, "bring the copy of the team's workspace up to date")
	_ = command.Flags().MarkHidden(updateFlag)
	return command
}

// within runs work until it ends or its time is up, even if it is stuck in a call that takes no context.
func (a *application) within(ctx context.Context, limit time.Duration, work func(context.Context) error) (ended <-chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if recovered := recover(); recovered != nil {
				a.logger().Error("panic", "cause", recovered, "stack", string(debug.Stack()))
			}
		}()
		a.explainSilence(work(ctx))
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	return done
}

func (a *application) explainSilence(err error) {
	if err != nil && os.Getenv("FRESHET_DEBUG") != "" {
		newPrinter(a.Err).linef("freshet hook: %s", err)
	}
}

func (r *hookRun) answer(ctx context.Context) error {
	input, err := hook.ReadInput(r.app.In)
	if err != nil {
		return err
	}
	event, folder, isRefused, err := r.applyGuards(ctx, input)
	if isRefused || err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	dir, err := home.DefaultDir()
	if err != nil {
		return err
	}
	// This home's stores are left open, since closing one may write and wait.
	h := home.New(dir, time.Now)
	h.Log = r.app.logger()
	s, err := app.Open(ctx, h, folder, workspace.Options{PrefersCopy: true})
	if err != nil {
		return err
	}
	s.CheckTimeout = hookCheckTimeout
	response := &hook.Response{Event: event, Session: s}
	r.response.Store(response)
	if event.EndsTurn() {
		return nil
	}
	wait := r.followTurn(ctx, event, s)
	defer wait()
	return response.Write(ctx, r.app.Out)
}

// applyGuards reads the event, and refuses it if a guard does. It needs no data folder, so it holds whatever is wrong with that.
func (r *hookRun) applyGuards(ctx context.Context, input hook.Input) (event hook.Event, folder string, isRefused bool, err error) {
	r.judging.Lock()
	defer r.judging.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), guardDeadline)
	defer cancel()
	reading, stopReading := context.WithTimeout(ctx, guardDeadline/2)
	defer stopReading()
	event, isRelevant := input.Event(reading)
	if !isRelevant {
		return event, "", false, errors.New("its input is not the JSON of an event that Freshet answers")
	}
	if folder, err = filepath.Abs(cmp.Or(event.Dir, r.app.dir)); err != nil {
		return event, "", false, err
	}
	if r.plugin.isSecondHook(ctx, folder, event.Name()) {
		return event, "", false, errors.New("it is the plugin's, and the hook in the assistant's settings answers")
	}
	isRefused, err = hook.Refuse(ctx, event, folder, r.app.Out)
	return event, folder, isRefused, err
}

// awaitGuards gives the guards more time than the rest of an answer has, since a hook that ends in silence lets the edit through.
func (r *hookRun) awaitGuards(ctx context.Context) {
	r.app.within(ctx, guardDeadline, func(context.Context) error {
		r.judging.Lock()
		defer r.judging.Unlock()
		return nil
	})
}

// windUp sees that no git process is left running, and leaves to other processes a check that was too slow, and a team's server.
func (r *hookRun) windUp(ctx context.Context) (err error) {
	if response := r.response.Load(); response != nil {
		ended := response.Session.Home.Stop()
		if unchecked := response.Unchecked(); len(unchecked) > 0 {
			err = startScan(ctx, response.Session, unchecked)
		}
		err = errors.Join(err, startUpdate(response.Session))
		<-ended
	}
	<-r.answered
	return err
}
